// What a call of the tool does to a store, in any host.

import { pendingResult, resultOf } from "../core/result.ts";
import type { Settings } from "../core/settings.ts";
import { brief } from "../core/text.ts";
import type { Form, Outcome, Request, Result } from "../core/types.ts";
import type { Store } from "./store.ts";
import type { WaitEnd } from "./waiters.ts";

interface Wait {
  request: Request;
  end: Promise<WaitEnd>;
}

/** Whether a call waits, given the `wait` setting and what the model wants. */
export function waitsForAnswer(policy: Settings["wait"], wanted: boolean): boolean {
  return policy === "model" ? wanted : policy === "always";
}

/** Asks, or joins the same request, and waits. An abort ends this wait as "interrupted", and never the request. */
export function askAndWait(store: Store, form: Form, callId?: string, signal?: AbortSignal): Wait {
  const { promise, resolve } = Promise.withResolvers<WaitEnd>();
  const request = store.ask(form, { callId, onEnd: resolve });
  const detach = (): void => store.release("interrupted", request.id, resolve);
  if (signal?.aborted) detach();
  signal?.addEventListener("abort", detach);
  return { request, end: promise.finally(() => signal?.removeEventListener("abort", detach)) };
}

/** What the call returns when its wait has ended. */
export function resultOfWait(request: Request, end: WaitEnd): Result {
  return typeof end === "string"
    ? pendingResult(request, end)
    : resultOf(end.request, end.draft, end.outcome as Outcome);
}

/** Takes a request back. If there is none to take, a call that asks nothing else (`isAlone`) throws the cause. */
export function withdraw(store: Store, id: string, isAlone: boolean): Result {
  const item = store.get(id);
  if (item && !item.outcome && item.request.origin.kind === "tool")
    store.settle(id, { status: "withdrawn", via: "model" });
  else if (isAlone && item?.outcome?.status !== "withdrawn") {
    if (item?.outcome)
      throw new Error(`withdraw: "${id}" is already ${item.outcome.status}; its result comes as a message.`);
    const open = store.open().map(({ request }) => request.id);
    throw new Error(
      `withdraw: no open request has the id "${brief(id, 20)}". Open: ${brief(open.join(", "), 200) || "none"}.`,
    );
  }
  return { status: "withdrawn", id };
}
