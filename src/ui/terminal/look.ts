// What the panel needs of its host's appearance and keys. Pi's own objects fit, and the command has small ones.
import type { ThemeColor } from "@earendil-works/pi-coding-agent";
import type { Keybinding } from "@earendil-works/pi-tui";

export type Color = ThemeColor;

export interface Theme {
  fg(color: Color, text: string): string;
  bg(color: "selectedBg", text: string): string;
  bold(text: string): string;
  italic(text: string): string;
  underline(text: string): string;
  strikethrough(text: string): string;
}

export interface Look {
  theme: Theme;
  /** Code with its syntax coloured, line by line. */
  highlight(code: string, language?: string): string[];
}

export interface Bindings {
  matches(data: string, id: Keybinding): boolean;
  getKeys(id: Keybinding): string[];
}

/** The key that a hint names for a binding. Empty if it has none. */
export function keyOf(bindings: Bindings, id: Keybinding): string {
  return (bindings.getKeys(id)[0] ?? "").replace(/^escape$/, "esc");
}
