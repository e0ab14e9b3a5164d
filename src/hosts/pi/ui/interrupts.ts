// Notices when the person stops a run.
import { setTimeout as pause } from "node:timers/promises";
import type { ExtensionAPI } from "@earendil-works/pi-coding-agent";

/** A host's Stop reaches Pi as two messages, the abort and the dialog's cancel, in either order and this far apart at most. */
const APART_MS = 500;

export class Interrupts {
  #run?: AbortSignal;
  #stoppedAt = 0;

  constructor(pi: ExtensionAPI) {
    pi.on("agent_start", (_event, { signal }) => {
      this.#run = signal;
      signal?.addEventListener("abort", () => {
        this.#stoppedAt = Date.now();
      });
    });
    pi.on("agent_end", () => {
      this.#run = undefined;
    });
  }

  /** Whether a run was stopped just before now, or is just after. */
  async isStopping(): Promise<boolean> {
    const since = Date.now() - APART_MS;
    if (this.#run) await pause(APART_MS, undefined, { signal: this.#run }).catch(() => {});
    return this.#stoppedAt >= since;
  }
}
