// A call from its client's words to its client's result. Every host serves its calls through here.
import type { Call } from "../core/call/read.ts";
import { type PendingReason, pendingResult, withId } from "../core/result.ts";
import type { Settings } from "../core/settings.ts";
import type { Form, Request, Result } from "../core/types.ts";
import { type RequestState, resultFor } from "../store/requests.ts";
import type { Asker, WaitOptions } from "./asker.ts";
import type { WaitEnd } from "./waiters.ts";

/** What a call returns about one request. `answersOf` gives a settled item's answers by position. */
interface Returned {
  result: Result;
  item?: RequestState;
}

/** One client's call and result. */
export interface Dialect<Input, Output> {
  /** Throws, with a message for the model, if the call cannot be read. */
  read(input: Input): Call | Promise<Call>;
  /** The call's own request comes first. */
  render(returned: [Returned, ...Returned[]], input: Input): Output | Promise<Output>;
}

interface ServeOptions extends WaitOptions {
  callId?: string;
  /** What a `pending` result says, where the host's own reason holds for all. */
  pending?: PendingReason;
  /** Nothing else can carry late outcomes to this model, so they go with each result. */
  bringsLate?: boolean;
  /** Asks in place of the usual wait, as with nobody there. */
  instead?(form: Form): Promise<Result>;
  /** The call waits for this request now. */
  onWaiting?(request: Request): void;
}

interface Served<Output> {
  output: Output;
  /** Says whether the client took the output. If it did not, the outcomes in it are held again. */
  acknowledge(isTaken: boolean): void;
}

/** Whether a call waits, given the `wait` setting and what the model wants. */
export function waitsForAnswer(policy: Settings["wait"], wanted: boolean): boolean {
  return policy === "model" ? wanted : policy === "always";
}

function named({ item, result }: Returned): Returned {
  return { item, result: item ? withId(result, item.request.id) : result };
}

/** Takes an outcome that waits in the outbox. */
function handedOver({ outbox }: Asker, item: RequestState): Returned {
  outbox.take(item.request.id);
  return { item, result: outbox.lateResult(item) };
}

/** What a call returns when its wait for `request` has ended. */
export function returnedAfter(request: Request, end: WaitEnd, pending?: PendingReason): Returned {
  if (typeof end === "string") return { result: pendingResult(request, pending ?? end) };
  return { item: end, result: resultFor(end) };
}

async function ask(asker: Asker, form: Form, waits: boolean, options: ServeOptions): Promise<Returned> {
  if (options.instead) return { result: await options.instead(form) };
  if (waits) {
    const { request, end } = asker.askAndWait(form, options);
    if (asker.store.getOpen(request.id)) options.onWaiting?.(request);
    return returnedAfter(request, await end, options.pending);
  }
  const request = asker.ask(form, { callId: options.callId });
  const item = asker.store.get(request.id) as RequestState;
  return item.outcome ? handedOver(asker, item) : returnedAfter(request, "later", options.pending);
}

/** A call with no questions: it takes an undelivered outcome, or waits for one, or else repeats the last. */
async function fetch(asker: Asker, waits: boolean, options: ServeOptions): Promise<[Returned, ...Returned[]]> {
  const { store, outbox } = asker;
  const isFromCall = ({ request }: RequestState): boolean => request.origin.kind === "tool";
  asker.publisher?.takeReplies();
  const [owed, open] = [outbox.waiting().filter(isFromCall), store.open().filter(isFromCall)];
  if (asker.isShared && (owed.length + open.length > 1 || open.some(({ request }) => store.isAwaited(request.id))))
    throw new Error("Other chats may share this connection, so ask exactly the same again to wait for your answer.");
  if (owed[0]) return [named(handedOver(asker, owed[0]))];
  const [first, ...others] = open.map(({ request }) => request);
  if (!first) {
    const last = outbox.last();
    if (!last)
      throw new Error('questions: no question was given, and none is open. Send {"questions":[{"question":"…"}]}.');
    return [{ result: withId(outbox.lateResult(last), last.request.id) }];
  }
  if (options.instead) return [{ result: withId(await options.instead(first), first.id) }];
  if (waits) options.onWaiting?.(first);
  const ids = [first, ...others].map(({ id }) => id);
  const end = waits ? await asker.waitForAny(ids, options) : "later";
  const after = (request: Request): Returned => named(returnedAfter(request, end, options.pending));
  return [after(first), ...(typeof end === "string" ? others.map(after) : [])];
}

async function returnedFor(asker: Asker, call: Call, options: ServeOptions): Promise<[Returned, ...Returned[]]> {
  const { form, wait, withdraw: id } = call;
  if (id === undefined) return form ? [await ask(asker, form, wait, options)] : fetch(asker, wait, options);
  const refusal = asker.withdraw(id);
  const asked = form && (await ask(asker, form, wait, options));
  // An answer that came first goes to the model in place of the withdrawal.
  const answered = asker.outbox.waiting().find(({ request }) => request.id === id);
  if (asked) return answered && options.bringsLate ? [asked, named(handedOver(asker, answered))] : [asked];
  if (answered) return [named(handedOver(asker, answered))];
  if (refusal) throw new Error(refusal);
  return [{ result: { status: "withdrawn", id } }];
}

/** Serves one call. Rejects, with a message for the model, if it is refused; then no outcome has been taken. */
export async function serve<Input, Output>(
  asker: Asker,
  dialect: Dialect<Input, Output>,
  input: Input,
  options: ServeOptions = {},
): Promise<Served<Output>> {
  const { outbox } = asker;
  const returned = await returnedFor(asker, await dialect.read(input), options);
  if (options.bringsLate && !asker.isShared)
    returned.push(...outbox.waiting().map((item) => named(handedOver(asker, item))));
  const acknowledge = (isTaken: boolean): void => {
    for (const id of returned.flatMap(({ item }) => item?.request.id ?? [])) {
      if (isTaken) outbox.confirm(id);
      else outbox.giveBack(id);
    }
  };
  try {
    return { output: await dialect.render(returned, input), acknowledge };
  } catch (error) {
    acknowledge(false);
    throw error;
  }
}
