// A document as the panel and the page draw it: a flat list of blocks, each of which knows its source lines.
// Every block is small, so a surface can lay out only what is in view, whatever the document's size.
import type { Extent } from "./changes.ts";

/** Source lines, counted from 1. Both are 0 for text that stands beside a document and is no part of it. */
export interface Lines {
  from: number;
  to: number;
}

export interface Nesting {
  /** How many quotations the block is in. */
  quotes: number;
  /** The columns by which the list items around it indent it. */
  indent: number;
}

export interface CodeLine {
  line: number;
  text: string;
  /** Its part in a diff. */
  change?: "added" | "removed" | "kept" | "meta";
}

export interface TableRow {
  line: number;
  cells: string[];
}

export type Alignment = "left" | "center" | "right";

/** `continues` marks the later blocks of code that is too long for one. */
export type Code = { kind: "code"; language: string; lines: CodeLine[]; continues: boolean };
/** The first row is the head. The later blocks of a long table repeat it, as line 0. */
export type Table = { kind: "table"; alignments: Alignment[]; rows: TableRow[] };

/** One line of a comparison, as it was typed. `words` gives its changed characters. */
export type Compared = { kind: "compared"; change: "added" | "removed" | "kept"; text: string; words(): Extent[] };

/** The `text` of prose and headings, and a table's cells, hold inline Markdown. */
export type BlockContent =
  /** One line. A list item's `marker` stands in the last columns of its indent. */
  | { kind: "prose"; text: string; marker?: string }
  | { kind: "heading"; text: string; level: number }
  /** Plain words about what follows: a code block's file name, or a warning. */
  | { kind: "caption" | "warning"; text: string }
  /** Stands for lines that a comparison leaves out. */
  | { kind: "fold"; text: string }
  | { kind: "picture"; text: string; address: string }
  | { kind: "diagram"; lines: CodeLine[] }
  | { kind: "gap" }
  | { kind: "rule" }
  | Compared
  | Code
  | Table;

export type Block = Lines & Nesting & BlockContent;

export const UNNESTED: Nesting = { quotes: 0, indent: 0 };
export const OUTSIDE: Lines = { from: 0, to: 0 };
/** A blank line between texts. */
export const GAP: Block = { kind: "gap", ...OUTSIDE, ...UNNESTED };

/** The most characters in one piece of a line. */
export const LONGEST_PIECE = 2000;
/** A block of code or of a table ends once it has so many lines, or characters. */
export const MOST_LINES = 400;
const LARGEST_BLOCK = 30_000;

export function sourceLines(source: string): string[] {
  return source.replace(/\n$/, "").split("\n");
}

/** A line in pieces that can each be laid out at once, cut after a space where there is one. */
export function pieces(line: string): string[] {
  const found: string[] = [];
  let start = 0;
  while (line.length - start > LONGEST_PIECE) {
    const space = line.slice(start, start + LONGEST_PIECE).lastIndexOf(" ");
    const splitsPair = /[\udc00-\udfff]/.test(line.charAt(start + LONGEST_PIECE));
    const length = space > 0 ? space + 1 : LONGEST_PIECE - Number(splitsPair);
    found.push(line.slice(start, start + length));
    start += length;
  }
  return [...found, line.slice(start)];
}

/** Lines in runs that are small enough for one block each. `endsRun` may end one sooner, at its `count`th line. */
export function runs<Line>(
  lines: Line[],
  sizeOf: (line: Line) => number,
  endsRun?: (line: Line, count: number) => boolean,
): Line[][] {
  const found: Line[][] = [];
  let run: Line[] = [];
  let size = 0;
  for (const line of lines) {
    run.push(line);
    size += sizeOf(line);
    if (!endsRun?.(line, run.length) && run.length < MOST_LINES && size < LARGEST_BLOCK) continue;
    found.push(run);
    [run, size] = [[], 0];
  }
  return run.length > 0 ? [...found, run] : found;
}

export function linesOf(run: { line: number }[]): Lines {
  return { from: run[0]?.line ?? 0, to: run.at(-1)?.line ?? 0 };
}

/** The first source line in the blocks from `start` on, or Infinity if they hold none. */
export function firstLine(blocks: Block[], start: number): number {
  let index = start;
  while (blocks[index]?.from === 0) index++;
  return blocks[index]?.from ?? Infinity;
}

export function codeText(lines: CodeLine[]): string {
  return lines.map(({ text }) => text).join("\n");
}
