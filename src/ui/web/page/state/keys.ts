// The keyboard. A control says what it is with `data-part`: a row's number, or "search".
import { OWN_ROW, SKIP_ROW } from "../../../../core/rows.ts";
import { IS_MAC, IS_NATIVE } from "./api.ts";
import type { Field } from "./field.ts";
import { isGuarded } from "./guard.ts";
import type { Page } from "./page.ts";

type Action = (() => void) | undefined;

const ZOOM_KEYS: Record<string, number> = { "+": 1, "=": 1, "-": -1, _: -1, "0": 0 };
/** On macOS these come from the Edit menu, which the native window does not have. */
const EDIT_KEYS: Record<string, string> = { a: "selectAll", c: "copy", v: "paste", x: "cut" };
const STEPS: Record<string, 1 | -1> = { ArrowDown: 1, ArrowUp: -1 };
const SIDES: Record<string, 1 | -1> = { ArrowRight: 1, ArrowLeft: -1 };

function partOf(target: HTMLElement): number | "search" | undefined {
  const { part } = target.dataset;
  return part === undefined || part === "search" ? part : Number(part);
}

function commandKey(page: Page, event: KeyboardEvent, target: HTMLElement): Action {
  const key = event.key.toLowerCase();
  const { field } = page;
  const steps = ZOOM_KEYS[key];
  if (steps !== undefined) return () => page.zoom(steps);
  if (page.view.dialog) return undefined;
  if (key === "enter") return () => (target.id === "ask-back" ? page.submit("clarify") : page.send());
  if (key === "a" && field && target.matches("[type=checkbox]")) return () => field.toggleAll();
  if (key === ",") return () => page.show({ dialog: "menu" });
  if (!IS_NATIVE) return undefined;
  if (key === "w") return () => page.putAway();
  // WebKit leaves undo to its host on every platform.
  if (key === "z") return () => document.execCommand(event.shiftKey ? "redo" : "undo");
  const command = IS_MAC && EDIT_KEYS[key];
  return command ? () => document.execCommand(command) : undefined;
}

function altKey(page: Page, { code }: KeyboardEvent): Action {
  const { field } = page;
  if (code === "KeyB") return () => page.askBack();
  if (code === "KeyX") return () => page.cancel();
  if (!field) return undefined;
  if (code === "KeyC") return () => field.openNote();
  if (code !== "KeyS" || field.question.required) return undefined;
  return () => {
    field.toggleSkip();
    if (page.isQuestionnaire && field.answer.state === "skipped") page.advance(field.q);
  };
}

function escapeKey(page: Page, target: HTMLElement): void {
  const { field } = page;
  if (target.closest(".ask-back")) page.closeAskBack();
  else if (field?.view.query) {
    field.search("");
    page.focus(field.id("search"));
  } else page.putAway();
}

/** Whether an arrow has no line left to go to in the text. */
function atEdge({ value, selectionStart, selectionEnd }: HTMLTextAreaElement, step: number): boolean {
  return selectionStart === selectionEnd && selectionStart === (step < 0 ? 0 : value.length);
}

function fieldKey(field: Field, event: KeyboardEvent, target: HTMLElement): Action {
  const part = partOf(target);
  if (part === undefined || event.shiftKey) return undefined;
  const step = STEPS[event.key];
  if (step && (!(target instanceof HTMLTextAreaElement) || atEdge(target, step))) return () => field.move(part, step);
  if (event.key !== "Enter" || part === SKIP_ROW) return undefined;
  if (part === "search") return () => field.takeSearch();
  return () => (part === OWN_ROW ? field.takeText() : field.take(part));
}

function actionFor(page: Page, event: KeyboardEvent, target: HTMLElement): Action {
  const { key } = event;
  const { field } = page;
  const inText = target.matches("textarea, [type=search]");
  // Ctrl with Alt is AltGr on Windows, and Option types characters on macOS.
  const altGraph = event.ctrlKey && event.altKey;
  if ((event.metaKey || event.ctrlKey) && !altGraph)
    return (IS_MAC ? event.metaKey : event.ctrlKey) || key === "Enter" ? commandKey(page, event, target) : undefined;
  if (page.view.dialog) return undefined;
  if (event.altKey && !altGraph) return IS_MAC && inText ? undefined : altKey(page, event);
  if (key === "Escape") return () => escapeKey(page, target);
  if (key === "Enter" && !event.shiftKey && target.id === "ask-back") return () => page.submit("clarify");
  if (key === "ArrowUp" && target.id === "submit") return () => page.goTo(page.fields.length - 1);

  const part = partOf(target);
  const side = SIDES[key];
  if (side && !inText && (part !== undefined || target.id === "submit")) {
    const q = page.draft.tab + side;
    return () => page.isQuestionnaire && q >= 0 && q <= page.fields.length && page.goTo(q);
  }
  // After a click on plain text nothing has the keyboard, and a key brings it back.
  if (target === document.body && (STEPS[key] || side || key === "Enter")) return () => page.goTo(page.draft.tab);
  if (!field) return undefined;
  const row = target === document.body ? field.row : part;
  if (typeof row === "number" && row >= 0 && [...key].length === 1) return () => field.type(key, row);
  return fieldKey(field, event, target);
}

export function handleKey(page: Page, event: KeyboardEvent): void {
  // Safari ends a composition before its Enter arrives, and marks that key with 229 alone.
  if (event.isComposing || event.keyCode === 229 || !(event.target instanceof HTMLElement)) return;
  if (!page.isShowing && event.key !== "Escape") return;
  if (event.key.length > 1 && event.key !== "Shift") page.field?.endShortcut();
  if (event.key === "Enter" && !event.shiftKey && (isGuarded() || event.repeat)) {
    event.preventDefault();
    return;
  }
  const action = actionFor(page, event, event.target);
  if (!action) return;
  event.preventDefault();
  action();
}
