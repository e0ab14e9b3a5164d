// How far each outcome is on its way to the asker. Every surface's "sent" or "queued" is read from here.
import { resultOf } from "../core/result.ts";
import type { Outcome, Queued, Result } from "../core/types.ts";
import { isForModel } from "../store/audience.ts";
import type { RequestState } from "../store/requests.ts";
import type { Store } from "../store/store.ts";

/**
 * `owed`: the host carries it as soon as it can. `held`: it waits for somebody to do something, and can be changed
 * until then. `in flight`: a call or the host has it, and is not yet known to have passed it on.
 */
type Delivery = "owed" | "held" | "in flight" | "delivered";

/** The answer to /ask is a message of the person's own. It needs no other to go, and a host never drops it. */
export function isOwnMessage({ request }: RequestState): boolean {
  return request.origin.kind === "prose";
}

export class Outbox {
  readonly #store: Store;
  readonly #queued: Queued;
  readonly #inFlight = new Set<string>();
  #isPaused = true;
  #lastTaken = "";

  /** `until` is what makes a held outcome arrive. */
  constructor(store: Store, until: Queued["until"]) {
    this.#store = store;
    this.#queued = { until };
  }

  /** Undefined while the request is open, and for an outcome that the asker is not to hear. */
  stateOf(item: RequestState): Delivery | undefined {
    if (!isForModel(item)) return undefined;
    if (item.delivered) return "delivered";
    if (this.#inFlight.has(item.request.id)) return "in flight";
    return item.queued ? "held" : "owed";
  }

  /** The requests whose outcomes are in one of these states, oldest first. */
  list(...states: Delivery[]): RequestState[] {
    return this.#store.all().filter((item) => states.includes(this.stateOf(item) as Delivery));
  }

  /** What the asker lacks, and nothing is carrying to it. */
  waiting(): RequestState[] {
    return this.list("owed", "held");
  }

  /** The outcome that the asker was given last. */
  last(): RequestState | undefined {
    const given = this.list("in flight", "delivered");
    return given.find(({ request }) => request.id === this.#lastTaken) ?? given.at(-1);
  }

  /** The result of an outcome that has waited. The file that it was given for may have changed meanwhile. */
  lateResult({ request, draft, outcome }: RequestState): Result {
    const changed = this.#store.hasChangedFile(request) && { contextChanged: true as const };
    return resultOf(request, draft, { ...(outcome as Outcome), ...changed });
  }

  /** The host can carry new outcomes by itself. Until it says so, they are held. */
  resume(): void {
    this.#isPaused = false;
  }

  /** Holds what is owed, and each new outcome. */
  pause(): void {
    this.#isPaused = true;
    this.holdAll();
  }

  /** Takes in a new outcome that no call waits for. A dismissal alone gives a model nothing to go on with. */
  add(item: RequestState): void {
    this.#inFlight.delete(item.request.id);
    if (this.#isPaused || item.outcome?.status === "cancelled") this.#hold(item);
  }

  /** The journal was loaded. What it shows as undelivered is held. */
  reset(): void {
    this.#inFlight.clear();
    this.holdAll();
  }

  holdAll(): void {
    for (const item of this.list("owed")) this.#hold(item);
  }

  /** The caller passes the outcome on at once, and then calls `confirm` or `giveBack`. */
  take(id: string): void {
    this.#inFlight.add(id);
    this.#lastTaken = id;
    this.#store.setQueued(id, undefined);
  }

  /** The asker has the outcome. With `isRecorded`, the journal already shows that. */
  confirm(id: string, isRecorded = false): void {
    if (this.#inFlight.delete(id) && this.#store.get(id)?.outcome)
      this.#store.apply({ op: "delivered", id }, isRecorded);
  }

  /** The outcome did not arrive. It is held, so that a delivery that fails is not tried without end. */
  giveBack(id: string): void {
    const item = this.#store.get(id);
    if (this.#inFlight.delete(id) && item) this.#hold(item);
  }

  #hold(item: RequestState): void {
    if (this.stateOf(item) === "owed" && !isOwnMessage(item)) this.#store.setQueued(item.request.id, this.#queued);
  }
}
