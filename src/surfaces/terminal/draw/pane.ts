import type { Theme } from "@earendil-works/pi-coding-agent";
import { plural } from "../../../core/text.ts";
import type { Document } from "../markdown/document.ts";
import { type Line, plainLines } from "./scene.ts";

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

  /** Whether it moved. */
  scroll(by: number): boolean {
    const before = this.#position.offset;
    const last = this.#document.measure(before + by + this.shown + 1) - this.shown;
    this.#position.offset = Math.max(0, Math.min(before + by, last));
    return this.#position.offset !== before;
  }

  /** Where there is more than fits, the last line says so. */
  draw(theme: Theme, width: number, height: number, name: string): Line[] {
    this.overflows = this.#document.measure(height + 1) > height;
    this.shown = this.overflows ? Math.max(0, height - 1) : height;
    this.scroll(0);
    const { offset } = this.#position;
    const lines = this.#document.slice(offset, offset + this.shown);
    if (this.overflows && height > 0) {
      const below = this.#document.measure(offset + this.shown + 1) - offset - this.shown;
      const count = this.#document.isMeasured ? plural(below, "more line") : "more";
      const marks = [offset > 0 && `↑ ${offset}`, below > 0 && `↓ ${count}`].filter(Boolean).join("  ");
      lines.push(theme.fg("dim", `${marks} of ${name}`));
    }
    return plainLines(lines, { from: 0, to: width, pane: this });
  }
}
