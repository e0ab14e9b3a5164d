import { plainText } from "../inline.ts";
import type { Block } from "./blocks.ts";

/** A source line that holds what was sought, and the position of its block. */
export interface Hit {
  block: number;
  line: number;
}

const indexes = new WeakMap<Block[], (Hit & { text: string })[]>();

/** A line is found both as it reads and as it was typed. */
function bothForms(text: string): string {
  const drawn = plainText(text);
  return drawn === text ? text : `${drawn}\n${text}`;
}

function textsOf(block: Block): { line: number; text: string }[] {
  if ("lines" in block) return block.lines;
  if ("rows" in block) {
    const rows = block.rows.filter(({ line }) => line >= block.from);
    return rows.map(({ line, cells }) => ({ line, text: bothForms(cells.join(" ")) }));
  }
  if (!("text" in block)) return [];
  const marker = block.kind === "prose" && block.marker ? `${block.marker} ` : "";
  return [{ line: block.from, text: marker + bothForms(block.text) }];
}

/** The lines that hold `query`, in any case. */
export function findLines(blocks: Block[], query: string): Hit[] {
  if (query === "") return [];
  const index =
    indexes.get(blocks) ??
    blocks.flatMap((each, block) => textsOf(each).map(({ line, text }) => ({ block, line, text: text.toLowerCase() })));
  indexes.set(blocks, index);
  const sought = query.toLowerCase();
  return index.filter(({ text }) => text.includes(sought));
}

/** Where `query` stands in a drawn text, in any case. */
export function findRanges(text: string, query: string): [start: number, end: number][] {
  if (query === "") return [];
  const pattern = new RegExp(query.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&"), "gi");
  return [...text.matchAll(pattern)].map((match) => [match.index, match.index + match[0].length]);
}
