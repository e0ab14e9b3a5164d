// One derived state, "the agent cannot go on without the person", and every signal that follows it.
import { headline } from "../../../core/background.ts";
import { brief } from "../../../core/text.ts";
import type { Item, Requests } from "../../../store/requests.ts";

/** Turns a signal on, and returns the way to turn it off. */
export type Signal = (label: string, requestId: string) => (() => void) | undefined;

/** The request that holds the agent up: one that a call waits for or, once the agent is idle, any that it asked. */
export function stuckOn(store: Requests, isRunning: boolean): Item | undefined {
  return store
    .open()
    .find(({ request }) => store.isAwaited(request.id) || (!isRunning && request.origin.kind === "tool"));
}

export class Attention {
  readonly #signals: Signal[];
  #offs?: ReturnType<Signal>[];

  constructor(signals: Signal[]) {
    this.#signals = signals;
  }

  /** Only an edge signals, so every "on" has exactly one "off". */
  update(stuck: Item | undefined): void {
    const offs = this.#offs;
    if (stuck && !offs) {
      const label = brief(headline(stuck.request), 100);
      this.#offs = this.#signals.map((signal) => signal(label, stuck.request.id));
    } else if (!stuck && offs) {
      this.#offs = undefined;
      for (const off of offs) off?.();
    }
  }
}
