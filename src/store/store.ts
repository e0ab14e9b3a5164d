// The requests of one asker. Surfaces are views of it; blocking is only a waiter attached to a request.

import { judge } from "../core/answers.ts";
import { fitsForm, withAnswer } from "../core/draft.ts";
import { Listeners } from "../core/listeners.ts";
import type { PendingReason } from "../core/result.ts";
import { errorText } from "../core/text.ts";
import type { Draft, Form, Origin, Outcome, Request, Result, Submitted } from "../core/types.ts";
import { WORDS } from "../core/words.ts";
import { isForModel } from "./audience.ts";
import { entriesAfterMove, keptDraft, wasAskedBy } from "./branches.ts";
import { carryOver } from "./carry.ts";
import { endedWith, findPredecessor, findSame } from "./earlier.ts";
import { type JournalEntry, requestIdOf } from "./journal.ts";
import { Recorder, type RecorderHost } from "./recorder.ts";
import { applyEntry, type Replay, replay } from "./replay.ts";
import type { Change, RequestState, Requests, Submission } from "./requests.ts";
import { type SecretFiles, Secrets } from "./secrets.ts";
import { type Waiter, Waiters } from "./waiters.ts";

interface StoreHost extends RecorderHost {
  secrets: SecretFiles;
  newId(): string;
  now(): Date;
}

const SYSTEM: Pick<StoreHost, "newId" | "now" | "after"> = {
  // Short enough to cost few tokens. It starts with a letter, so that no editor takes it for a number.
  newId: () => Math.floor((10 + 26 * Math.random()) * 36 ** 5).toString(36),
  now: () => new Date(),
  after(ms, task) {
    const timer = setTimeout(task, ms).unref();
    return () => clearTimeout(timer);
  },
};

interface AskOptions {
  id?: string;
  origin?: Origin;
  callId?: string;
  draft?: Draft;
  onEnd?: Waiter;
}

export class Store implements Requests {
  readonly #host: StoreHost;
  readonly #recorder: Recorder;
  readonly #secrets: Secrets;
  #items = new Map<string, RequestState>();
  /** The latest state of requests on branches that were left. */
  readonly #left = new Map<string, RequestState>();
  readonly #waiters = new Waiters();
  /** Outcomes given to a call or to the host, whose delivery the journal does not show yet. */
  readonly #inFlight = new Set<string>();
  /** Requests that the person answered with a message. The model may ask them again with more to read. */
  readonly #overtaken = new Set<string>();
  readonly #listeners = new Listeners<Change>();

  constructor(host: Omit<StoreHost, keyof typeof SYSTEM> & Partial<StoreHost>) {
    this.#host = { ...SYSTEM, ...host };
    this.#recorder = new Recorder(this.#host);
    this.#secrets = new Secrets(host.secrets);
  }

  get(id: string): RequestState | undefined {
    return this.#items.get(id);
  }

  getOpen(id: string): RequestState | undefined {
    const item = this.#items.get(id);
    return item?.outcome ? undefined : item;
  }

  /** The request that a tool call asked or joined. Where calls share an id, the call's `result` tells them apart. */
  ofCall(callId: string, result?: Result): RequestState | undefined {
    const items = this.all().filter((item) => item.callIds.includes(callId));
    return items.findLast((item) => items.length === 1 || !result || endedWith(item, result));
  }

  /** Every request on the branch, oldest first. */
  all(): RequestState[] {
    return [...this.#items.values()];
  }

  open(): RequestState[] {
    const rank = (item: RequestState): number => (this.isAwaited(item.request.id) ? 0 : 1);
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
    return this.#listeners.subscribe(listener);
  }

  /**
   * Opens a request, or joins the open one that asks the same. `onEnd` attaches a waiter before any listener
   * hears of the request, since a listener may answer it at once.
   */
  ask(form: Form, options: AskOptions = {}): Request {
    const { origin = { kind: "tool" }, callId, onEnd } = options;
    const candidates =
      options.id === undefined ? [...this.open(), ...(origin.kind === "tool" ? this.outbox() : [])] : [];
    const same = findSame(candidates, form, origin);
    const request = same?.request ?? this.#request(form, origin, options.id);
    const { id } = request;
    if (!same) this.#begin(request, options);
    else if (callId) this.#write({ op: "joined", id, callId });
    if (onEnd) this.#waiters.add(id, onEnd);
    // An answer that crossed this call on its way to the model answers the call.
    if (same?.outcome) this.#wake(id);
    else this.#listeners.emit({ type: same ? "waiting" : "asked", id });
    return request;
  }

  /** Records a request that ends as it begins, so no surface shows it. */
  record(form: Form, outcome: Outcome, callId?: string): RequestState {
    const request = this.#request(form, { kind: "tool" });
    this.#write({ op: "asked", request, callId });
    this.settle(request.id, outcome);
    return this.#items.get(request.id) as RequestState;
  }

  /** Opens the request of a call that is on the branch without one: as it was on the branch that was left, if it was. */
  reopenCall(callId: string, form: Form): Request {
    const left = [...this.#left.values()].findLast(
      (item) => !this.get(item.request.id) && wasAskedBy(item, callId, form),
    );
    if (!left) return this.ask(form, { callId });
    const { request } = left;
    this.#write({ op: "asked", request, callId });
    this.#write({ op: "draft", id: request.id, draft: keptDraft(left) });
    this.#listeners.emit({ type: "asked", id: request.id });
    return request;
  }

  /** Opens a settled request again, with its answers filled in. */
  reopen(id: string): void {
    const item = this.get(id);
    if (!item?.outcome) return;
    this.#left.set(id, item);
    this.#write({ op: "reopened", id });
    this.#write({ op: "draft", id, draft: keptDraft(item) });
    this.#listeners.emit({ type: "asked", id });
  }

  edit(id: string, draft: Draft): void {
    const item = this.getOpen(id);
    if (!item || !fitsForm(item.request, draft)) return;
    this.#secrets.remember(item);
    this.#items.set(id, { ...item, draft });
    this.#recorder.writeDraft(id, draft);
    this.#listeners.emit({ type: "edited", id });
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
    if (this.#end(id, outcome)) this.#discardSecrets(id);
  }

  markReviewed(id: string): void {
    this.#write({ op: "reviewed", id });
    this.#listeners.emit({ type: "reviewed", id });
  }

  /** Lets calls return: all, those that wait for one request, or one of those. The requests stay open. */
  release(reason: PendingReason, only?: string, waiter?: Waiter): void {
    for (const id of only === undefined ? this.#waiters.ids() : [only]) {
      const released = this.#waiters.take(id, waiter);
      if (released.length === 0) continue;
      if (reason === "overtaken") this.#overtaken.add(id);
      for (const each of released) each(reason);
      this.#listeners.emit({ type: "waiting", id });
    }
  }

  /** Outcomes that the model is owed and that nothing is carrying to it. */
  outbox(): RequestState[] {
    return this.all().filter((item) => !item.delivered && !this.#inFlight.has(item.request.id) && isForModel(item));
  }

  /** Says whether the outcome waits for the person's next message. */
  setHeld(id: string, held: boolean): void {
    const item = this.get(id);
    if (!item?.outcome || held === (item.held ?? false)) return;
    this.#items.set(id, { ...item, held });
    this.#listeners.emit({ type: "held", id });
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

  /**
   * Checks outcomes in flight against the journal: each has arrived, or is owed again. Returns false if the journal
   * is too far behind to tell.
   */
  reconcile(): boolean {
    if (this.#inFlight.size === 0) return true;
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
    return ![...this.#inFlight].some((id) => this.#recorder.isBehind(id));
  }

  /** Loads the journal, which may now be another branch. `parent` is the journal that a fork was made from. */
  restore(parent: readonly unknown[] = []): Replay {
    this.release("interrupted");
    for (const [id, item] of [...replay(parent).items, ...this.#items]) this.#left.set(id, item);
    this.#recorder.clear();
    this.#inFlight.clear();
    const replayed = replay(this.#host.journal.read());
    this.#items = replayed.items;
    for (const [id, item] of this.#items) {
      const left = this.#left.get(id);
      for (const entry of left ? entriesAfterMove(item, left) : []) this.#write(entry);
    }
    this.#listeners.emit({ type: "restored" });
    return replayed;
  }

  #request(form: Form, origin: Origin, id = this.#host.newId()): Request {
    return { ...form, id, askedAt: this.#host.now().toISOString(), origin };
  }

  /** Records a new request. It ends the one that it replaces, and starts from what the person entered there. */
  #begin(request: Request, { callId, draft, onEnd }: AskOptions): void {
    const state = {
      waits: onEnd !== undefined,
      isAwaited: (id: string) => this.isAwaited(id),
      wasOvertaken: (id: string) => this.#overtaken.has(id),
    };
    const earlier = request.origin.kind === "tool" ? findPredecessor(this.all(), request, state) : undefined;
    if (earlier) this.#end(earlier.request.id, { status: "withdrawn", via: "model" });
    this.#write({ op: "asked", request, callId });
    const first = draft ?? (earlier && carryOver(earlier, request));
    if (first) this.#write({ op: "draft", id: request.id, draft: first });
    // Only now is it known which secrets came along.
    if (earlier) this.#discardSecrets(earlier.request.id);
  }

  /** Whether the request was open. */
  #end(id: string, outcome: Outcome): boolean {
    const item = this.getOpen(id);
    if (!item) return false;
    this.#write({ op: "settled", id, ...outcome, draft: item.draft });
    this.#announceOutcome(id);
    return true;
  }

  /** Settles the request with a valid submission, unless `record` returns why the outcome is not recorded. */
  #take(
    id: string,
    { intent, via, replacement }: Submission,
    record: (entry: JournalEntry) => string | undefined,
  ): Submitted {
    const item = this.getOpen(id);
    if (!item) return { state: "refused", message: WORDS.notOpen };
    const { request, draft } = item;
    const sent = replacement ?? draft;
    if (!fitsForm(request, sent)) return { state: "refused", message: "This answer does not fit the question." };
    const verdict = judge(request, sent, intent);
    if (!verdict.ok) return { state: "refused", message: verdict.message, q: verdict.q };
    const q = intent === "cancel" ? -1 : this.#secrets.findGone(request, sent);
    if (q >= 0) {
      if (draft.answers[q]?.secret === sent.answers[q]?.secret)
        this.edit(id, withAnswer(draft, q, { secret: "", state: "open" }));
      const message = `The secret for “${request.questions[q]?.header}” has expired or was deleted. Enter it again.`;
      return { state: "refused", message, q };
    }
    const entry: JournalEntry = { op: "settled", id, status: verdict.status, via, replacement, draft };
    const message = record(entry);
    if (message) return { state: "refused", message };
    this.#items.set(id, applyEntry(item, entry) as RequestState);
    this.#announceOutcome(id);
    this.#discardSecrets(id);
    return { state: "sent" };
  }

  /** A secret that was sent on another branch stays, since the person may go back there. */
  #discardSecrets(id: string): void {
    const sentElsewhere = (): RequestState[] => [...this.#left.values()].filter(({ outcome }) => outcome);
    this.#secrets.discardUnsent(this.get(id) as RequestState, () => [...this.all(), ...sentElsewhere()]);
  }

  #announceOutcome(id: string): void {
    this.#wake(id);
    this.#listeners.emit({ type: "settled", id });
  }

  #wake(id: string): void {
    const waiters = this.#waiters.take(id);
    if (waiters.length > 0) this.#inFlight.add(id);
    for (const waiter of waiters) waiter(this.#items.get(id) as RequestState);
  }

  #write(entry: JournalEntry): void {
    const item = applyEntry(this.get(requestIdOf(entry)), entry);
    if (!item) throw new Error(`This "${entry.op}" entry does not fit its request.`);
    this.#items.set(item.request.id, item);
    this.#recorder.write(entry);
  }
}
