// The calls that are blocked on requests.
import type { PendingReason } from "../core/result.ts";
import type { RequestState } from "../store/requests.ts";

/** How a wait ends: with the settled request, or with the reason why the call must return without it. */
export type WaitEnd = RequestState | PendingReason;
export type Waiter = (end: WaitEnd) => void;

export class Waiters {
  readonly #byRequest = new Map<string, Waiter[]>();

  add(id: string, waiter: Waiter): void {
    this.#byRequest.set(id, [...(this.#byRequest.get(id) ?? []), waiter]);
  }

  has(id: string): boolean {
    return this.#byRequest.has(id);
  }

  ids(): string[] {
    return [...this.#byRequest.keys()];
  }

  /** Removes a request's waiters, or `only` one of them, and returns those that were removed. */
  take(id: string, only?: Waiter): Waiter[] {
    const all = this.#byRequest.get(id) ?? [];
    const rest = all.filter((each) => only !== undefined && each !== only);
    if (rest.length > 0) this.#byRequest.set(id, rest);
    else this.#byRequest.delete(id);
    return all.filter((each) => !rest.includes(each));
  }
}
