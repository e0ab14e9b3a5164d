// A search in one sheet. The cursor follows it as it is typed.
import { Input, stripTerminalSequences } from "@earendil-works/pi-tui";
import { findLines, type Hit } from "../../../core/document/find.ts";
import { clean } from "../../../core/text.ts";
import type { RowPlace, Sheet } from "./sheet.ts";

/** Rows that stay in view above a match. */
const ROWS_ABOVE = 2;

export class Search {
  isTyping = true;
  readonly #sheet: Sheet;
  readonly #input = new Input({ prompt: "/" });
  readonly #start: { top: RowPlace; cursor: RowPlace; hit: Hit };
  #hits: Hit[] = [];
  #current = 0;

  constructor(sheet: Sheet) {
    this.#sheet = sheet;
    this.#start = { top: sheet.top, cursor: sheet.cursor, hit: this.#cursor };
    this.#input.focused = true;
  }

  get query(): string {
    return clean(this.#input.getValue());
  }

  get tally(): string {
    if (this.#hits.length > 0) return `${this.#current + 1} of ${this.#hits.length}`;
    return this.query ? "No match" : "";
  }

  get #cursor(): Hit {
    return { block: this.#sheet.cursor.block, line: this.#sheet.at(this.#sheet.cursor).from };
  }

  type(data: string): void {
    this.#input.handleInput(data);
    this.#hits = findLines(this.#sheet.blocks, this.query);
    this.goBack();
    this.#goTo(
      Math.max(
        0,
        this.#hits.findIndex((hit) => order(hit, this.#start.hit) >= 0),
      ),
    );
  }

  /** To the match after (1) or before (-1) the cursor, round the ends. */
  step(by: 1 | -1): void {
    const cursor = this.#cursor;
    const current = this.#hits[this.#current];
    const count = this.#hits.length;
    const isOnCurrent =
      current && current.block === cursor.block && this.#sheet.placeOf(current).row === this.#sheet.placeOf(cursor).row;
    if (isOnCurrent) this.#goTo((this.#current + by + count) % count);
    else if (by > 0)
      this.#goTo(
        Math.max(
          0,
          this.#hits.findIndex((hit) => order(hit, cursor) > 0),
        ),
      );
    else this.#goTo((this.#hits.findLastIndex((hit) => order(hit, cursor) < 0) + count) % count);
  }

  /** To where the search began. */
  goBack(): void {
    [this.#sheet.top, this.#sheet.cursor] = [this.#start.top, this.#start.cursor];
  }

  draw(width: number): string {
    return this.#input.render(Math.max(3, width))[0] ?? "";
  }

  #goTo(index: number): void {
    const hit = this.#hits[index];
    if (!hit) return;
    const sought = this.query.toLowerCase();
    const sheet = this.#sheet;
    this.#current = index;
    sheet.cursor = sheet.placeOf(hit, ({ text }) => stripTerminalSequences(text).toLowerCase().includes(sought));
    sheet.top = sheet.shifted(sheet.cursor, -ROWS_ABOVE);
  }
}

function order(a: Hit, b: Hit): number {
  return a.block - b.block || a.line - b.line;
}
