// The requests of one Pi session. Surfaces are views of it; blocking is only a waiter attached to a request.
import { judge } from "../core/answers.ts";
import { emptyDraft, hasEntries } from "../core/draft.ts";
import { diffDrafts } from "../core/patch.ts";
import type { PendingReason } from "../core/result.ts";
import type { Draft, Form, Origin, Outcome, Request, Submitted } from "../core/types.ts";
import { isForModel } from "./audience.ts";
import { carryOver, hasSameQuestions, includes, repeats } from "./carry.ts";
import { applyOp, type BranchEntry, FORMAT, type JournalOp, type Replay, replay } from "./journal.ts";
import type { Change, Item, Requests, Submission } from "./requests.ts";

export interface StoreHost {
  append(entry: JournalOp & { v: number }): void;
  newId(): string;
  now(): Date;
  /** Runs `task` later, and returns the way to call it off. */
  after(ms: number, task: () => void): () => void;
}

/** How a wait ends: with the settled request, or with the reason why the call must return without it. */
export type WaitEnd = Item | PendingReason;

/** A crash costs at most this much typing. */
const SAVE_DELAY_MS = 1000;
/** Edits far apart in one text would be saved with all that lies between them, so they are saved apart. */
const LARGE_PATCH = 2000;

export class Store implements Requests {
  readonly #host: StoreHost;
  #items = new Map<string, Item>();
  /** The latest state of requests on branches that were left. */
  readonly #left = new Map<string, Item>();
  /** For each request with unsaved edits, the draft that the journal has. */
  readonly #saved = new Map<string, Draft>();
  readonly #waiters = new Map<string, Set<(end: WaitEnd) => void>>();
  /** Outcomes given to a call or to Pi, and not yet seen on the branch. */
  readonly #inFlight = new Set<string>();
  /** Requests that the person answered with a message. The model may ask them again with more to read. */
  readonly #overtaken = new Set<string>();
  readonly #listeners = new Set<(change: Change) => void>();
  #cancelSave?: () => void;

  constructor(host: StoreHost) {
    this.#host = host;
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
    options: { id?: string; origin?: Origin; callId?: string; draft?: Draft; onEnd?(end: WaitEnd): void } = {},
  ): Request {
    const { origin = { kind: "tool" }, callId, onEnd } = options;
    const twin = options.id === undefined ? this.#twin(form, origin) : undefined;
    const request = twin?.request ?? this.#request(form, origin, options.id);
    const { id } = request;
    if (!twin) {
      const earlier = origin.kind === "tool" ? this.#predecessor(form, onEnd !== undefined) : undefined;
      if (earlier) this.settle(earlier.request.id, { status: "withdrawn", via: "model" });
      this.#write({ op: "asked", request, callId });
      this.#setDraft(id, options.draft ?? (earlier ? carryOver(earlier, form) : emptyDraft(form)));
    } else if (callId) this.#write({ op: "joined", id, callId });
    if (onEnd) this.#waiters.set(id, new Set(this.#waiters.get(id)).add(onEnd));
    // An answer that crossed this call on its way to the model answers the call.
    if (twin?.outcome) this.#wake(id);
    else this.#emit({ type: twin ? "waiting" : "asked", id });
    return request;
  }

  /** Records a request that ends as it begins, so no surface shows it. */
  record(form: Form, outcome: Outcome, callId: string): Item {
    const request = this.#request(form, { kind: "tool" });
    this.#write({ op: "asked", request, callId });
    this.settle(request.id, outcome);
    return this.#items.get(request.id) as Item;
  }

  /** Opens the request of a call that is on the branch without one: as it was on the branch that was left, if it was. */
  reopenCall(callId: string, form: Form): void {
    const left = [...this.#left.values()].findLast(
      (item) => item.callIds.includes(callId) && !this.get(item.request.id),
    );
    if (!left) return void this.ask(form, { callId });
    this.#write({ op: "asked", request: left.request, callId });
    this.#setDraft(left.request.id, keptDraft(left));
    this.#emit({ type: "asked", id: left.request.id });
  }

  edit(id: string, draft: Draft): void {
    const item = this.getOpen(id);
    if (!item) return;
    const saved = this.#saved.get(id);
    if (saved && JSON.stringify(diffDrafts(saved, draft)).length > LARGE_PATCH) this.save();
    if (!this.#saved.has(id)) this.#saved.set(id, item.draft);
    this.#items.set(id, { ...item, draft });
    this.#cancelSave ??= this.#host.after(SAVE_DELAY_MS, () => this.save());
    this.#emit({ type: "edited", id });
  }

  /** Writes unsaved edits to the journal. */
  save(): void {
    this.#cancelSave?.();
    this.#cancelSave = undefined;
    for (const [id, saved] of this.#saved) {
      const set = diffDrafts(saved, this.#items.get(id)?.draft ?? saved);
      if (Object.keys(set).length > 0) this.#host.append({ v: FORMAT, op: "draft", id, set });
      this.#saved.delete(id);
    }
  }

  async submit(id: string, { intent, via, replacement }: Submission): Promise<Submitted> {
    const item = this.getOpen(id);
    if (!item) return { state: "refused", message: "This question is no longer open." };
    const verdict = judge(item.request, replacement ?? item.draft, intent);
    if (!verdict.ok) return { state: "refused", message: verdict.message, q: verdict.q };
    this.settle(id, { status: verdict.status, via, replacement });
    return { state: "sent" };
  }

  /** Ends an open request. The outcome is in the journal before anyone hears of it. */
  settle(id: string, { status, via, replacement }: Outcome): void {
    const item = this.getOpen(id);
    if (!item) return;
    this.save();
    const patch = replacement && diffDrafts(emptyDraft(item.request), replacement);
    this.#write({ op: "settled", id, status, via, replacement: patch });
    this.#wake(id);
    this.#emit({ type: "settled", id });
  }

  markReviewed(id: string): void {
    this.#write({ op: "reviewed", id });
    this.#emit({ type: "reviewed", id });
  }

  /** Lets the calls that wait for a request, or for any, return. The requests stay open. */
  release(reason: PendingReason, only?: string): void {
    for (const [id, waiters] of [...this.#waiters]) {
      if ((only !== undefined && id !== only) || !this.#waiters.delete(id)) continue;
      if (reason === "overtaken") this.#overtaken.add(id);
      for (const waiter of waiters) waiter(reason);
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

  /** Checks outcomes in flight against the branch: each has arrived, or is owed again. */
  reconcile(branch: () => readonly BranchEntry[]): void {
    if (this.#inFlight.size === 0) return;
    const { items } = replay(branch());
    for (const id of this.#inFlight) {
      const item = this.#items.get(id);
      if (item && items.get(id)?.delivered) this.#items.set(id, { ...item, delivered: true });
      // The answer to /ask is a user message. Pi keeps those when it stops, so it is never sent twice.
      else if (item?.request.origin.kind === "prose") continue;
      this.#inFlight.delete(id);
    }
  }

  /**
   * Loads a branch. Requests follow the branch, but what the person entered follows the request: drafts come along
   * from the branch that is left, or from `parent` after a fork.
   */
  restore(branch: readonly BranchEntry[], parent: readonly BranchEntry[] = []): Replay {
    this.release("interrupted");
    for (const [id, item] of [...replay(parent).items, ...this.#items]) this.#left.set(id, item);
    this.#saved.clear();
    this.#inFlight.clear();
    const replayed = replay(branch);
    this.#items = replayed.items;
    for (const [id, item] of this.#items) {
      const left = this.#left.get(id);
      if (!left) continue;
      // The branch ends between an outcome and its delivery: the person went back to before the answer.
      if (!item.delivered && isForModel(item) && (left.delivered || !left.outcome)) this.#write({ op: "reopened", id });
      const draft = keptDraft(left);
      if (!this.get(id)?.outcome && (hasEntries(draft) || !hasEntries(item.draft))) this.#setDraft(id, draft);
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
    const last = this.all().findLast((item) => item.request.origin.kind === "tool" && item.outcome);
    return last?.outcome?.status === "clarify" ? last : undefined;
  }

  #wake(id: string): void {
    const waiters = this.#waiters.get(id);
    if (!waiters) return;
    this.#waiters.delete(id);
    this.#inFlight.add(id);
    for (const waiter of waiters) waiter(this.#items.get(id) as Item);
  }

  #setDraft(id: string, draft: Draft): void {
    const set = diffDrafts(this.#items.get(id)?.draft ?? draft, draft);
    if (Object.keys(set).length > 0) this.#write({ op: "draft", id, set });
  }

  #write(op: JournalOp): void {
    const item = applyOp(this.#items, op);
    if (!item) throw new Error(`The journal cannot take this "${op.op}" entry.`);
    this.#host.append({ v: FORMAT, ...op });
    this.#items.set(item.request.id, item);
  }

  #emit(change: Change): void {
    for (const listener of [...this.#listeners]) listener(change);
  }
}

/** What a reopened request starts from: the person's own draft, or else the answers that were sent. */
function keptDraft({ draft, outcome }: Item): Draft {
  return hasEntries(draft) ? draft : (outcome?.replacement ?? draft);
}
