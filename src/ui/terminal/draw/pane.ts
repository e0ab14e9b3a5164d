import type { Theme } from "../look.ts";
import type { Document } from "../markdown/document.ts";
import { pad } from "./lines.ts";
import { type PanelLine, plainLines } from "./scene.ts";

const LOW = 4;

/** A scrolling window on a document. */
export class Pane {
  readonly #document: Document;
  readonly #position: { offset: number };
  /** The lines of text that were last drawn. */
  shown = 0;
  overflows = false;

  constructor(document: Document, position: { offset: number }) {
    this.#document = document;
    this.#position = position;
  }

  /** The lines that it would fill, up to `limit`. */
  want(limit: number): number {
    return Math.min(limit, this.#document.measure(limit));
  }

  scroll(by: number): void {
    const before = this.#position.offset;
    const last = this.#document.measure(before + by + this.shown + 1) - this.shown;
    this.#position.offset = Math.max(0, Math.min(before + by, last));
  }

  /** Where there is more than fits, the last line says so. A low pane cannot spare all of that line. */
  draw(theme: Theme, width: number, height: number, name: string): PanelLine[] {
    const isLow = height <= LOW;
    this.overflows = this.#document.measure(height + 1) > height;
    this.shown = this.overflows && !isLow ? height - 1 : height;
    this.scroll(0);
    const { offset } = this.#position;
    const lines = this.#document.slice(offset, offset + this.shown);
    const below = this.#document.measure(offset + this.shown + 1) - offset - this.shown;
    const count = this.#document.isMeasured ? `${below} more` : "more";
    if (this.overflows && !isLow) {
      const marks = [offset > 0 && `↑ ${offset}`, below > 0 && `↓ ${count}`].filter(Boolean).join("  ");
      lines.push(theme.fg("dim", `${marks} · ${name}`));
    } else if (below > 0 && height > 0) {
      const mark = width < 30 ? " ↓" : ` ↓ ${count}`;
      lines.push(`${pad(lines.pop() ?? "", width - mark.length)}\x1b[0m${theme.fg("dim", mark)}`);
    }
    return plainLines(lines, { from: 0, to: width, pane: this });
  }
}
