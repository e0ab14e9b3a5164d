// Changes that the server does not have yet are kept in the browser, through a reload or a closed tab.
import type { Copy } from "./local-draft.ts";
import { stored, storedNames } from "./storage.ts";

const NAME = "unsaved ";
const LIFETIME_MS = 7 * 24 * 60 * 60 * 1000;

type Stashed = Copy & { at: number };

export class Stash {
  readonly #stored;
  /** Another tab may have stashed the same request, and only that tab knows when its changes are saved. */
  #isOurs = false;

  constructor(id: string | undefined) {
    this.#stored = stored<Stashed>(NAME + (id ?? location.pathname));
  }

  take(): Copy | undefined {
    for (const name of storedNames().filter((each) => each.startsWith(NAME))) {
      const entry = stored<Stashed>(name);
      if (Date.now() - (entry.get()?.at ?? 0) > LIFETIME_MS) entry.set(undefined);
    }
    const copy = this.#stored.get();
    this.#isOurs = copy !== undefined;
    return copy;
  }

  put(copy: Copy): void {
    const isUnsaved = copy.mine !== copy.base || copy.offered !== undefined;
    if (isUnsaved || this.#isOurs) this.#stored.set(isUnsaved ? { ...copy, at: Date.now() } : undefined);
    this.#isOurs = isUnsaved;
  }
}
