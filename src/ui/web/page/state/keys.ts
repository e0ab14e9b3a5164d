// Turns keys into actions. What an action means is the reducer's to say.
import type { Action } from "../../../../core/reduce/step.ts";
import { IS_NATIVE } from "../net/api.ts";
import { IS_MAC, IS_TOUCH } from "./appearance.ts";
import { commandFor, type PageCommand } from "./bindings.ts";
import { isGuarded } from "./guard.ts";
import type { Page } from "./page.ts";
import { arrivalAt, placeOf, TEXT_BOXES } from "./place.ts";

/** An action, something that the page does by itself, or nothing, which leaves the key to the browser. */
type Meaning = Action | (() => void) | undefined;

/** Parts of the page that have plain keys of their own. */
export const DOCUMENTS = ".context, .preview, .detail, .handle, .receipt, .heading";

const ZOOM_KEYS: Record<string, number> = { "+": 1, "=": 1, "-": -1, _: -1, "0": 0 };
/** On macOS these come from the Edit menu, which the native window does not have. */
const EDIT_KEYS: Record<string, string> = { a: "selectAll", c: "copy", v: "paste", x: "cut" };
const STEPS: Record<string, 1 | -1> = { ArrowDown: 1, ArrowUp: -1 };
const SIDES: Record<string, 1 | -1> = { ArrowRight: 1, ArrowLeft: -1 };

function commandMeaning(page: Page, command: PageCommand): Meaning {
  if (command === "note") return { type: "open", field: page.answering.focus ? "note" : "requestNote" };
  if (command === "askBack") return { type: "open", field: "askBack" };
  if (command === "skip" || command === "pin") return { type: command };
  if (command === "cancel") return { type: "cancel", isConfirmed: false };
  const find = (selector: string): HTMLElement | null => document.querySelector(selector);
  return () => (find("[data-reader]") ?? find(".context"))?.focus();
}

/** With Ctrl, or with Command on macOS. */
function systemKey(page: Page, event: KeyboardEvent, isInDialog: boolean): Meaning {
  const key = event.key.toLowerCase();
  const steps = ZOOM_KEYS[key];
  if (steps !== undefined) return () => page.zoom(steps);
  const isInText = document.activeElement?.matches(`${TEXT_BOXES}, :is(${DOCUMENTS}), :is(${DOCUMENTS}) *`);
  if (!isInDialog) {
    if (key === "enter") return { type: page.answering.field === "askBack" ? "clarify" : "send" };
    if (key === "a" && !isInText && page.answering.focus?.question.multiple) return { type: "tickAll" };
    if (key === ",") return () => page.show({ dialog: "menu" });
  }
  if (!IS_NATIVE) return undefined;
  if (key === "w") return () => page.later();
  // WebKit leaves undo to its host on every platform.
  if (key === "z") return () => document.execCommand(event.shiftKey ? "redo" : "undo");
  const command = IS_MAC && EDIT_KEYS[key];
  return command ? () => document.execCommand(command) : undefined;
}

/** Whether an arrow has no line left to go to in the text. */
function leavesText(box: HTMLTextAreaElement, step: number): boolean {
  const { value, selectionStart, selectionEnd } = box;
  const isOneLine = box.scrollHeight < 2 * Number.parseFloat(getComputedStyle(box).lineHeight);
  return isOneLine || (selectionStart === selectionEnd && selectionStart === (step < 0 ? 0 : value.length));
}

function isCharacter({ key }: KeyboardEvent): boolean {
  return [...key].length === 1;
}

function keyInText(page: Page, event: KeyboardEvent, box: HTMLTextAreaElement | HTMLInputElement): Meaning {
  const { key } = event;
  const { field } = page.answering;
  const isOnRow = field === "rows";
  if (isCharacter(event))
    return (isOnRow && !box.value) || (field === "search" && key === " ") ? { type: "char", text: key } : undefined;
  if (event.shiftKey) return undefined;
  // An on-screen keyboard has no Shift+Enter, and its Enter is easily hit, so there it never sends.
  if (key === "Enter" && IS_TOUCH) return box instanceof HTMLInputElement ? () => box.blur() : undefined;
  if (key === "Enter") return field === "note" || field === "requestNote" ? undefined : { type: "enter" };
  const [step, side] = [STEPS[key], SIDES[key]];
  if (step && (isOnRow || box instanceof HTMLInputElement || leavesText(box, step))) return { type: "move", by: step };
  return side && !box.value && ["rows", "text", "search"].includes(field) ? { type: "tab", by: side } : undefined;
}

function keyOutsideText(page: Page, event: KeyboardEvent, target: HTMLElement, isPlace: boolean): Meaning {
  const { key } = event;
  // A button keeps the keys that press it. After a click on plain text, Enter only brings the keyboard back.
  if (key === "Enter" && isPlace) return event.shiftKey ? () => {} : { type: "enter" };
  if (key === "Enter") return target === document.body ? () => page.refocus() : undefined;
  if (key === " " && (!isPlace || target.id === "submit")) return undefined;
  if (isCharacter(event)) return { type: "char", text: key };
  if (key === "Backspace") return { type: "backspace" };
  const [step, side] = [STEPS[key], SIDES[key]];
  if (!step && !side) return undefined;
  if (!isPlace) return () => page.refocus();
  return step ? { type: "move", by: step } : side && { type: "tab", by: side };
}

function meaningOf(page: Page, event: KeyboardEvent, target: HTMLElement): Meaning {
  const isInDialog = target.closest("dialog") !== null && target.id !== "comment";
  const isInText = target.matches(TEXT_BOXES);
  // Option types characters on macOS, and so does AltGr, which Windows reports as Ctrl with Alt.
  const isTyping = isCharacter(event) && (event.getModifierState("AltGraph") || (IS_MAC && event.altKey && isInText));
  const command = !isTyping && !isInDialog && commandFor(event, page.appearance.settings);
  if (command) return commandMeaning(page, command);
  if (!isTyping && (event.ctrlKey || event.metaKey || event.altKey)) {
    const isSystem = event.key === "Enter" || (IS_MAC ? event.metaKey : event.ctrlKey);
    return isSystem && !event.altKey ? systemKey(page, event, isInDialog) : undefined;
  }
  if (isInDialog) return undefined;
  if (target.closest(DOCUMENTS) && target.id !== "comment") {
    // A character that the document had no use for is typing. A space scrolls it.
    if (!isInText && isCharacter(event) && event.key !== " ") return { type: "char", text: event.key };
    return event.key === "Escape" ? () => page.refocus() : undefined;
  }
  if (event.key === "Escape") return { type: "escape" };
  if (isInText) return keyInText(page, event, target as HTMLInputElement);
  const isPlace = target.id === placeOf(page.answering) || arrivalAt(target.id, page.answering) !== undefined;
  return keyOutsideText(page, event, target, isPlace);
}

export function handleKey(page: Page, event: KeyboardEvent): void {
  const { key, target } = event;
  // Safari ends a composition before its Enter arrives, and marks that key with 229 alone.
  if (event.defaultPrevented || event.isComposing || event.keyCode === 229 || !(target instanceof HTMLElement)) return;
  if (!page.isShowing) {
    if (key === "Escape") void page.later();
    return;
  }
  if (key === "Enter" && !event.shiftKey && (isGuarded() || event.repeat)) {
    event.preventDefault();
    return;
  }
  // A press without a click, or a screen reader, can leave the keyboard on a row that the draft does not know of.
  if (key === "Enter" || key === " " || key.startsWith("Arrow")) page.arriveAt(target.id);
  const meaning = meaningOf(page, event, target);
  if (typeof meaning === "function") meaning();
  else if (!meaning || page.act(meaning)) return;
  event.preventDefault();
}
