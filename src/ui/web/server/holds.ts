// Replies that are held until there is something new to say.
import type { ServerResponse } from "node:http";

/** Below what the page, and the usual proxies, wait for. */
const HOLD_MS = 20_000;
/** A browser opens six connections to a server, for all of its tabs. The rest stay free for saving and sending. */
const MAX_HELD = 3;

interface Hold {
  browser: string;
  isDue(): boolean;
  release(): void;
}

export class Holds {
  readonly #holds = new Set<Hold>();
  #isCheckDue = false;

  isCrowded(browser: string): boolean {
    return [...this.#holds].filter((hold) => hold.browser === browser).length >= MAX_HELD;
  }

  /** Resolves once `isDue` is true at a `check`, the time is up, or the page has hung up. */
  wait(browser: string, response: ServerResponse, isDue: () => boolean): Promise<void> {
    return new Promise((resolve) => {
      const release = (): void => {
        clearTimeout(timer);
        this.#holds.delete(hold);
        resolve();
      };
      const hold = { browser, isDue, release };
      const timer = setTimeout(release, HOLD_MS).unref();
      response.once("close", release);
      this.#holds.add(hold);
    });
  }

  /** Looks after the current task, so that one look covers all that the task changed. */
  readonly check = (): void => {
    if (this.#isCheckDue || this.#holds.size === 0) return;
    this.#isCheckDue = true;
    setImmediate(() => {
      this.#isCheckDue = false;
      for (const hold of this.#holds) if (hold.isDue()) hold.release();
    });
  };
}
