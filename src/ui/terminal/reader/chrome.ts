// The lines above and below the reader's text.

import { type Keybinding, visibleWidth } from "@earendil-works/pi-tui";
import { type Hint, rule } from "../draw/lines.ts";
import { type Bindings, keyOf, type Theme } from "../look.ts";
import { commentAtCursor, earlierAtCursor, type Now } from "./cursor.ts";
import type { Search } from "./search.ts";

export const SUGGEST_KEY = "ctrl+e";

/** The top border, with the sections' names and a status. `ends` holds the column at which each name ends. */
export function drawHeader(
  theme: Theme,
  names: string[],
  active: number,
  status: string,
  width: number,
): { text: string; ends: number[] } {
  const fits = visibleWidth(names.join("  ")) + 3 <= width;
  let text = rule(theme, 1);
  const ends = names.map((name, index) => {
    if (index === active) text += theme.bg("selectedBg", theme.bold(theme.fg("accent", ` ${name} `)));
    else if (fits) text += theme.fg("muted", ` ${name} `);
    return visibleWidth(text);
  });
  const spare = width - visibleWidth(text) - visibleWidth(status) - 3;
  const rest =
    status && spare > 0
      ? rule(theme, spare) + theme.fg("muted", ` ${status} `) + rule(theme, 1)
      : rule(theme, width - visibleWidth(text));
  return { text: text + rest, ends };
}

/** The most useful first. `noteKey` comments. */
export function hintsFor(now: Now, bindings: Bindings, noteKey: string, search?: Search): (Hint | false)[] {
  const { sections, sheet, round, typed } = now;
  const key = (id: Keybinding): string => keyOf(bindings, id);
  if (typed) {
    return [
      [key("tui.input.submit"), "save"],
      [key("tui.input.newLine"), "newline"],
      [noteKey, typed.isSuggestion ? "comment" : "suggest"],
      [key("app.editor.external"), "editor"],
    ];
  }
  const isOnComment = commentAtCursor(now) !== undefined;
  return [
    [key("tui.select.cancel"), sheet.anchor ? "unselect" : "back"],
    Boolean(search?.query) && ["n/N", search?.tally ?? ""],
    earlierAtCursor(now) !== undefined && ["a", "send again"],
    round !== undefined && ["]/[", "change"],
    sheet.length > 0 && [noteKey, isOnComment ? "edit comment" : "comment"],
    isOnComment && [key("tui.editor.deleteCharForward"), "remove"],
    sections.length > 1 && [key("tui.input.tab"), "switch"],
    ["/", "search"],
    sheet.length > 0 && [SUGGEST_KEY, "suggest"],
    sheet.length > 0 && ["shift+↑↓", "select"],
    ["space", "page"],
  ];
}
