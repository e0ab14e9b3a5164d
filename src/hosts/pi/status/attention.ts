import type { EventBus } from "@earendil-works/pi-coding-agent";
import { shortHeadline } from "../../../core/background.ts";
import type { RequestState, Requests } from "../../../store/requests.ts";

/** Turns a signal on, and returns the way to turn it off. */
export type Signal = (label: string) => (() => void) | undefined;

export function herdrSignal(events: EventBus): Signal {
  return (label) => {
    events.emit("herdr:blocked", { active: true, label });
    return () => events.emit("herdr:blocked", { active: false });
  };
}

/** The requests that hold an agent up: those that a call waits for and, once the agent is idle, all that it asked. */
export function holdingUp(open: RequestState[], requests: Requests, isRunning: boolean): RequestState[] {
  return open.filter(({ request }) => requests.isAwaited(request.id) || (!isRunning && request.origin.kind === "tool"));
}

export class Attention {
  readonly #signals: Signal[];
  readonly #ring?: (label: string) => void;
  readonly #rung = new Set<string>();
  #offs?: ReturnType<Signal>[];

  constructor(signals: Signal[], ring?: (label: string) => void) {
    this.#signals = signals;
    this.#ring = ring;
  }

  /**
   * Signals follow the edges of the state, so every "on" has exactly one "off". The bell follows the requests: it rings
   * once for each, or once for several that come together.
   */
  update(waiting: RequestState[]): void {
    const [first] = waiting;
    const offs = this.#offs;
    if (first && !offs) this.#offs = this.#signals.map((signal) => signal(shortHeadline(first.request)));
    else if (!first && offs) {
      this.#offs = undefined;
      for (const off of offs) off?.();
    }
    const fresh = waiting.find(({ request }) => !this.#rung.has(request.id));
    for (const { request } of waiting) this.#rung.add(request.id);
    if (fresh) this.#ring?.(shortHeadline(fresh.request));
  }
}
