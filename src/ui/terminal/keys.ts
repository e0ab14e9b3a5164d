// What a key means in the panel. Pi's keybindings decide wherever Pi has one.
import { decodeKittyPrintable, type Keybinding, type KeyId, matchesKey, parseKey } from "@earendil-works/pi-tui";
import type { Action } from "../../core/reduce/step.ts";
import { type FieldEditor, pastedText } from "./field.ts";
import type { Bindings } from "./look.ts";
import { CANCEL_KEY, type OwnKeys } from "./own-keys.ts";

/** What the panel does by itself, without the reducer. */
export type PanelCommand =
  | { type: "scroll"; by: number }
  /** A key of Pi's editor. */
  | { type: "editorKey"; isLineEnd: boolean }
  | { type: "externalEditor" | "clipboard" | Exclude<keyof OwnKeys, "tickAll" | "takeOffer" | "pin"> };

export type KeyMeaning = Action | PanelCommand;

interface KeyContext {
  bindings: Bindings;
  keys: OwnKeys;
  /** The editor that has the cursor. */
  field?: FieldEditor;
  /** Whether the cursor is in any text, a secret's included. */
  isTyping: boolean;
  /** Whether that text is a search whose matches can be ticked. */
  hasMatchesToTick: boolean;
  hasTabs: boolean;
}

/** Whether a key can send or cancel all by itself. */
export function endsRequest(bindings: Bindings, data: string): boolean {
  return (
    matchesKey(data, CANCEL_KEY) ||
    bindings.matches(data, "tui.select.confirm") ||
    bindings.matches(data, "tui.input.submit")
  );
}

export function printable(data: string): string | undefined {
  if (!data.startsWith("\x1b")) return /^\P{Cc}+$/u.test(data) ? data : undefined;
  // Terminals with xterm's modifyOtherKeys send a capital as a sequence.
  return decodeKittyPrintable(data) ?? /^shift\+([a-z])$/.exec(parseKey(data) ?? "")?.[1]?.toUpperCase();
}

const LIST_KEYS: Keybinding[] = [
  "tui.select.up",
  "tui.select.down",
  "tui.select.confirm",
  "tui.select.cancel",
  "tui.input.tab",
];

export function readKey(data: string, context: KeyContext): KeyMeaning {
  const { bindings, keys, field, isTyping, hasMatchesToTick, hasTabs } = context;
  const is = (id: Keybinding): boolean => bindings.matches(data, id);
  const key = (id: string): boolean => id !== "" && matchesKey(data, id as KeyId);
  const pasted = pastedText(data);
  if (pasted !== undefined) return { type: "paste", text: pasted };
  const toField: KeyMeaning = { type: "editorKey", isLineEnd: false };
  const text = printable(data);
  // A letter that someone bound to a list key is still a letter inside text.
  if (text !== undefined && isTyping) return { type: "char", text };
  if (key(CANCEL_KEY)) return { type: "cancel" };
  if (is("tui.editor.deleteCharBackward")) return { type: "backspace" };
  if (field?.isShowingAutocomplete() && LIST_KEYS.some(is)) return toField;
  if (field && (is("tui.input.newLine") || (is("tui.input.submit") && field.isAfterBackslash))) return toField;
  if (is(isTyping ? "tui.input.submit" : "tui.select.confirm")) return { type: "enter" };
  if (is("tui.select.cancel")) return { type: "escape" };
  if (is("tui.select.up")) return field && !field.isOnFirstLine ? toField : { type: "move", by: -1 };
  if (is("tui.select.down")) return field && !field.isOnLastLine ? toField : { type: "move", by: 1 };
  if (key("shift+up") || key("shift+down")) return { type: "scroll", by: key("shift+up") ? -1 : 1 };
  if (is("tui.input.tab")) return field && (!hasTabs || field.isInPath) ? toField : { type: "tab", by: 1 };
  if (key("shift+tab")) return { type: "tab", by: -1 };
  if ((key("left") || key("right")) && !field?.getText()) return { type: "tab", by: key("left") ? -1 : 1 };
  if (is("app.editor.external")) return { type: "externalEditor" };
  if (is("app.clipboard.pasteImage")) return { type: "clipboard" };
  for (const type of ["next", "reader", "note", "askBack", "window", "reveal", "takeOffer", "pin"] as const)
    if (key(keys[type])) return { type };
  if (key(keys.tickAll) && (!isTyping || hasMatchesToTick)) return { type: "tickAll" };
  if (text === undefined) return { type: "editorKey", isLineEnd: is("tui.editor.cursorLineEnd") };
  return { type: "char", text, isSkipKey: text === "S" };
}
