/** A claim on the panel's lines. Each raises a part's share towards a total. */
export type Claim<Area> =
  | [part: Area, total: number]
  /** All of the total, or nothing more. */
  | { whole: [part: Area, total: number] }
  /** The smallest share first, line by line. */
  | { evenly: [part: Area, total: number][] };

/** Shares out the panel's lines. Whoever claims first is served first. */
export class Budget<Area extends string> {
  readonly #given = new Map<Area, number>();
  #left: number;

  constructor(lines: number) {
    this.#left = lines;
  }

  of(part: Area): number {
    return this.#given.get(part) ?? 0;
  }

  /** Serves a table of priorities from the top. */
  serve(priorities: Record<string, Claim<Area>[]>): this {
    for (const claims of Object.values(priorities)) {
      for (const claim of claims) {
        if (Array.isArray(claim)) this.#grant(...claim);
        else if ("evenly" in claim) this.#share(claim.evenly);
        else if (claim.whole[1] - this.of(claim.whole[0]) <= this.#left) this.#grant(...claim.whole);
      }
    }
    return this;
  }

  #grant(part: Area, total: number): void {
    const extra = Math.min(total - this.of(part), this.#left);
    if (extra <= 0) return;
    this.#given.set(part, this.of(part) + extra);
    this.#left -= extra;
  }

  #share(totals: [Area, number][]): void {
    while (this.#left > 0) {
      const [neediest] = totals
        .filter(([part, total]) => this.of(part) < total)
        .sort(([a], [b]) => this.of(a) - this.of(b));
      if (!neediest) return;
      this.#grant(neediest[0], this.of(neediest[0]) + 1);
    }
  }
}
