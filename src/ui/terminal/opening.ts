// Which keys count in a panel: none from before it was seen, and no repeat of a held Enter.
import { GUARD_MS } from "../../core/limits.ts";

/** Longer than the pause between a held key's repeats. */
const REPEAT_MS = 100;
/** No keyboard repeats this fast, so keys this close were sent together. */
const BURST_MS = 10;
/** Longer than a held key waits for its first repeat. */
export const FIRST_REPEAT_MS = 1000;

export interface OpenedBy {
  isByPerson: boolean;
  /** The last key was Enter, and it may still be down. */
  isAfterEnter?: boolean;
}

/**
 * Nothing can be sent from a panel that has not been seen. One that opened by itself, under fingers that were going for
 * something else, takes no key at all until then, and for a moment longer none that would end the request.
 */
export class Opening {
  readonly #isByPerson: boolean;
  #isDrawn = false;
  #guardedUntil = Infinity;
  /** Until then, an Enter may be the first repeat of the last one, which may have come before the panel. */
  #heldUntil: number;
  #waiting?: { at: number; timer: NodeJS.Timeout; act(): void };

  constructor({ isByPerson, isAfterEnter }: OpenedBy) {
    this.#isByPerson = isByPerson;
    this.#heldUntil = isAfterEnter ? Date.now() + FIRST_REPEAT_MS : 0;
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

  /**
   * Calls `act` if the key counts. A terminal reports a held key's first repeat like a new press, so a key that may be
   * one waits a moment, and is dropped if more repeats follow.
   */
  pass(endsRequest: boolean, act: () => void): void {
    const [now, waiting] = [Date.now(), this.#waiting];
    clearTimeout(waiting?.timer);
    if (waiting && endsRequest && now - waiting.at >= BURST_MS) {
      this.#waiting = undefined;
      this.#guardedUntil = now + REPEAT_MS;
    }
    this.#release();
    const mayBeHeld = endsRequest && !waiting && now < this.#heldUntil;
    this.#heldUntil = endsRequest ? now + FIRST_REPEAT_MS : 0;
    if (!this.admits(endsRequest)) return;
    if (mayBeHeld) this.#waiting = { at: now, act, timer: setTimeout(() => this.#release(), REPEAT_MS) };
    else act();
  }

  admits(endsRequest: boolean): boolean {
    if (!endsRequest) return this.#isByPerson || this.#guardedUntil !== Infinity;
    if (Date.now() >= this.#guardedUntil) return true;
    this.#guardedUntil = Math.max(this.#guardedUntil, Date.now() + REPEAT_MS);
    return false;
  }

  #release(): void {
    const waiting = this.#waiting;
    this.#waiting = undefined;
    waiting?.act();
  }
}
