// A document's blocks as rows of the terminal.
import type { Block, Lines } from "../../../core/document/blocks.ts";
import { inline, wrap } from "../draw/lines.ts";
import type { Look } from "../look.ts";
import { drawCode, drawDiagram } from "./code.ts";
import { drawCompared } from "./compared.ts";
import { drawTable } from "./table.ts";

/** A drawn row, and the source lines that it shows. */
export interface DrawnRow extends Lines {
  text: string;
}

/** Indents give way before the text gets less room than this. */
const NARROWEST = 16;

/** Wraps under the line's own indentation. */
function hanging(text: string, width: number, paint: (text: string) => string): string[] {
  const body = text.trimStart();
  const indent = Math.min(text.slice(0, -body.length).replaceAll("\t", "    ").length, Math.floor(width / 2));
  return wrap(paint(body), width - indent).map((row) => " ".repeat(indent) + row);
}

function drawContent(look: Look, block: Block, width: number): DrawnRow[] {
  const { theme } = look;
  const rows = (texts: string[]): DrawnRow[] => texts.map((text) => ({ text, from: block.from, to: block.to }));
  switch (block.kind) {
    case "prose":
      return rows(hanging(block.text, width, (text) => inline(theme, text, block.quotes > 0 ? "mdQuote" : "text")));
    case "heading": {
      const text = inline(theme, block.text, "mdHeading");
      const levelled = block.level === 1 ? theme.underline(text) : block.level > 2 ? theme.italic(text) : text;
      return rows(wrap(theme.bold(levelled), width));
    }
    case "caption":
    case "warning":
      return rows(wrap(theme.fg(block.kind === "warning" ? "warning" : "muted", block.text), width));
    case "compared":
      return rows(drawCompared(look, block, width));
    case "fold":
      return rows(wrap(theme.fg("dim", `⋯ ${block.text}`), width));
    case "picture":
      return rows(wrap(theme.fg("muted", `Picture, shown in the window: ${block.text}`), width));
    case "gap":
      return rows([""]);
    case "rule":
      return rows([theme.fg("mdHr", "─".repeat(Math.min(width, 80)))]);
    case "code":
      return drawCode(look, block.lines, block.language, width);
    case "diagram":
      return drawDiagram(look, block, width);
    case "table":
      return drawTable(look, block, width);
  }
}

/** At least one row, and none wider than `width`. */
export function drawBlock(look: Look, block: Block, width: number): DrawnRow[] {
  const { theme } = look;
  const marker = block.kind === "prose" && block.marker ? `${block.marker} ` : "";
  const room = Math.max(0, width - NARROWEST - marker.length);
  const quotes = Math.min(block.quotes, Math.floor(room / 2));
  const outer = Math.min(block.indent - marker.length, room - 2 * quotes);
  const margin = (quotes > 0 ? theme.fg("mdQuoteBorder", "│ ".repeat(quotes)) : "") + " ".repeat(outer);
  const rows = drawContent(look, block, Math.max(4, width - 2 * quotes - outer - marker.length));
  return rows.map((row, index) => {
    const lead = index === 0 && marker ? theme.fg("mdListBullet", marker) : " ".repeat(marker.length);
    return { ...row, text: margin + lead + row.text };
  });
}
