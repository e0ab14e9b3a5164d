import { highlightCode, type Theme, type ThemeColor } from "@earendil-works/pi-coding-agent";
import { sliceByColumn, visibleWidth } from "@earendil-works/pi-tui";
import { type Role, render } from "lovely-mermaid";
import { clean } from "../../../core/text.ts";
import { wrap } from "../draw/lines.ts";

const ROLE_COLORS: Record<Role, ThemeColor> = {
  border: "muted",
  text: "text",
  edge: "accent",
  edgeLabel: "text",
  title: "accent",
  none: "text",
};

function diffColor(line: string): ThemeColor {
  if (/^(?:\+\+\+ |--- |diff |index )/.test(line)) return "muted";
  if (line.startsWith("@@")) return "accent";
  if (line.startsWith("+")) return "toolDiffAdded";
  return line.startsWith("-") ? "toolDiffRemoved" : "toolDiffContext";
}

/** Breaks at the column, not at a word, so that every space of the code stays. */
function foldLine(theme: Theme, line: string, width: number): string[] {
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

/** A drawn diagram, or why there is none. */
function drawDiagram(theme: Theme, source: string, width: number): string[] | string {
  let art = render(source);
  // A flowchart too wide from left to right usually fits from top to bottom.
  if (art && art.width > width) art = render(source.replace(/^(\s*(?:graph|flowchart) +)(?:LR|RL)/, "$1TD"));
  if (!art) return "it is not a kind that a terminal can draw";
  if (art.warnings[0]) return clean(art.warnings[0]);
  if (art.width > width) return `it needs ${art.width} columns`;
  return art.styled.map((row) => row.map((span) => theme.fg(ROLE_COLORS[span.role], clean(span.text))).join(""));
}

export function drawCode(theme: Theme, source: string, language: string, width: number): string[] {
  const code = source.replaceAll("\t", "    ");
  const diagram = language === "mermaid" ? drawDiagram(theme, code, width) : undefined;
  if (Array.isArray(diagram)) return diagram;
  const isDiff = language === "diff" || language === "patch";
  const lines =
    isDiff || language === "" || diagram
      ? code.split("\n").map((line) => theme.fg(isDiff ? diffColor(line) : "text", line))
      : highlightCode(code, language);
  const warning = diagram ? wrap(theme.fg("warning", `Diagram not drawn: ${diagram}.`), width) : [];
  return [...warning, ...lines.flatMap((line) => foldLine(theme, line, width))];
}
