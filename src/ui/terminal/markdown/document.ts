import { getMarkdownTheme, type Theme } from "@earendil-works/pi-coding-agent";
import { Markdown } from "@earendil-works/pi-tui";
import { wrap } from "../draw/lines.ts";
import { type Block, splitBlocks } from "./blocks.ts";
import { drawCode } from "./code.ts";

/** Lays out one part of a document, when it is first scrolled to. */
export type Part = () => string[];

/** Lines that are laid out only as far as they are read. */
export class Document {
  readonly #parts: Part[];
  readonly #lines: string[] = [];
  #next = 0;

  constructor(parts: Part[]) {
    this.#parts = parts;
  }

  /** Whether `measure` gives the whole length. */
  get isMeasured(): boolean {
    return this.#next === this.#parts.length;
  }

  /** The number of lines, counted at least as far as `limit`. */
  measure(limit: number): number {
    while (this.#lines.length < limit && !this.isMeasured) this.#lines.push(...(this.#parts[this.#next++] as Part)());
    return this.#lines.length;
  }

  slice(start: number, end: number): string[] {
    this.measure(end);
    return this.#lines.slice(start, end);
  }
}

/** Any control character but those of a colour or a link, such as one that an HTML entity decodes to. */
// biome-ignore lint/suspicious/noControlCharactersInRegex: they are what it looks for
const STRAY_CONTROL = /(\x1b\[[\d;:]*m|\x1b\]8;;[ -~]*(?:\x07|\x1b\\))|[\x00-\x1f\x7f-\x9f]/g;

function drawBlock(theme: Theme, { text, language }: Block, width: number): string[] {
  try {
    if (language !== undefined) return drawCode(theme, text, language, width);
    const options = { preserveBackslashEscapes: true, preserveOrderedListMarkers: true, renderLatex: false };
    return new Markdown(text.replace(/^\n+/, "").trimEnd(), 0, 0, getMarkdownTheme(), undefined, options)
      .render(width)
      .map((line) => line.trimEnd().replace(STRAY_CONTROL, "$1"));
  } catch {
    // Markdown nested thousands deep overflows the parser's stack. It can still be read as it was written.
    return wrap(text, width);
  }
}

export function markdownParts(theme: Theme, source: string, width: number): Part[] {
  return splitBlocks(source).map((block, index) => () => [
    ...(index > 0 && !block.continues ? [""] : []),
    ...drawBlock(theme, block, width),
  ]);
}

/** Parts for text that is not Markdown. `style` colours each piece of it. */
export function textParts(text: string, width: number, style: (piece: string) => string): Part[] {
  const pieces = text.match(/[\s\S]{1,4000}(?:\n|$)|[\s\S]{1,4000} |[\s\S]{1,4000}/gu) ?? [];
  return pieces.map((piece) => () => wrap(style(piece.replace(/\n$/, "")), width));
}

/** One document from several, with a blank line between those that have something. */
export function joinParts(...groups: Part[][]): Document {
  const filled = groups.filter((group) => group.length > 0);
  return new Document(filled.flatMap((group, index): Part[] => (index === 0 ? group : [() => [""], ...group])));
}
