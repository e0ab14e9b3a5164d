// The lines above and below the reader's text.

import { visibleWidth } from "@earendil-works/pi-tui";
import { drawHint, type Hint } from "../draw/lines.ts";
import type { Theme } from "../look.ts";

/** The top border, with the sections' names and a status. `ends` holds the column at which each name ends. */
export function drawHeader(
  theme: Theme,
  names: string[],
  active: number,
  status: string,
  width: number,
): { text: string; ends: number[] } {
  const rule = (columns: number): string => theme.fg("border", "─".repeat(Math.max(0, columns)));
  const fits = visibleWidth(names.join("  ")) + 3 <= width;
  let text = rule(1);
  const ends = names.map((name, index) => {
    if (index === active) text += theme.bg("selectedBg", theme.bold(theme.fg("accent", ` ${name} `)));
    else if (fits) text += theme.fg("muted", ` ${name} `);
    return visibleWidth(text);
  });
  const spare = width - visibleWidth(text) - visibleWidth(status) - 3;
  const rest =
    status && spare > 0 ? rule(spare) + theme.fg("muted", ` ${status} `) + rule(1) : rule(width - visibleWidth(text));
  return { text: text + rest, ends };
}

/** As many whole hints as fit, the first ones first. */
export function drawHints(theme: Theme, hints: (Hint | false)[], width: number): string {
  let line = "";
  for (const hint of hints) {
    if (!hint || hint[0] === "") continue;
    const longer = `${line}${line && "  "}${drawHint(theme, hint)}`;
    if (visibleWidth(longer) <= width) line = longer;
  }
  return line;
}
