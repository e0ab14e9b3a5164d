// A mark in the terminal's title, which shows in a tab or a window list which Pi waits.
import type { Terminal } from "@earendil-works/pi-tui";
import type { Signal } from "./attention.ts";

const MARK = "? ";

/**
 * A title cannot be read back, and Pi and other extensions set it when they like. So every title passes through here,
 * and keeps the mark while it is on. `title` is the one to assume until the first has passed.
 */
export function titleSignal(terminal: Terminal, title: string): { signal: Signal; dispose(): void } {
  const original = terminal.setTitle;
  let mark = "";
  const setTitle = (next: string): void => {
    title = next;
    original.call(terminal, mark + title);
  };
  const setMark = (next: string): void => {
    mark = next;
    setTitle(title);
  };
  terminal.setTitle = setTitle;
  return {
    signal() {
      setMark(MARK);
      return () => setMark("");
    },
    dispose() {
      if (terminal.setTitle === setTitle) terminal.setTitle = original;
    },
  };
}
