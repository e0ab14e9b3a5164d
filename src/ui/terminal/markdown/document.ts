import type { Block } from "../../../core/document/blocks.ts";
import { wrap } from "../draw/lines.ts";
import type { Look } from "../look.ts";
import { drawBlock } from "./blocks.ts";

/** Lays out one part of a document, when it is first scrolled to. */
export type LazyLines = () => string[];

/** Lines that are laid out only as far as they are read. */
export class Document {
  readonly #parts: LazyLines[];
  readonly #lines: string[] = [];
  #next = 0;

  constructor(parts: LazyLines[]) {
    this.#parts = parts;
  }

  /** Whether `measure` gives the whole length. */
  get isMeasured(): boolean {
    return this.#next === this.#parts.length;
  }

  /** The number of lines, counted at least as far as `limit`. */
  measure(limit: number): number {
    while (this.#lines.length < limit && !this.isMeasured)
      this.#lines.push(...(this.#parts[this.#next++] as LazyLines)());
    return this.#lines.length;
  }

  slice(start: number, end: number): string[] {
    this.measure(end);
    return this.#lines.slice(start, end);
  }
}

export function blockParts(look: Look, blocks: Block[], width: number): LazyLines[] {
  return blocks.map((block) => () => drawBlock(look, block, width).map(({ text }) => text));
}

/** Parts for text that is not Markdown. `style` colours each piece of it. */
export function textParts(text: string, width: number, style: (piece: string) => string): LazyLines[] {
  const pieces = text.match(/[\s\S]{1,4000}(?:\n|$)|[\s\S]{1,4000} |[\s\S]{1,4000}/gu) ?? [];
  return pieces.map((piece) => () => wrap(style(piece.replace(/\n$/, "")), width));
}

/** One document from several, with a blank line between those that have something. */
export function joinParts(...groups: LazyLines[][]): Document {
  const filled = groups.filter((group) => group.length > 0);
  return new Document(filled.flatMap((group, index): LazyLines[] => (index === 0 ? group : [() => [""], ...group])));
}
