// The draft's focus and the document's, each in the other's terms. A place is the id of a control.
import type { Answering } from "../../../../core/answering.ts";
import type { Action } from "../../../../core/reduce/step.ts";
import { OWN_ROW, SKIP_ROW } from "../../../../core/rows.ts";

export const TEXT_BOXES = "textarea, input:not([type=radio], [type=checkbox], [type=file])";
const REQUEST_FIELDS = { askBack: "ask-back", requestNote: "request-note", comment: "comment" };

/** `part` is a row, or a name. */
export function partId(q: number, part: number | string): string {
  return `q${q}-${part === OWN_ROW ? "own" : part === SKIP_ROW ? "skip" : part}`;
}

export function placeOf({ field, focus }: Answering): string {
  if (field === "askBack" || field === "requestNote" || field === "comment") return REQUEST_FIELDS[field];
  if (!focus) return "submit";
  return partId(focus.q, field === "note" || field === "search" ? field : focus.row);
}

/** The action that brings the draft's focus to a control. Undefined for a control that is no place. */
export function arrivalAt(id: string, { form, draft }: Answering): Action | undefined {
  const { length } = form.questions;
  if (id === "submit") return length > 1 ? { type: "goto", q: length } : undefined;
  if (id === REQUEST_FIELDS.askBack) return { type: "open", field: "askBack" };
  if (id === REQUEST_FIELDS.requestNote) return { type: "open", field: "requestNote" };
  const [, position, part] = /^q(\d+)-(\d+|own|skip|note|search)$/.exec(id) ?? [];
  if (!part) return undefined;
  const q = Number(position);
  if (part === "own") return { type: "open", q, field: "text" };
  if (part === "note" || part === "search") return { type: "open", q, field: part };
  if (part !== "skip") return { type: "focus", q, row: Number(part) };
  // Skip lies on Tab's way to Submit, and a search is the person's own words only while it keeps its row.
  return draft.answers[q]?.search ? undefined : { type: "focus", q, row: SKIP_ROW };
}

export function focusOn(element: HTMLElement): void {
  if (element === document.activeElement) return;
  if (element.matches(TEXT_BOXES)) {
    const box = element as HTMLInputElement;
    box.setSelectionRange(box.value.length, box.value.length);
  }
  element.focus({ preventScroll: true });
}

/** Scrolls as little as shows the control, and all of the focused question if that is new and fits. */
export function reveal(element: HTMLElement, isNewQuestion: boolean): void {
  if (isNewQuestion) document.querySelector(".card.current")?.scrollIntoView({ block: "nearest" });
  (element.closest(".row") ?? element).scrollIntoView({ block: "nearest" });
}
