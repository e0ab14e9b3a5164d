/** Listeners run at once, in order. One may subscribe or leave while it is being told. */
export class Listeners<Event = void> {
  readonly #all = new Set<(event: Event) => void>();

  /** Returns the way to stop. */
  subscribe(listener: (event: Event) => void): () => void {
    this.#all.add(listener);
    return () => this.#all.delete(listener);
  }

  emit(event: Event): void {
    for (const listener of [...this.#all]) listener(event);
  }
}
