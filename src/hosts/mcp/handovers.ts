// Whether the client took a call's result. MCP acknowledges none, and a cancellation can cross one.
import { setImmediate } from "node:timers/promises";
import type { RequestId } from "@modelcontextprotocol/server";
import type { Caller } from "./caller.ts";

/** Follows one call until it is known whether the client took its result. */
export interface Handover extends Pick<Caller, "signal" | "onTaken"> {
  /**
   * The result goes to the client now. `confirm` resolves when the client is seen to have read it. If the client closes
   * first, `wasReading` says whether it still read our messages when the result went.
   */
  send(confirm: () => Promise<unknown>, wasReading: () => boolean): void;
  /** No result goes to the client. Aborts the signal, and tells the listeners once `work` has added the last one. */
  drop(work: Promise<unknown>): Promise<void>;
}

export class Handovers {
  /** The client cancels each call once it has used the result, so a cancellation after a result says nothing. */
  cancelsEveryCall = false;
  readonly #cancels = new Map<RequestId, AbortController>();
  /** Each result that was written and not yet confirmed: the way to conclude it, and its `wasReading`. */
  readonly #unconfirmed = new Map<() => void, () => boolean>();

  /** `given` is the SDK's signal for the call, which is deaf from the moment of the result. */
  follow(id: RequestId, given: AbortSignal): Handover {
    const cancel = new AbortController();
    const signal = AbortSignal.any([given, cancel.signal]);
    const listeners: ((isTaken: boolean) => void)[] = [];
    this.#cancels.set(id, cancel);
    const conclude = (): void => {
      this.#unconfirmed.delete(conclude);
      if (this.#cancels.get(id) === cancel) this.#cancels.delete(id);
      for (const listener of listeners.splice(0)) listener(!signal.aborted);
    };
    return {
      signal,
      onTaken: (listener) => void listeners.push(listener),
      send: (confirm, wasReading) => {
        if (signal.aborted || listeners.length === 0) return conclude();
        if (this.cancelsEveryCall) this.#cancels.delete(id);
        signal.addEventListener("abort", conclude);
        // The SDK has written the result by the next turn of the event loop.
        void setImmediate()
          .then(() => {
            if (!signal.aborted) this.#unconfirmed.set(conclude, wasReading);
            return confirm();
          })
          // It fails only when the connection ends, and then `close` decides.
          .then(conclude, () => {});
      },
      async drop(work) {
        cancel.abort();
        await work.finally(conclude);
      },
    };
  }

  cancel(id: RequestId | undefined): void {
    if (id !== undefined) this.#cancels.get(id)?.abort();
  }

  /** The connection has ended. A client that ended it in order, unlike one that died, has what it was sent. */
  async close(isOrderly: () => Promise<boolean>): Promise<void> {
    const read = [...this.#unconfirmed].filter(([, wasReading]) => wasReading());
    if (read.length > 0 && (await isOrderly())) for (const [conclude] of read) conclude();
    for (const cancel of this.#cancels.values()) cancel.abort();
  }

  /** Counts the written results as taken, without waiting for their confirmation. */
  confirmAll(): void {
    for (const conclude of this.#unconfirmed.keys()) conclude();
  }
}
