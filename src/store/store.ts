// The requests of one asker. Surfaces are views of it; blocking is only a waiter attached to a request.
import { judge } from "../core/answers.ts";
import { hasEntries } from "../core/draft.ts";
import type { PendingReason } from "../core/result.ts";
import { errorText } from "../core/text.ts";
import type { Draft, Form, Origin, Outcome, Request, Submitted } from "../core/types.ts";
import { isForModel } from "./audience.ts";
import { carryOver, hasSameQuestions, includes, repeats } from "./carry.ts";
import { type Entry, idOf } from "./journal.ts";
import { Recorder, type RecorderHost } from "./recorder.ts";
import { applyEntry, type Replay, replay } from "./replay.ts";
import type { Change, Item, Requests, Submission } from "./requests.ts";

export interface StoreHost extends RecorderHost {
  newId(): string;
  now(): Date;
}

const SYSTEM: Omit<StoreHost, "journal" | "warn"> = {
  // Short enough to cost few tokens. It starts with a letter, so that no editor takes it for a number.
  newId: () => Math.floor((10 + 26 * Math.random()) * 36 ** 5).toString(36),
  now: () => new Date(),
  after(ms, task) {
    const timer = setTimeout(task, ms).unref();
    return () => clearTimeout(timer);
  },
};

/** How a wait ends: with the settled request, or with the reason why the call must return without it. */
export type WaitEnd = Item | PendingReason;
type Waiter = (end: WaitEnd) => void;

export class Store implements Requests {
  readonly #host: StoreHost;
  readonly #recorder: Recorder;
  #items = new Map<string, Item>();
  /** The latest state of requests on branches that were left. */
  readonly #left = new Map<string, Item>();
  readonly #waiters = new Map<string, Set<Waiter>>();
  /** Outcomes given to a call or to the host, whose delivery the journal does not show yet. */
  readonly #inFlight = new Set<string>();
  /** Requests that the person answered with a message. The model may ask them again with more to read. */
  readonly #overtaken = new Set<string>();
  readonly #listeners = new Set<(change: Change) => void>();

  constructor(host: Pick<StoreHost, "journal" | "warn"> & Partial<StoreHost>) {
    this.#host = { ...SYSTEM, ...host };
    this.#recorder = new Recorder(this.#host);
  }

  get(id: string): Item | undefined {
    return this.#items.get(id);
  }

  getOpen(id: string): Item | undefined {
    const item = this.#items.get(id);
    return item?.outcome ? undefined : item;
  }

  /** The request that a tool call asked or joined. */
  ofCall(callId: string): Item | undefined {
    return this.all().findLast((item) => item.callIds.includes(callId));
  }

  /** Every request on the branch, oldest first. */
  all(): Item[] {
    return [...this.#items.values()];
  }

  open(): Item[] {
    const rank = (item: Item): number => (this.isAwaited(item.request.id) ? 0 : 1);
    return this.all()
      .filter((item) => !item.outcome)
      .sort((a, b) => rank(a) - rank(b));
  }

  isAwaited(id: string): boolean {
    return this.#waiters.has(id);
  }

  /** Whether the journal has the request's outcome, so that other copies of the answer may go. */
  hasRecorded(id: string): boolean {
    return this.get(id)?.outcome !== undefined && !this.#recorder.isBehind(id);
  }

  subscribe(listener: (change: Change) => void): () => void {
    this.#listeners.add(listener);
    return () => this.#listeners.delete(listener);
  }

  /**
   * Opens a request, or joins the open one that asks the same. `onEnd` attaches a waiter before any listener
   * hears of the request, since a listener may answer it at once.
   */
  ask(
    form: Form,
    options: { id?: string; origin?: Origin; callId?: string; draft?: Draft; onEnd?: Waiter } = {},
  ): Request {
    const { origin = { kind: "tool" }, callId, onEnd } = options;
    const twin = options.id === undefined ? this.#twin(form, origin) : undefined;
    const request = twin?.request ?? this.#request(form, origin, options.id);
    const { id } = request;
    if (!twin) {
      const earlier = origin.kind === "tool" ? this.#predecessor(form, onEnd !== undefined) : undefined;
      if (earlier) this.settle(earlier.request.id, { status: "withdrawn", via: "model" });
      this.#write({ op: "asked", request, callId });
      const draft = options.draft ?? (earlier && carryOver(earlier, form));
      if (draft) this.#write({ op: "draft", id, draft });
    } else if (callId) this.#write({ op: "joined", id, callId });
    if (onEnd) this.#waiters.set(id, new Set(this.#waiters.get(id)).add(onEnd));
    // An answer that crossed this call on its way to the model answers the call.
    if (twin?.outcome) this.#wake(id);
    else this.#emit({ type: twin ? "waiting" : "asked", id });
    return request;
  }

  /** Records a request that ends as it begins, so no surface shows it. */
  record(form: Form, outcome: Outcome, callId?: string): Item {
    const request = this.#request(form, { kind: "tool" });
    this.#write({ op: "asked", request, callId });
    this.settle(request.id, outcome);
    return this.#items.get(request.id) as Item;
  }

  /** Opens the request of a call that is on the branch without one: as it was on the branch that was left, if it was. */
  reopenCall(callId: string, form: Form): Request {
    // Some providers reuse call ids, so the questions must match too.
    const asked = new Set(form.questions.map(({ question }) => question));
    const left = [...this.#left.values()].findLast(
      ({ callIds, request }) =>
        callIds.includes(callId) &&
        !this.get(request.id) &&
        request.questions.every((each) => asked.has(each.question)),
    );
    if (!left) return this.ask(form, { callId });
    const { request } = left;
    this.#write({ op: "asked", request, callId });
    this.#write({ op: "draft", id: request.id, draft: keptDraft(left) });
    this.#emit({ type: "asked", id: request.id });
    return request;
  }

  edit(id: string, draft: Draft): void {
    const item = this.getOpen(id);
    if (!item) return;
    this.#items.set(id, { ...item, draft });
    this.#recorder.writeDraft(id, draft);
    this.#emit({ type: "edited", id });
  }

  /** Writes what is unsaved to the journal. */
  save(): void {
    this.#recorder.flush();
  }

  /** Saves one last time, and ends all waits. */
  close(): void {
    this.save();
    this.release("interrupted");
    this.#recorder.clear();
  }

  /** For a person who is there. If the journal fails, a call that waits still gets the answer. */
  async submit(id: string, submission: Submission): Promise<Submitted> {
    return this.#take(id, submission, (entry) => {
      try {
        if (this.isAwaited(id)) this.#recorder.write(entry);
        else this.#recorder.writeNow(entry);
        return undefined;
      } catch (error) {
        return `Not sent, because it cannot be saved: ${errorText(error)}. It is kept here, so try again.`;
      }
    });
  }

  /** For an answer whose other copy goes once it is `sent`. Throws, and changes nothing, if the journal fails. */
  accept(id: string, submission: Submission): Submitted {
    return this.#take(id, submission, (entry) => void this.#recorder.writeNow(entry));
  }

  /** Ends an open request without judging it. */
  settle(id: string, outcome: Outcome): void {
    const item = this.getOpen(id);
    if (!item) return;
    this.#write({ op: "settled", id, ...outcome, draft: item.draft });
    this.#announceOutcome(id);
  }

  markReviewed(id: string): void {
    this.#write({ op: "reviewed", id });
    this.#emit({ type: "reviewed", id });
  }

  /** Lets calls return: all, those that wait for one request, or one of those. The requests stay open. */
  release(reason: PendingReason, only?: string, waiter?: Waiter): void {
    for (const [id, waiters] of [...this.#waiters]) {
      if (only !== undefined && id !== only) continue;
      const released = [...waiters].filter((each) => (waiter ?? each) === each && waiters.delete(each));
      if (released.length === 0) continue;
      if (waiters.size === 0) this.#waiters.delete(id);
      if (reason === "overtaken") this.#overtaken.add(id);
      for (const each of released) each(reason);
      this.#emit({ type: "waiting", id });
    }
  }

  /** Outcomes that the model is owed and that nothing is carrying to it. */
  outbox(): Item[] {
    return this.all().filter((item) => !item.delivered && !this.#inFlight.has(item.request.id) && isForModel(item));
  }

  markInFlight(id: string): void {
    this.#inFlight.add(id);
  }

  markOwed(id: string): void {
    this.#inFlight.delete(id);
  }

  /** For a host whose journal has no other proof that the asker got the outcome. */
  markDelivered(id: string): void {
    this.#inFlight.delete(id);
    if (this.get(id)?.outcome) this.#write({ op: "delivered", id });
  }

  /** Checks outcomes in flight against the journal: each has arrived, or is owed again. */
  reconcile(): void {
    if (this.#inFlight.size === 0) return;
    this.save();
    const { items } = replay(this.#host.journal.read());
    for (const id of this.#inFlight) {
      const item = this.#items.get(id);
      if (item && items.get(id)?.delivered) this.#items.set(id, { ...item, delivered: true });
      // The answer to /ask is a user message, which a host keeps when it stops, so it is never sent twice.
      // Nor is an outcome that the journal lacks: its delivery cannot show there yet.
      else if (item?.request.origin.kind === "prose" || this.#recorder.isBehind(id)) continue;
      this.#inFlight.delete(id);
    }
  }

  /**
   * Loads the journal, which may now be another branch. Requests follow the branch, but what the person entered follows the request: drafts come along
   * from the branch that is left, or from `parent` after a fork.
   */
  restore(parent: readonly unknown[] = []): Replay {
    this.release("interrupted");
    for (const [id, item] of [...replay(parent).items, ...this.#items]) this.#left.set(id, item);
    this.#recorder.clear();
    this.#inFlight.clear();
    const replayed = replay(this.#host.journal.read());
    this.#items = replayed.items;
    for (const [id, item] of this.#items) {
      const left = this.#left.get(id);
      if (!left) continue;
      // The branch ends between an outcome and its delivery: the person went back to before the answer.
      if (!item.delivered && isForModel(item) && (left.delivered || !left.outcome)) this.#write({ op: "reopened", id });
      const draft = keptDraft(left);
      if (
        !this.get(id)?.outcome &&
        (hasEntries(draft) || !hasEntries(item.draft)) &&
        JSON.stringify(draft) !== JSON.stringify(item.draft)
      )
        this.#write({ op: "draft", id, draft });
    }
    this.#emit({ type: "restored" });
    return replayed;
  }

  #request(form: Form, origin: Origin, id = this.#host.newId()): Request {
    return { ...form, id, askedAt: this.#host.now().toISOString(), origin };
  }

  #twin(form: Form, origin: Origin): Item | undefined {
    const owed = origin.kind === "tool" ? this.outbox() : [];
    const kin = [...this.open(), ...owed].filter(
      (item) => JSON.stringify(item.request.origin) === JSON.stringify(origin),
    );
    return kin.find((item) => repeats(form, item.request));
  }

  /**
   * The request that a new call takes over from: one that a message overtook, one whose questions a waiting call asks
   * among others, or else one that was asked back.
   */
  #predecessor(form: Form, waits: boolean): Item | undefined {
    const replaced = this.open().find(
      ({ request }) =>
        request.origin.kind === "tool" &&
        !this.isAwaited(request.id) &&
        ((this.#overtaken.has(request.id) && hasSameQuestions(form, request)) || (waits && includes(form, request))),
    );
    if (replaced) return replaced;
    const last = this.all().findLast(
      ({ request, outcome }) => request.origin.kind === "tool" && outcome && outcome.via !== "subagent",
    );
    return last?.outcome?.status === "clarify" ? last : undefined;
  }

  /** Settles the request with a valid submission, unless `record` returns why the outcome is not recorded. */
  #take(id: string, { intent, via, replacement }: Submission, record: (entry: Entry) => string | undefined): Submitted {
    const item = this.getOpen(id);
    if (!item) return { state: "refused", message: "This question is no longer open." };
    const verdict = judge(item.request, replacement ?? item.draft, intent);
    if (!verdict.ok) return { state: "refused", message: verdict.message, q: verdict.q };
    const entry: Entry = { op: "settled", id, status: verdict.status, via, replacement, draft: item.draft };
    const settled = applyEntry(item, entry);
    const message = settled ? record(entry) : "This answer does not fit the question.";
    if (message) return { state: "refused", message };
    this.#items.set(id, settled as Item);
    this.#announceOutcome(id);
    return { state: "sent" };
  }

  #announceOutcome(id: string): void {
    this.#wake(id);
    this.#emit({ type: "settled", id });
  }

  #wake(id: string): void {
    const waiters = this.#waiters.get(id);
    if (!waiters) return;
    this.#waiters.delete(id);
    this.#inFlight.add(id);
    for (const waiter of waiters) waiter(this.#items.get(id) as Item);
  }

  #write(entry: Entry): void {
    const item = applyEntry(this.get(idOf(entry)), entry);
    if (!item) throw new Error(`This "${entry.op}" entry does not fit its request.`);
    this.#items.set(item.request.id, item);
    this.#recorder.write(entry);
  }

  #emit(change: Change): void {
    for (const listener of [...this.#listeners]) listener(change);
  }
}

/** What a reopened request starts from: the person's own draft, or else the answers that were sent. */
function keptDraft({ draft, outcome }: Item): Draft {
  return hasEntries(draft) ? draft : (outcome?.replacement ?? draft);
}
