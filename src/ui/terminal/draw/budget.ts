/** Shares out the panel's lines. Whoever asks first is served first. */
export class Budget<Part extends string> {
  readonly #given = new Map<Part, number>();
  #left: number;

  constructor(lines: number) {
    this.#left = lines;
  }

  of(part: Part): number {
    return this.#given.get(part) ?? 0;
  }

  /** Raises a part's share towards `total`. */
  grant(part: Part, total: number): void {
    const extra = Math.max(0, Math.min(total - this.of(part), this.#left));
    this.#given.set(part, this.of(part) + extra);
    this.#left -= extra;
  }

  /** Raises a part's share to `total`, or leaves it as it is. */
  grantWhole(part: Part, total: number): void {
    if (total - this.of(part) <= this.#left) this.grant(part, total);
  }

  /** Raises the smallest shares first, until each has its total or no line is left. */
  share(totals: [Part, number][]): void {
    while (this.#left > 0) {
      const [neediest] = totals
        .filter(([part, total]) => this.of(part) < total)
        .sort(([a], [b]) => this.of(a) - this.of(b));
      if (!neediest) return;
      this.grant(neediest[0], this.of(neediest[0]) + 1);
    }
  }
}
