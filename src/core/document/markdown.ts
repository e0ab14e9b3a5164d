// Reads Markdown line by line, in one pass. A CommonMark parser would not do: it joins lines, drops what looks like
// HTML, takes globs for emphasis, knows no source lines inside a list, and takes seconds over deep nesting.
import { type Block, type BlockContent, LONGEST_PIECE, type Nesting, pieces, type TableRow } from "./blocks.ts";
import { codeBlocks, diffLength, startsDiff } from "./code.ts";
import { readFence } from "./fence.ts";
import { alignmentsOf, cellsOf, tableBlocks } from "./table.ts";

/** Marks that would nest deeper than this stay in the text. */
const DEEPEST = 8;
const QUOTE = /^ {0,3}>(?: |$)/;
/** As in "> 90% of requests". */
const COMPARISON = /^ *> [$€£]?\d+(?![.)] |\d)/;
export const ITEM = /^([-*+]|\d{1,9}[.)])(?: {1,4}|\t)(?:\[([ xX])\] )?(?=\S)/;
export const HEADING = /^(#{1,6})[ \t]+(?=\S)/;
const RULE = /^(?:-{3,}|\*{3,}|_{3,}|- - -|\* \* \*)$/;
const PICTURE = /^!\[([^\]]{0,500})\]\((data:image\/[\w+.-]+;base64,[\w+/=]+)\)$/;
/** Lines of a tree or a box, which mean something only in a fixed-width font. */
const DRAWING = /^[│├└┌╭╰┃┏┗║╔╚]|^\+[-=]{2,}.*\+$/;

/** A line without at most `most` quotation marks. */
function unquoted(line: string, most: number): { quotes: number; text: string } {
  let [quotes, text] = [0, line];
  for (let mark = QUOTE.exec(text); mark && quotes < most; mark = QUOTE.exec(text)) {
    [quotes, text] = [quotes + 1, text.slice(mark[0].length)];
  }
  return { quotes, text };
}

function indentOf(text: string): number {
  return (/^[ \t]*/.exec(text)?.[0] ?? "").replaceAll("\t", "    ").length;
}

function outdented(text: string, columns: number): string {
  let [index, column] = [0, 0];
  while (column < columns && (text[index] === " " || text[index] === "\t")) column += text[index++] === " " ? 1 : 4;
  return text.slice(index);
}

class MarkdownReader {
  readonly #lines: string[];
  readonly #blocks: Block[] = [];
  /** The line being read, from 0. */
  #at = 0;
  #quotes = 0;
  /** The open list items: the source columns of each one's marker and text, and the indent that is drawn. */
  #items: { start: number; margin: number; indent: number }[] = [];
  /** Whether a line of this paragraph starts with a plus, beside which a dash may be a minus. Found when first needed. */
  #hasPlus?: boolean;

  constructor(lines: string[]) {
    this.#lines = lines;
  }

  read(): Block[] {
    while (this.#at < this.#lines.length) this.#at += this.#readBlock();
    if (this.#blocks.at(-1)?.kind === "gap") this.#blocks.pop();
    return this.#blocks;
  }

  get #nesting(): Nesting {
    return { quotes: this.#quotes, indent: this.#items.at(-1)?.indent ?? 0 };
  }

  /** This and the other readers return how many lines they took. */
  #readBlock(): number {
    const line = this.#lines[this.#at] ?? "";
    const { quotes, text } = unquoted(line, this.#quotes === 0 && COMPARISON.test(line) ? 0 : DEEPEST);
    if (quotes !== this.#quotes) this.#items = [];
    this.#quotes = quotes;
    const body = text.trim();
    if (body === "") return this.#readGap();
    const column = indentOf(text);
    // Two columns make a line part of an item, however wide its number is.
    this.#items = this.#items.filter(({ start }) => column >= start + 2);
    const margin = this.#items.at(-1)?.margin ?? 0;
    const isApart = this.#items.length === 0 || (this.#blocks.at(-1)?.kind === "gap" && !ITEM.test(body));
    const isIndented = (next: string): boolean => indentOf(next) >= margin + 4;
    return (
      this.#readFenced(body, column) ||
      this.#readDiff(column) ||
      this.#readTable(body) ||
      (isApart && isIndented(text) ? this.#readCode(margin, isIndented) : 0) ||
      (DRAWING.test(body) ? this.#readCode(margin, (next) => /^\s*[|+\u2500-\u257f]/.test(next)) : 0) ||
      this.#readMarked(body) ||
      this.#readItem(body, column) ||
      this.#addProse(outdented(text, margin).trimEnd())
    );
  }

  /** A later line as it reads inside the present quotation, unless that ends before it. */
  #ahead(offset: number): string | undefined {
    const line = this.#lines[this.#at + offset];
    if (line === undefined) return undefined;
    const { quotes, text } = unquoted(line, this.#quotes);
    return quotes === this.#quotes ? text : undefined;
  }

  /** The lines from `offset` on, for as long as they fit. */
  #run(offset: number, fits: (text: string) => boolean): string[] {
    const texts: string[] = [];
    for (let text = this.#ahead(offset); text !== undefined && fits(text); text = this.#ahead(offset + texts.length)) {
      texts.push(text);
    }
    return texts;
  }

  #add(content: BlockContent, count = 1): number {
    this.#blocks.push({ from: this.#at + 1, to: this.#at + count, ...this.#nesting, ...content });
    return count;
  }

  #addCode(texts: string[], offset: number, language: string): number {
    for (const block of codeBlocks(texts, this.#at + offset + 1, language, this.#nesting)) this.#blocks.push(block);
    return texts.length;
  }

  #addProse(line: string, marker?: string): number {
    pieces(line).forEach((text, index) => {
      this.#add({ kind: "prose", text, marker: index === 0 ? marker : undefined });
    });
    return 1;
  }

  #readGap(): number {
    const last = this.#blocks.at(-1);
    this.#hasPlus = undefined;
    if (last?.kind === "gap") last.to = this.#at + 1;
    else if (last) this.#add({ kind: "gap" });
    return 1;
  }

  #readFenced(body: string, column: number): number {
    const opening = body.length > LONGEST_PIECE ? undefined : readFence(body);
    if (!opening) return 0;
    const closes = (text: string): boolean => {
      const closing = readFence(text);
      return closing?.info === "" && closing.marks.startsWith(opening.marks) && indentOf(text) < column + 4;
    };
    const item = this.#items.at(-1);
    const leavesItem = (text = ""): boolean =>
      item !== undefined && text.trim() !== "" && indentOf(text) < item.start + 2;
    // Code ends with its list item, unless it was not indented from its first line on.
    const first = this.#ahead(1) ?? "";
    const isFlush = leavesItem(first) && !/^\s*\d+[.)] /.test(first);
    const texts = this.#run(1, (text) => !closes(text) && (isFlush || !leavesItem(text)));
    const isClosed = closes(this.#ahead(texts.length + 1) ?? "");
    if (texts.length === 0) return isClosed ? this.#addCode([body, opening.marks], 0, "") : 0;
    const language = /^[\w+#-]*/.exec(opening.info)?.[0] ?? "";
    if (opening.info !== language) this.#add({ kind: "caption", text: opening.info });
    const code = texts.map((text) => outdented(text, column));
    return this.#addCode(code, 1, language.toLowerCase()) + 1 + Number(isClosed);
  }

  /** A diff may be indented as a whole, as in a list item. */
  #readDiff(column: number): number {
    const lineAt = (offset: number): string | undefined => {
      const text = this.#ahead(offset);
      return text === undefined || (text.trim() !== "" && indentOf(text) < column)
        ? undefined
        : outdented(text, column);
    };
    if (!startsDiff([lineAt(0) ?? "", lineAt(1) ?? ""], 0)) return 0;
    const texts = Array.from({ length: diffLength(lineAt) }, (_, offset) => lineAt(offset) ?? "");
    return this.#addCode(texts, 0, "diff");
  }

  #readCode(margin: number, fits: (text: string) => boolean): number {
    const texts = this.#run(0, fits).map((text) => outdented(text, margin));
    return this.#addCode(texts, 0, "");
  }

  #readTable(body: string): number {
    const alignments = body.includes("|") ? alignmentsOf(this.#ahead(1) ?? "") : undefined;
    const cells = alignments && cellsOf(body);
    if (!alignments || !cells) return 0;
    const rows = this.#run(2, (text) => cellsOf(text) !== undefined).map(
      (text, index): TableRow => ({ line: this.#at + index + 3, cells: cellsOf(text) ?? [] }),
    );
    const head = { line: this.#at + 1, cells };
    for (const block of tableBlocks(head, alignments, rows, this.#nesting)) this.#blocks.push(block);
    return rows.length + 2;
  }

  /** A rule, a picture or a heading. */
  #readMarked(body: string): number {
    if (RULE.test(body)) return this.#add({ kind: "rule" });
    const [, text = "", address] = PICTURE.exec(body) ?? [];
    if (address) return this.#add({ kind: "picture", text, address });
    if (body.length > LONGEST_PIECE) return 0;
    const [opening, marks] = HEADING.exec(body) ?? [];
    if (opening && marks) return this.#add({ kind: "heading", level: marks.length, text: body.slice(opening.length) });
    return /^={3,}$/.test(this.#ahead(1) ?? "") ? this.#add({ kind: "heading", level: 1, text: body }, 2) : 0;
  }

  #readItem(body: string, column: number): number {
    const [opening, mark, box] = ITEM.exec(body) ?? [];
    if (!opening || !mark || this.#items.length >= DEEPEST) return 0;
    const isPlus = (text = ""): boolean => /^\s*\+/.test(text);
    this.#hasPlus ??= isPlus(this.#ahead(-1)) || this.#run(0, (text) => text.trim() !== "").some(isPlus);
    // A plus or a minus may be a sign, and a number may be referred to, so they stay as typed.
    const bullet = mark === "*" || (mark === "-" && !this.#hasPlus) ? "•" : mark;
    const tick = box === " " ? "☐" : "☑";
    const marker = !box ? bullet : bullet === "•" ? tick : `${bullet} ${tick}`;
    const margin = column + opening.length;
    this.#items.push({ start: column, margin, indent: this.#nesting.indent + marker.length + 1 });
    const text = body.slice(opening.length);
    const opensCode = text.length <= LONGEST_PIECE && readFence(text) && indentOf(this.#ahead(1) ?? "") >= column + 2;
    this.#addProse(opensCode ? "" : text, marker);
    return (opensCode && this.#readFenced(text, margin)) || 1;
  }
}

export function readMarkdown(lines: string[]): Block[] {
  return new MarkdownReader(lines).read();
}
