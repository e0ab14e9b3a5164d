// The inbox's requests, as the list shows them.
import { Listeners } from "../../../../core/listeners.ts";
import type { ListEntry, Listing, Paired } from "../../protocol.ts";
import { post } from "./api.ts";
import { Poller } from "./poller.ts";
import { deviceToken } from "./send.ts";
import type { SharedSettings } from "./settings.ts";

/** Rejects with a message for the person. */
export async function pair(code: string): Promise<void> {
  deviceToken.set((await post<Paired>("pair", { code })).token);
}

export class LiveListing extends Listeners {
  /** Undefined until the first reply. */
  entries?: ListEntry[];
  readonly #poller: Poller<Listing>;

  constructor(settings: SharedSettings) {
    super();
    this.#poller = new Poller<Listing>("list", settings, {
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
