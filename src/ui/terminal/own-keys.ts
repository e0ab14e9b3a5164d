// The keys that are the panel's own. Pi's keybindings come first, so each of ours moves on to a key that is free.
import { type Keybinding, TUI_KEYBINDINGS } from "@earendil-works/pi-tui";
import { DEFAULTS, type Settings } from "../../core/settings.ts";
import type { Bindings } from "./look.ts";

/** An empty key is one for which nothing was free. */
export type OwnKeys = Record<
  "next" | "reader" | "note" | "askBack" | "window" | "reveal" | "tickAll" | "takeOffer" | "pin",
  string
>;

/** Pi binds this to its own ways out, and so does the panel. */
export const CANCEL_KEY = "ctrl+c";

/** Pi's keybindings that act while the panel has the keyboard. */
const OBEYED = [...Object.keys(TUI_KEYBINDINGS), "app.editor.external", "app.clipboard.pasteImage"] as Keybinding[];

function canonical(key: string): string {
  return key.toLowerCase().split("+").sort().join("+");
}

export function ownKeys(settings: Settings, bindings: Bindings): OwnKeys {
  const keysOf = (ids: Keybinding[]): string[] => ids.flatMap((id) => bindings.getKeys(id)).map(canonical);
  const onRows = keysOf(OBEYED.filter((id) => !id.startsWith("tui.editor.")));
  const everywhere = keysOf(OBEYED);
  const ours = [canonical(CANCEL_KEY)];
  const first = (taken: string[], ...wanted: string[]): string => {
    const key = wanted.find((each) => ![...taken, ...ours].includes(canonical(each))) ?? "";
    ours.push(canonical(key));
    return key;
  };
  const reader = settings["keys.reader"];
  // Unless it is moved, the reader opens with the key that expands things elsewhere in Pi.
  const expand = reader === DEFAULTS["keys.reader"] ? bindings.getKeys("app.tools.expand") : [];
  return {
    next: first(onRows, settings.shortcut),
    reader: first(everywhere, ...expand, reader, "alt+o", "f5"),
    note: first(everywhere, settings["keys.note"], "alt+n", "f2"),
    askBack: first(everywhere, settings["keys.askBack"], "alt+t", "f3"),
    window: first(everywhere, settings["keys.window"], "alt+r", "f4"),
    reveal: first(everywhere, "ctrl+s", "alt+s", "f6"),
    tickAll: first(onRows, "ctrl+a", "f7"),
    takeOffer: first(everywhere, "alt+u", "f8"),
    pin: first(everywhere, "alt+p", "f9"),
  };
}
