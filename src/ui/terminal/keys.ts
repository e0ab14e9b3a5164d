// What a key means in the panel. Pi's keybindings decide wherever Pi has one.
import type { KeybindingsManager } from "@earendil-works/pi-coding-agent";
import { decodeKittyPrintable, type Keybinding, type KeyId, matchesKey, parseKey } from "@earendil-works/pi-tui";
import { type Field, PASTE_START } from "./field.ts";
import type { Action } from "./view.ts";

export const KEYS = {
  note: "ctrl+n",
  askBack: "ctrl+t",
  window: "ctrl+r",
  cancel: "ctrl+c",
  tickAll: "ctrl+a",
} as const;

export interface KeyContext {
  bindings: KeybindingsManager;
  shortcut: string;
  /** The field that has the cursor. */
  field?: Field;
  /** Whether Up and Down belong to a list of matches, whatever the field holds. */
  isSearching: boolean;
  hasTabs: boolean;
}

/** Whether a key can send or cancel all by itself. */
export function endsRequest(bindings: KeybindingsManager, data: string): boolean {
  return (
    matchesKey(data, KEYS.cancel) ||
    bindings.matches(data, "tui.select.confirm") ||
    bindings.matches(data, "tui.input.submit")
  );
}

function printable(data: string): string | undefined {
  if (!data.startsWith("\x1b")) return /^\P{Cc}+$/u.test(data) ? data : undefined;
  // Terminals with xterm's modifyOtherKeys send a capital as a sequence.
  return decodeKittyPrintable(data) ?? /^shift\+([a-z])$/.exec(parseKey(data) ?? "")?.[1]?.toUpperCase();
}

export function readKey(data: string, { bindings, shortcut, field, isSearching, hasTabs }: KeyContext): Action {
  const is = (id: Keybinding): boolean => bindings.matches(data, id);
  const key = (id: string): boolean => matchesKey(data, id as KeyId);
  if (data.startsWith(PASTE_START)) return { type: "input", data, kind: "paste" };
  const kind = is("tui.editor.deleteCharBackward") ? "backspace" : is("tui.editor.cursorLineEnd") ? "lineEnd" : "other";
  const toField: Action = { type: "input", data, kind };
  const char = printable(data);
  // A letter that someone bound to a list key is still a letter inside text.
  if (char !== undefined && field) return { type: "char", char };
  if (key(KEYS.cancel)) return { type: "cancel" };
  const listKeys: Keybinding[] = ["tui.select.up", "tui.select.down", "tui.select.confirm", "tui.select.cancel"];
  if (field?.isShowingAutocomplete() && [...listKeys, "tui.input.tab" as const].some(is)) return toField;
  if (field && (is("tui.input.newLine") || (is("tui.input.submit") && field.isAfterBackslash))) return toField;
  if (field ? is("tui.input.submit") : is("tui.select.confirm")) return { type: "enter" };
  if (is("tui.select.cancel")) return { type: "escape" };
  if (is("tui.select.up")) return field && !isSearching && !field.isOnFirstLine ? toField : { type: "move", by: -1 };
  if (is("tui.select.down")) return field && !isSearching && !field.isOnLastLine ? toField : { type: "move", by: 1 };
  if (key("shift+up") || key("shift+down")) return { type: "scroll", by: key("shift+up") ? -1 : 1 };
  if (is("tui.select.pageUp") || is("tui.select.pageDown"))
    return { type: "page", by: is("tui.select.pageUp") ? -1 : 1 };
  if (is("tui.input.tab")) return field && (!hasTabs || field.isInPath) ? toField : { type: "tab", by: 1 };
  if (key("shift+tab")) return { type: "tab", by: -1 };
  if ((key("left") || key("right")) && !field?.getText()) return { type: "tab", by: key("left") ? -1 : 1 };
  if (is("app.tools.expand")) return { type: "expand" };
  if (is("app.editor.external")) return { type: "externalEditor" };
  if (key(shortcut)) return { type: "nextRequest" };
  for (const type of ["note", "askBack", "window"] as const) if (key(KEYS[type])) return { type };
  if (key(KEYS.tickAll) && !field) return { type: "tickAll" };
  return char === undefined ? toField : { type: "char", char };
}
