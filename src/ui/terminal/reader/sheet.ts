// One text in the reader, with the person's place in it. Blocks are laid out only when a walk reaches them.
import { type Block, firstLine, type Lines } from "../../../core/document/blocks.ts";
import type { Hit } from "../../../core/document/find.ts";
import type { Look } from "../look.ts";
import { type DrawnRow, drawBlock } from "../markdown/blocks.ts";

/** A drawn row: its block, and its position among that block's rows. */
export interface RowPlace {
  block: number;
  row: number;
}

const START: RowPlace = { block: 0, row: 0 };
const NEAR = 8;
const NO_ROW: DrawnRow = { text: "", from: 0, to: 0 };

export function compare(a: RowPlace, b: RowPlace): number {
  return a.block - b.block || a.row - b.row;
}

export class Sheet {
  readonly blocks: Block[];
  /** The number of the last source line; 0 if the sheet holds no document. */
  readonly length: number;
  readonly #look: Look;
  readonly #rows = new Map<number, DrawnRow[]>();
  #width = 0;
  top = START;
  cursor = START;
  /** Where the selection began. The cursor is its other end. */
  anchor?: Lines;

  constructor(look: Look, blocks: Block[]) {
    this.#look = look;
    this.blocks = blocks;
    this.length = blocks.findLast(({ to }) => to > 0)?.to ?? 0;
  }

  /** For another theme. */
  forgetRows(): void {
    this.#rows.clear();
  }

  /** The cursor starts on the first numbered line, if that is near. At a new width it stays on its source line. */
  layOut(width: number): void {
    if (width === this.#width) return;
    if (this.#width === 0) {
      this.#width = width;
      const near = Array.from({ length: NEAR }, (_, rows) => this.shifted(START, rows));
      this.cursor = near.find((place) => this.at(place).from > 0) ?? START;
      return;
    }
    const hit = (place: RowPlace): Hit => ({ block: place.block, line: this.at(place).from });
    const [top, cursor] = [hit(this.top), hit(this.cursor)];
    this.#width = width;
    this.#rows.clear();
    [this.top, this.cursor] = [this.placeOf(top), this.placeOf(cursor)];
  }

  at({ block, row }: RowPlace): DrawnRow {
    return this.#rowsOf(block)[row] ?? NO_ROW;
  }

  get first(): RowPlace {
    return START;
  }

  get last(): RowPlace {
    const block = Math.max(0, this.blocks.length - 1);
    return { block, row: this.#rowsOf(block).length - 1 };
  }

  /** The selected source lines, or else the cursor's. */
  get selection(): Lines {
    const { from, to } = this.at(this.cursor);
    const anchor = this.anchor ?? { from, to };
    if (from === 0) return anchor;
    return { from: Math.min(from, anchor.from), to: Math.max(to, anchor.to) };
  }

  /** A selection grows only over numbered lines. */
  moveTo(place: RowPlace, selects: boolean): void {
    const { from, to } = this.at(this.cursor);
    this.anchor = selects ? (this.anchor ?? (from > 0 ? { from, to } : undefined)) : undefined;
    if (!this.anchor || this.at(place).from > 0) this.cursor = place;
    else {
      const after = Math.min(this.lineAfter(place), this.length + 1);
      const own = this.blocks[place.block]?.from || after;
      this.cursor = this.placeOfLine(compare(place, this.cursor) < 0 ? own - 1 : own);
    }
  }

  /** To a source line, with the removed lines before it and a few more rows in view above. */
  jumpTo(line: number): void {
    this.moveTo(this.placeOfLine(line), false);
    const above = this.blocks.findLastIndex(({ from }, block) => from > 0 && block < this.cursor.block);
    const isAfterRemoved = above < this.cursor.block - 1;
    this.top = this.shifted(isAfterRemoved ? { block: above + 1, row: 0 } : this.cursor, -2);
  }

  /** To the source line above (-1) or below (1). One of more than `most` rows takes several steps. */
  step(by: 1 | -1, most: number, selects: boolean): void {
    const edge = this.edge(this.cursor, by, most - 1);
    const next = this.next(edge, by) ?? edge;
    this.moveTo(by < 0 ? this.edge(next, -1, most - 1) : next, selects);
  }

  /** Moves the view and the cursor together. A selection grows with it. */
  scroll(rows: number): void {
    this.top = this.shifted(this.top, rows);
    this.moveTo(this.shifted(this.cursor, rows), this.anchor !== undefined);
  }

  /** The row above (-1) or below (1), unless the text ends. */
  next({ block, row }: RowPlace, by: 1 | -1): RowPlace | undefined {
    if (this.#rowsOf(block)[row + by]) return { block, row: row + by };
    if (!this.blocks[block + by]) return undefined;
    return { block: block + by, row: by > 0 ? 0 : this.#rowsOf(block + by).length - 1 };
  }

  /** The source line of the next numbered row, or Infinity if there is none. */
  lineAfter({ block, row }: RowPlace): number {
    return this.#rowsOf(block)[row + 1]?.from || firstLine(this.blocks, block + 1);
  }

  /** So many rows further, or as far as the text goes. */
  shifted(start: RowPlace, rows: number): RowPlace {
    let place = start;
    for (let left = Math.abs(rows); left > 0; left--) place = this.next(place, rows > 0 ? 1 : -1) ?? place;
    return place;
  }

  /** The first (-1) or last (1) row of a place's source line, at most `most` rows away. */
  edge(start: RowPlace, by: 1 | -1, most: number): RowPlace {
    const { from } = this.at(start);
    let place = start;
    for (let left = from > 0 ? most : 0; left > 0; left--) {
      const next = this.next(place, by);
      if (!next || this.at(next).from !== from) break;
      place = next;
    }
    return place;
  }

  /** The first row of a source line; of its rows that `prefers` accepts, if there are any. */
  placeOf({ block, line }: Hit, prefers?: (row: DrawnRow) => boolean): RowPlace {
    const rows = this.#rowsOf(block);
    const preferred = prefers ? rows.findIndex((row) => row.from <= line && line <= row.to && prefers(row)) : -1;
    return {
      block,
      row:
        preferred >= 0
          ? preferred
          : Math.max(
              0,
              rows.findIndex(({ to }) => to >= line),
            ),
    };
  }

  /** The first row of a source line. A line that is not drawn, such as a fence, counts as the one before. */
  placeOfLine(line: number): RowPlace {
    const before = this.blocks.findLastIndex(({ from }) => from > 0 && from <= line);
    const block =
      before >= 0
        ? before
        : Math.max(
            0,
            this.blocks.findIndex(({ from }) => from > 0),
          );
    const drawn = this.#rowsOf(block).findLast(({ from }) => from <= line);
    return this.placeOf({ block, line: drawn?.from ?? line });
  }

  #rowsOf(index: number): DrawnRow[] {
    const block = this.blocks[index];
    const rows = this.#rows.get(index) ?? (block ? drawBlock(this.#look, block, this.#width) : [NO_ROW]);
    this.#rows.set(index, rows);
    return rows;
  }
}
