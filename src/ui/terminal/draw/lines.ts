// Small pieces of styled text that every part of the panel uses.

import { truncateToWidth, visibleWidth, wrapTextWithAnsi } from "@earendil-works/pi-tui";
import type { InlineSpan } from "../../../core/inline.ts";
import { matchedSpans } from "../../../core/search.ts";
import type { Color, Theme } from "../look.ts";

/** A line wider than the terminal ends Pi, so every line passes through here last. */
export function cut(line: string, width: number): string {
  return visibleWidth(line) > width ? truncateToWidth(line, Math.max(0, width), "…") : line;
}

export function pad(line: string, width: number): string {
  const fitted = cut(line, width);
  return fitted + " ".repeat(Math.max(0, width - visibleWidth(fitted)));
}

export function wrap(text: string, width: number): string[] {
  return wrapTextWithAnsi(text.replaceAll("\t", "  "), Math.max(2, width));
}

/** The first `height` lines, ending in an ellipsis if there were more. */
export function clipLines(theme: Theme, lines: string[], height: number, width: number): string[] {
  if (lines.length <= height) return lines;
  if (height <= 0) return [];
  return [
    ...lines.slice(0, height - 1),
    truncateToWidth(lines[height - 1] ?? "", width - 1, "") + theme.fg("dim", "…"),
  ];
}

export function rule(theme: Theme, width: number): string {
  return theme.fg("border", "─".repeat(Math.max(0, width)));
}

/** A key and what it does. A list of hints has `false` for those that do not apply. */
export type Hint = [keys: string, does: string];

/** Whole hints in their order, on as many lines as they need. One without a key is left out. */
export function drawHints(theme: Theme, hints: (Hint | false)[], width: number): string[] {
  const lines: string[][] = [];
  let used = Infinity;
  for (const [keys, does] of hints.filter((hint): hint is Hint => hint && hint[0] !== "")) {
    const size = visibleWidth(keys + does) + 1;
    const fits = used + 2 + size <= width;
    used = fits ? used + 2 + size : size;
    if (!fits) lines.push([]);
    lines.at(-1)?.push(`${theme.fg("dim", keys)} ${theme.fg("muted", does)}`);
  }
  return lines.map((line) => line.join("  "));
}

function paint(theme: Theme, text: string, style: InlineSpan["style"], color: Color): string {
  const painted = theme.fg(style === "code" ? "mdCode" : style === "link" ? "mdLink" : color, text);
  if (style === "bold") return theme.bold(painted);
  if (style === "italic") return theme.italic(painted);
  return style === "strike" ? theme.strikethrough(painted) : painted;
}

/** Text with its inline Markdown drawn, and what matches `query` highlighted. */
export function inline(theme: Theme, text: string, color: Color, query?: string): string {
  const pieces = matchedSpans(text, query).flatMap(({ runs, style, href }) => [
    ...runs.map((run) => (run.isMatch ? drawMatch(theme, run.text) : paint(theme, run.text, style, color))),
    href ? theme.fg("mdLinkUrl", ` (${href})`) : "",
  ]);
  return pieces.join("");
}

export function drawMatch(theme: Theme, text: string): string {
  return theme.underline(theme.bold(theme.fg("warning", text)));
}
