// The inbox's requests, as the list shows them.
import { Listeners } from "../../../../core/listeners.ts";
import type { Entry, Listing, Paired } from "../../protocol.ts";
import { post } from "./api.ts";
import type { SharedLook } from "./look.ts";
import { Poller } from "./poller.ts";
import { deviceToken } from "./send.ts";

/** Rejects with a message for the person. */
export async function pair(code: string): Promise<void> {
  deviceToken.set((await post<Paired>("pair", { code })).token);
}

export class LiveListing extends Listeners {
  /** Undefined until the first reply. */
  entries?: Entry[];
  readonly #poller: Poller<Listing>;

  constructor(look: SharedLook) {
    super();
    this.#poller = new Poller<Listing>("list", look, {
      isUnsaved: () => false,
      message: () => ({}),
      receive: ({ entries }) => {
        this.entries = entries;
      },
      changed: () => this.emit(),
    });
  }

  /** Why the last attempt to hear from the server failed. */
  get failure(): Error | undefined {
    return this.#poller.failure;
  }

  start(): void {
    this.#poller.start();
  }

  stop(): void {
    this.#poller.stop();
  }
}
