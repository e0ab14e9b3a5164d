// The requests of one asker, their drafts, and the journal that keeps them. Surfaces are views of it.

import { judge } from "../core/answers.ts";
import { fitsForm, withAnswer } from "../core/draft.ts";
import { Listeners } from "../core/listeners.ts";
import { errorText } from "../core/text.ts";
import type { Draft, Form, Origin, Outcome, Queued, Request, Submitted } from "../core/types.ts";
import { WORDS } from "../core/words.ts";
import { ChangedFiles, type ReadChange } from "./changed-files.ts";
import { type JournalEntry, requestIdOf } from "./journal.ts";
import { Recorder, type RecorderHost } from "./recorder.ts";
import { applyEntry, type Replay, replay, withoutLastText } from "./replay.ts";
import {
  awaitedFirst,
  type Change,
  type RequestState,
  type Requests,
  type Submission,
  takenBackDraft,
} from "./requests.ts";
import { type SecretFiles, Secrets } from "./secrets.ts";

interface StoreHost extends RecorderHost {
  secrets: SecretFiles;
  readChange?: ReadChange;
  asker?: {
    isAwaited(id: string): boolean;
    /** Gets each new outcome before any listener hears of it, and so decides whether it is sent or queued. */
    onOutcome(item: RequestState): void;
  };
  newId(): string;
  now(): Date;
}

/** The ids and the clock are the system's, unless they are given. */
export type StoreOptions = Omit<StoreHost, keyof typeof SYSTEM> & Partial<StoreHost>;

const SYSTEM: Pick<StoreHost, "newId" | "now" | "after"> = {
  // Short enough to cost few tokens. It starts with a letter, so that no editor takes it for a number.
  newId: () => Math.floor((10 + 26 * Math.random()) * 36 ** 5).toString(36),
  now: () => new Date(),
  after(ms, task) {
    const timer = setTimeout(task, ms).unref();
    return () => clearTimeout(timer);
  },
};

interface AddOptions {
  id?: string;
  askedAt?: string;
  origin?: Origin;
  callId?: string;
  draft?: Draft;
  /** An open request that ends as this one begins. */
  replaces?: { id: string; outcome: Outcome };
  /** The request ends as it begins, so no surface shows it. */
  outcome?: Outcome;
}

export class Store implements Requests {
  readonly #host: StoreHost;
  readonly #recorder: Recorder;
  readonly #secrets: Secrets;
  readonly #changedFiles: ChangedFiles;
  #items = new Map<string, RequestState>();
  readonly #listeners = new Listeners<Change>();
  #isQuiet = false;

  constructor(host: StoreOptions) {
    this.#host = { ...SYSTEM, ...host };
    this.#recorder = new Recorder(this.#host);
    this.#secrets = new Secrets(host.secrets);
    this.#changedFiles = new ChangedFiles(host.readChange);
  }

  get(id: string): RequestState | undefined {
    return this.#items.get(id);
  }

  getOpen(id: string): RequestState | undefined {
    const item = this.#items.get(id);
    return item?.outcome ? undefined : item;
  }

  /** Every request on the branch, oldest first. */
  all(): RequestState[] {
    return [...this.#items.values()];
  }

  open(): RequestState[] {
    const open = this.all().filter((item) => !item.outcome);
    return awaitedFirst(open, (id) => this.isAwaited(id));
  }

  isAwaited(id: string): boolean {
    return this.#host.asker?.isAwaited(id) ?? false;
  }

  /** Whether the journal has the request's outcome, so that other copies of the answer may go. */
  hasRecorded(id: string): boolean {
    return this.get(id)?.outcome !== undefined && !this.#recorder.isBehind(id);
  }

  subscribe(listener: (change: Change) => void): () => void {
    return this.#listeners.subscribe(listener);
  }

  newId(): string {
    return this.#host.newId();
  }

  /** Records a new request. `Asker.ask` decides whether a call is one. */
  add({ reason, ...form }: Form, options: AddOptions = {}): Request {
    const { id = this.newId(), askedAt = this.#host.now().toISOString(), origin = { kind: "tool" } } = options;
    const { callId, draft, replaces, outcome } = options;
    const request = { ...form, id, askedAt, origin };
    if (replaces) this.#end(replaces.id, replaces.outcome);
    this.apply({ op: "asked", request, callId });
    if (reason) this.#items.set(id, { ...(this.get(id) as RequestState), reason });
    if (draft) this.apply({ op: "draft", id, draft });
    // Only now is it known which secrets came along.
    if (replaces) this.#discardSecrets(replaces.id);
    if (outcome) this.settle(id, outcome);
    else this.#emit({ type: "asked", id });
    return request;
  }

  /** Opens a settled request again, with this draft or else the one that it had. */
  reopen(id: string, draft = this.get(id)?.draft): void {
    if (!draft || !this.get(id)?.outcome) return;
    this.apply({ op: "reopened", id });
    this.apply({ op: "draft", id, draft });
    this.#emit({ type: "asked", id });
  }

  async takeBack(id: string): Promise<string | undefined> {
    const item = this.get(id);
    if (!item?.queued) return WORDS.notQueued;
    try {
      // Unless the journal has this, a restart would send the answer after all.
      this.#recorder.writeNow({ op: "reopened", id });
    } catch (error) {
      return `The answer stays queued, because the change cannot be saved: ${errorText(error)}.`;
    }
    this.apply({ op: "reopened", id }, true);
    if (item.outcome?.replacement) this.apply({ op: "draft", id, draft: takenBackDraft(item) });
    this.#emit({ type: "asked", id });
    return undefined;
  }

  edit(id: string, draft: Draft): void {
    const item = this.getOpen(id);
    if (!item || !fitsForm(item.request, draft)) return;
    this.#secrets.remember(item);
    this.#items.set(id, { ...item, draft });
    this.#recorder.writeDraft(id, draft);
    this.#emit({ type: "edited", id });
  }

  /** Writes what is unsaved to the journal. */
  save(): void {
    this.#recorder.flush();
  }

  /** Saves one last time. */
  close(): void {
    this.save();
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

  /** Whether the file that the request shows no longer has that text. */
  hasChangedFile(request: Request): boolean {
    return this.#changedFiles.changeOf(request) !== undefined;
  }

  /** Ends an open request without judging it. */
  settle(id: string, outcome: Outcome): void {
    if (this.#end(id, outcome)) this.#discardSecrets(id);
  }

  markReviewed(id: string): void {
    this.apply({ op: "reviewed", id });
    this.#emit({ type: "reviewed", id });
  }

  /** A call began or ceased to wait for the request. */
  announceWaiting(id: string): void {
    this.#emit({ type: "waiting", id });
  }

  /** For the `Outbox` alone: says what the outcome waits for, or that it no longer does. */
  setQueued(id: string, queued: Queued | undefined): void {
    const item = this.get(id);
    if (!item?.outcome || queued === item.queued) return;
    this.#items.set(id, { ...item, queued });
    this.#emit({ type: "queued", id });
  }

  /** The secrets that this request sent are never deleted as unsent, even once the store no longer has it. */
  spareSecrets(item: RequestState): void {
    this.#secrets.spare(item);
  }

  /** Replaces the requests with the journal's. `adjust` may apply more entries before any listener hears of it. */
  load(adjust?: () => void): Replay {
    this.#recorder.clear();
    const replayed = replay(this.#host.journal.read());
    this.#items = replayed.items;
    this.#quietly(() => adjust?.());
    this.#emit({ type: "restored" });
    return replayed;
  }

  /** Applies an entry and, unless it `isRecorded` already, writes it. No listener hears of it. */
  apply(entry: JournalEntry, isRecorded = false): void {
    const item = applyEntry(this.get(requestIdOf(entry)), entry);
    if (!item) throw new Error(`This "${entry.op}" entry does not fit its request.`);
    this.#items.set(item.request.id, item);
    if (!isRecorded) this.#recorder.write(withoutLastText(entry));
  }

  /** Whether the request was open. */
  #end(id: string, outcome: Outcome): boolean {
    const item = this.getOpen(id);
    if (!item) return false;
    this.apply({ op: "settled", id, ...outcome, draft: item.draft });
    this.#announceOutcome(id);
    return true;
  }

  /** Settles the request with a valid submission, unless `record` returns why the outcome is not recorded. */
  #take(
    id: string,
    { intent, via, replacement, changes, isUnattended }: Submission,
    record: (entry: JournalEntry) => string | undefined,
  ): Submitted {
    const item = this.get(id);
    if (!item || (item.outcome && !(item.queued && changes))) return { state: "refused", message: WORDS.notOpen };
    const { request, draft } = item;
    const sent = replacement ?? draft;
    if (!fitsForm(request, sent)) return { state: "refused", message: "This answer does not fit the question." };
    if (request.kind === "approval" && intent !== "cancel" && !this.isAwaited(id))
      return { state: "refused", message: WORDS.notAwaited };
    const verdict = judge(request, sent, intent, via);
    if (!verdict.ok) return { state: "refused", message: verdict.message, q: verdict.q };
    const q = intent === "cancel" ? -1 : this.#secrets.findGone(request, sent);
    if (q >= 0) {
      if (draft.answers[q]?.secret === sent.answers[q]?.secret)
        this.edit(id, withAnswer(draft, q, { secret: "", state: "open" }));
      const message = `The secret for “${request.questions[q]?.header}” has expired or was deleted. Enter it again.`;
      return { state: "refused", message, q };
    }
    const change = intent === "cancel" ? undefined : this.#changedFiles.changeOf(request);
    if (change && intent === "send" && !isUnattended && this.#changedFiles.isNews(id, via)) return change;
    const entry: JournalEntry = { op: "settled", id, status: verdict.status, via, replacement, draft };
    if (change) entry.contextChanged = true;
    if (item.outcome) entry.changes = true;
    const message = record(entry);
    if (message) return { state: "refused", message };
    this.apply(entry, true);
    this.#announceOutcome(id);
    this.#discardSecrets(id);
    const queued = this.get(id)?.queued;
    return queued ? { state: "queued", ...queued } : { state: "sent" };
  }

  #discardSecrets(id: string): void {
    this.#secrets.discardUnsent(this.get(id) as RequestState, () => this.all());
  }

  #announceOutcome(id: string): void {
    this.#items.set(id, { ...(this.get(id) as RequestState), endedAt: this.#host.now().toISOString() });
    this.#quietly(() => this.#host.asker?.onOutcome(this.get(id) as RequestState));
    this.#emit({ type: "settled", id });
  }

  /** Holds back only `queued`, which the `settled` or `restored` that follows makes needless. */
  #quietly(task: () => void): void {
    this.#isQuiet = true;
    try {
      task();
    } finally {
      this.#isQuiet = false;
    }
  }

  #emit(change: Change): void {
    if (!this.#isQuiet || change.type !== "queued") this.#listeners.emit(change);
  }
}
