// One session's asking, in any host: which request a call is, how it is published, and how its wait ends.

import { emptyDraft } from "../core/draft.ts";
import { isEqual } from "../core/json.ts";
import type { PendingReason } from "../core/result.ts";
import { brief } from "../core/text.ts";
import type { Draft, Form, Origin, Outcome, Queued, Request } from "../core/types.ts";
import { Publisher, type PublisherOptions } from "../inbox/publisher.ts";
import type { RequestState } from "../store/requests.ts";
import { Store, type StoreOptions } from "../store/store.ts";
import { type Start, startAfterAskBack, startFromReplaced, startFromUndelivered } from "./carry.ts";
import { hasSameQuestions, includesForm, isSameForm } from "./identity.ts";
import { Keeper, type Keeping } from "./keeper.ts";
import { Outbox } from "./outbox.ts";
import { lastRoundOf } from "./rounds.ts";
import { type WaitEnd, type Waiter, Waiters } from "./waiters.ts";

export interface AskerOptions extends Omit<StoreOptions, "asker"> {
  /** Says where the decisions are recorded, once the session has started. */
  keeping(): Keeping | undefined;
  /** What makes an outcome arrive that no call waits for. */
  until?: Queued["until"];
  /** The client names no session, so calls may come from several chats. */
  isShared?: boolean;
  /** Whether the person has sent a message since the request ended, where the host can tell. */
  isBeforeMessage?(id: string): boolean;
}

interface AskOptions {
  origin?: Origin;
  callId?: string;
  /** What a new request starts from. */
  draft?: Draft;
  /** Waits for the request, from before any listener hears of it, since a listener may answer at once. */
  onEnd?: Waiter;
}

export interface WaitOptions {
  /** Ends the wait as "interrupted". The request stays open. */
  signal?: AbortSignal;
  /** Does the same after this long. */
  limitMs?: number;
}

const TOOL: Origin = { kind: "tool" };
const BY_MODEL: Outcome = { status: "withdrawn", via: "model" };

export class Asker {
  readonly store: Store;
  readonly outbox: Outbox;
  readonly keeper: Keeper;
  readonly #options: AskerOptions;
  readonly #waiters = new Waiters();
  /** Requests that the person answered with a message. The model may ask them again with more to read. */
  readonly #overtaken = new Set<string>();
  #publisher?: Publisher;

  constructor(options: AskerOptions) {
    this.#options = options;
    this.store = new Store({
      ...options,
      asker: { isAwaited: (id) => this.#waiters.has(id), onOutcome: (item) => this.#onOutcome(item) },
    });
    this.outbox = new Outbox(this.store, options.until);
    this.keeper = new Keeper(this.store, options.keeping, options.warn);
  }

  get isShared(): boolean {
    return this.#options.isShared ?? false;
  }

  /** Undefined unless the session is in the inbox. */
  get publisher(): Publisher | undefined {
    return this.#publisher;
  }

  /** Puts the session in the inbox, unless it is there, and takes the replies that were queued for it. */
  publish(options: Omit<PublisherOptions, "store">): Publisher {
    if (this.#publisher) return this.#publisher;
    this.#publisher = new Publisher({ ...options, store: this.store });
    this.#publisher.start();
    return this.#publisher;
  }

  /** Leaves the inbox, as `Publisher.close` says. */
  async unpublish(options?: { moved: boolean }): Promise<void> {
    const publisher = this.#publisher;
    this.#publisher = undefined;
    await publisher?.close(options);
  }

  /** Ends all waits, and loads the journal. `adjust` may add entries before any listener hears of it. */
  load(adjust?: () => void): ReturnType<Store["load"]> {
    this.release("interrupted");
    return this.store.load(() => {
      adjust?.();
      this.outbox.reset();
    });
  }

  /** Ends all waits, and saves one last time. */
  close(): void {
    this.release("interrupted");
    this.store.close();
  }

  /** Joins this session's open or undelivered request that reads exactly the same, or else opens one. */
  ask(form: Form, { origin = TOOL, callId, draft, onEnd }: AskOptions = {}): Request {
    const { store } = this;
    this.#publisher?.takeReplies();
    // A stop of another kind is decided anew each time, however like an earlier one it reads.
    const isCall = origin.kind === "tool" && !form.kind;
    const same = form.kind ? undefined : this.#findSame(form, origin);
    if (same) {
      const { id } = same.request;
      if (callId) store.apply({ op: "joined", id, callId });
      if (onEnd) this.#attach(id, onEnd);
      return same.request;
    }
    const replaced = isCall ? this.#findReplaced(form, onEnd !== undefined) : undefined;
    const start = draft ? { draft } : isCall ? this.#startOf(form, replaced) : {};
    const lastRound = isCall ? lastRoundOf(form, store.all(), this.#overtaken) : undefined;
    const id = store.newId();
    if (onEnd) this.#waiters.add(id, onEnd);
    const replaces = replaced && { id: replaced.request.id, outcome: BY_MODEL };
    return store.add(
      { ...this.keeper.withEarlier(form, origin), before: start.before, lastRound },
      { id, origin, callId, draft: start.draft, replaces },
    );
  }

  /** Asks, and waits. An outcome that `end` gives is in flight: see `Outbox.take`. */
  askAndWait(form: Form, options: AskOptions & WaitOptions = {}): { request: Request; end: Promise<WaitEnd> } {
    let request: Request | undefined;
    const end = this.#wait(options, (onEnd) => {
      request = this.ask(form, { ...options, onEnd });
      return [request.id];
    });
    return { request: request as Request, end };
  }

  /** Waits until the first of these open requests ends. */
  waitForAny(ids: string[], options: WaitOptions): Promise<WaitEnd> {
    return this.#wait(options, (onEnd) => {
      for (const id of ids) this.#attach(id, onEnd);
      return ids;
    });
  }

  /** Lets calls return: all, those that wait for one request, or one of those. The requests stay open. */
  release(reason: PendingReason, only?: string, waiter?: Waiter): void {
    for (const id of only === undefined ? this.#waiters.ids() : [only]) {
      const released = this.#waiters.take(id, waiter);
      if (released.length === 0) continue;
      if (reason === "overtaken") this.#overtaken.add(id);
      for (const each of released) each(reason);
      this.store.announceWaiting(id);
    }
  }

  /** Takes a request back for the model. Returns why it cannot. */
  withdraw(id: string): string | undefined {
    const { store } = this;
    const item = store.get(id);
    if (item?.outcome?.status === "withdrawn") return undefined;
    if (item?.outcome) return `withdraw: "${id}" is already ${item.outcome.status}.`;
    if (item?.request.origin.kind === "tool") return void store.settle(id, BY_MODEL);
    const open = store.open().map(({ request }) => request.id);
    return `withdraw: no open request has the id "${brief(id, 20)}". Open: ${brief(open.join(", "), 200) || "none"}.`;
  }

  /**
   * The client's own dialog ended the request, and its model has the result. `draft` is what the person answered
   * there, where the client tells that.
   */
  endInClient(id: string, status: Outcome["status"], draft?: Draft): void {
    const request = this.store.getOpen(id)?.request;
    if (!request) return;
    // What was entered in the inbox is not what the client sent. If that sent nothing, it is offered at the next asking.
    const isUnknown = !draft && (status === "answered" || status === "skipped");
    this.store.settle(id, {
      status: isUnknown ? "handed" : status,
      via: "client",
      replacement: status === "withdrawn" ? undefined : (draft ?? emptyDraft(request)),
    });
    this.outbox.take(id);
    this.outbox.confirm(id);
  }

  #findSame(form: Form, origin: Origin): RequestState | undefined {
    const undelivered = origin.kind === "tool" ? this.outbox.waiting() : [];
    return [...undelivered, ...this.store.open()].find(
      ({ request }) =>
        // Where chats share a session, two calls that wait at once are two requests.
        !(this.isShared && this.#waiters.has(request.id)) &&
        isEqual(request.origin, origin) &&
        isSameForm(form, request),
    );
  }

  /** The open request that a new one ends: one that a message overtook, or one that a waiting call asks among others. */
  #findReplaced(form: Form, waits: boolean): RequestState | undefined {
    if (this.isShared) return undefined;
    return this.store
      .open()
      .find(
        ({ request }) =>
          request.origin.kind === "tool" &&
          !this.#waiters.has(request.id) &&
          ((this.#overtaken.has(request.id) && hasSameQuestions(form, request)) ||
            (waits && includesForm(form, request))),
      );
  }

  #startOf(form: Form, replaced: RequestState | undefined): Start {
    if (replaced) return startFromReplaced(form, replaced);
    const undelivered = this.#publisher?.queuedElsewhere().findLast(({ request }) => isSameForm(form, request));
    if (undelivered) return startFromUndelivered(form, undelivered.draft);
    return startAfterAskBack(form, this.store.all(), (id) => this.#options.isBeforeMessage?.(id) ?? false);
  }

  /** `attach` has the waiter wait for some requests, and returns their ids. The first end detaches it from all. */
  #wait({ signal, limitMs }: WaitOptions, attach: (onEnd: Waiter) => string[]): Promise<WaitEnd> {
    const { promise, resolve } = Promise.withResolvers<WaitEnd>();
    let ids: string[] = [];
    const detach = (): void => {
      for (const id of ids) this.release("interrupted", id, onEnd);
    };
    const onEnd = (end: WaitEnd): void => {
      resolve(end);
      detach();
    };
    ids = attach(onEnd);
    if (signal?.aborted) detach();
    signal?.addEventListener("abort", detach);
    const timer = limitMs === undefined ? undefined : setTimeout(detach, limitMs);
    return promise.finally(() => {
      clearTimeout(timer);
      signal?.removeEventListener("abort", detach);
    });
  }

  #attach(id: string, waiter: Waiter): void {
    this.#waiters.add(id, waiter);
    const item = this.store.get(id) as RequestState;
    // An answer that crossed this call on its way to the model answers the call.
    if (item.outcome) this.#onOutcome(item);
    else this.store.announceWaiting(id);
  }

  #onOutcome(item: RequestState): void {
    const { id } = item.request;
    const waiters = this.#waiters.take(id);
    this.#overtaken.delete(id);
    if (waiters.length > 0) this.outbox.take(id);
    else this.outbox.add(item);
    for (const waiter of waiters) waiter(this.store.get(id) as RequestState);
  }
}
