import { sliceByColumn, visibleWidth } from "@earendil-works/pi-tui";
import { type MermaidArt, type Role, render } from "lovely-mermaid";
import { type CodeLine, codeText, linesOf } from "../../../core/document/blocks.ts";
import { withPieValues } from "../../../core/document/code.ts";
import { clean } from "../../../core/text.ts";
import { faultOf } from "../diagram/check.ts";
import { wrap } from "../draw/lines.ts";
import type { Look } from "../look.ts";
import type { DrawnRow } from "./blocks.ts";

const ROLE_COLORS = {
  border: "muted",
  text: "text",
  edge: "accent",
  edgeLabel: "text",
  title: "accent",
  none: "text",
} as const satisfies Record<Role, string>;
const CHANGE_COLORS = {
  added: "toolDiffAdded",
  removed: "toolDiffRemoved",
  kept: "toolDiffContext",
  meta: "accent",
} as const;
/** No terminal could hold a larger diagram, and laying it out would stall the keyboard. */
const LARGEST_DIAGRAM = 6000;

/** Breaks at the column, not at a word, so that every space of the code stays. */
function foldLine({ theme }: Look, line: string, width: number): string[] {
  const total = visibleWidth(line);
  if (total <= width) return [line];
  const parts: string[] = [];
  for (let column = 0; column < total; ) {
    const part = sliceByColumn(line, column, Math.max(2, column === 0 ? width : width - 2), true);
    parts.push(`${column === 0 ? "" : theme.fg("dim", "↳ ")}${part}\x1b[0m`);
    column += Math.max(1, visibleWidth(part));
  }
  return parts;
}

export function drawCode(look: Look, lines: CodeLine[], language: string, width: number): DrawnRow[] {
  const spaced = (text: string): string => text.replaceAll("\t", "    ");
  const highlighted = language && language !== "diff" ? look.highlight(spaced(codeText(lines)), language) : [];
  return lines.flatMap(({ line, text, change }, index) => {
    const painted = highlighted[index] ?? look.theme.fg(change ? CHANGE_COLORS[change] : "text", spaced(text));
    return foldLine(look, painted, width).map((part) => ({ text: part, from: line, to: line }));
  });
}

/** The drawing, or why it cannot be shown. */
function checkedArt(source: string, width: number): MermaidArt | string {
  const drawn = render(source);
  if (!drawn) return "it is not a kind that a terminal can draw";
  if (drawn.warnings[0]) return clean(drawn.warnings[0]);
  return drawn.width > width ? `it needs ${drawn.width} columns` : (faultOf(source, drawn) ?? drawn);
}

/** The rows of a diagram, or why its source is shown instead. */
function diagramArt({ theme }: Look, source: string, width: number): { art: string[]; warning?: string } {
  const refused = (cause: string): { art: string[]; warning: string } => ({
    art: [],
    warning: `Diagram not drawn: ${cause}.`,
  });
  if (source.length > LARGEST_DIAGRAM) return refused("it is too large for a terminal");
  const valued = withPieValues(source);
  // A flowchart that is too wide or tangled in one direction is often right in the other.
  const turned = valued.replace(
    /^( *(?:graph|flowchart) +)(\w\w)/m,
    (_, kind, way) => kind + (/L/.test(way) ? "TD" : "LR"),
  );
  const drawn = checkedArt(valued, width);
  const best = typeof drawn === "string" && turned !== valued ? checkedArt(turned, width) : drawn;
  if (typeof best === "string") return refused(typeof drawn === "string" ? drawn : best);
  // A pie's shares are rounded, which must not turn a part into nothing or into the whole.
  const hasSliver = /^ *pie\b/m.test(valued) && best.plain.some((row) => / 0% +\((?!0\))/.test(row));
  const exact = (text: string): string =>
    hasSliver ? text.replace(/(?<!\S)100%/, ">99%").replace(/ 0%/, "<1%") : text;
  const art = best.styled.map((row) =>
    row.map((span) => theme.fg(ROLE_COLORS[span.role], exact(clean(span.text)))).join(""),
  );
  return { art };
}

export function drawDiagram(look: Look, { lines }: { lines: CodeLine[] }, width: number): DrawnRow[] {
  const { art, warning } = diagramArt(look, codeText(lines).replaceAll("\t", "    "), width);
  const { from, to } = linesOf(lines);
  if (!warning && art.length > 0) return art.map((text) => ({ text, from, to }));
  const above = wrap(look.theme.fg("warning", warning ?? "The diagram is empty."), width);
  return [...above.map((text) => ({ text, from, to: from })), ...drawCode(look, lines, "", width)];
}
