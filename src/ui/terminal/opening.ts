// Which keys count in a panel that is just opening.
import { GUARD_MS } from "../../core/limits.ts";

/** Longer than the pause between a held key's repeats. */
const REPEAT_MS = 100;

/**
 * Nothing can be sent from a panel that has not been seen. One that opened by itself, under fingers that were going for
 * something else, takes no key at all until then, and for a moment longer none that would end the request.
 */
export class Opening {
  readonly #isByPerson: boolean;
  #isDrawn = false;
  #guardedUntil = Infinity;

  constructor(isByPerson: boolean) {
    this.#isByPerson = isByPerson;
  }

  onFrame(): void {
    if (this.#isDrawn) return;
    this.#isDrawn = true;
    // The frame is written by the end of this task. Keys from before it are read next, before a timer's immediate runs.
    let shownAt = Date.now();
    queueMicrotask(() => {
      shownAt = Date.now();
    });
    setTimeout(setImmediate, 0, () => {
      this.#guardedUntil = this.#isByPerson ? 0 : shownAt + GUARD_MS;
    });
  }

  admits(endsRequest: boolean): boolean {
    if (!endsRequest) return this.#isByPerson || this.#guardedUntil !== Infinity;
    if (Date.now() >= this.#guardedUntil) return true;
    this.#guardedUntil = Math.max(this.#guardedUntil, Date.now() + REPEAT_MS);
    return false;
  }
}
