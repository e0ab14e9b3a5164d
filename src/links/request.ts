// One request of another machine: its state as last told, and its draft, which both machines edit.
import { existsSync, rmSync } from "node:fs";
import { join } from "node:path";
import { judge } from "../core/answers.ts";
import { fitsForm } from "../core/draft.ts";
import { isEqual } from "../core/json.ts";
import { hasSameEntries, mergeDrafts } from "../core/merge.ts";
import { brief, errorText } from "../core/text.ts";
import type { Draft, Queued, Request, Submitted } from "../core/types.ts";
import { WORDS } from "../core/words.ts";
import { tooLate } from "../inbox/reply.ts";
import { summaryOf } from "../inbox/words.ts";
import { type Change, freshState, isUnfinished, type RequestState, type Submission } from "../store/requests.ts";
import { readStored, writeStored } from "../system/files.ts";
import type { Connection } from "./connection.ts";
import { LinkedFiles } from "./files.ts";
import { UnsentSchema } from "./stored.ts";
import type { FarState } from "./wire.ts";

export interface RequestHost {
  name: string;
  data: string;
  /** Where unsent drafts are kept. Without it, none is read, sent or stored. */
  folder?: string;
  /** Tries a link that is down at once, rather than at its next turn. */
  reconnect(): Promise<void>;
  /** Throws, with a message for the person, while the link is down. */
  connection(): Connection;
  onChange(change: Change): void;
  warn(message: string): void;
}

const SHARE_DELAY_MS = 200;

function refused(message: string): Submitted {
  return { state: "refused", message };
}

function changeOf(before: RequestState, after: RequestState, isWaitingSame: boolean): Change | undefined {
  const { id } = after.request;
  if (!isEqual(before.outcome, after.outcome)) return after.outcome ? { type: "settled", id } : { type: "restored" };
  if (!isEqual(before.queued, after.queued)) return { type: "queued", id };
  return isWaitingSame && isEqual(before.source, after.source) ? undefined : { type: "waiting", id };
}

export class LinkedRequest {
  item: RequestState;
  isAwaited = false;
  readonly #host: RequestHost;
  readonly #farId: string;
  readonly #files: LinkedFiles;
  readonly #unsentFile?: string;
  /** The far side's draft as last told, and then those sent since, which it may hold by now. */
  #bases: Draft[] = [];
  #revision = 0;
  #timer?: NodeJS.Timeout;
  #sharing = Promise.resolve();
  #isStored = false;
  /** Set while a submission awaits its result. The request shows as open until then, and its newest state waits here. */
  #sending?: { state?: FarState };
  /** The link broke between a submission and its result. */
  #isInDoubt = false;

  /** Throws if a draft does not fit the request. */
  constructor(host: RequestHost, request: Request, state: FarState) {
    this.#host = host;
    this.#farId = state.id;
    this.#files = new LinkedFiles(host.data);
    this.#unsentFile = host.folder && join(host.folder, `${state.id}.draft`);
    this.item = freshState({ ...this.#files.fromFar(request), id: `${host.name}-${state.id}` });
    this.#check(state);
    const unsent = this.#unsentFile && existsSync(this.#unsentFile) && readStored(UnsentSchema, this.#unsentFile);
    if (unsent && [unsent.draft, ...unsent.bases].every((draft) => fitsForm(request, draft))) {
      this.#files.distrust(unsent.bases[0]);
      this.#files.restore(unsent.originals);
      [this.#bases, this.#isStored] = [unsent.bases, true];
      this.item = { ...this.item, draft: unsent.draft };
    }
    this.#apply(state);
  }

  /** Takes the far side's newer state. Throws if a draft does not fit the request. */
  update(state: FarState): void {
    this.#check(state);
    if (this.#sending) {
      this.#sending.state = state;
      return;
    }
    const { item: before, isAwaited } = this;
    this.#apply(state);
    if (before.draft !== this.item.draft) this.#host.onChange({ type: "edited", id: before.request.id });
    const change = changeOf(before, this.item, isAwaited === this.isAwaited);
    if (change) this.#host.onChange(change);
  }

  /** The far side no longer lists it. */
  vanish(): void {
    if (!isUnfinished(this.item)) return;
    const { request, queued } = this.item;
    if (this.#isInDoubt || queued)
      this.#host.warn(`“${summaryOf(request)}” ended on ${this.#host.name} unseen. Your answer may have arrived.`);
    this.item = { ...this.item, outcome: { status: "withdrawn", via: "session" }, queued: undefined };
    this.isAwaited = false;
    this.#files.discardSecrets();
  }

  edit(draft: Draft): void {
    if (this.item.outcome || !fitsForm(this.item.request, draft)) return;
    this.item = { ...this.item, draft };
    this.#shareSoon();
    this.#host.onChange({ type: "edited", id: this.item.request.id });
  }

  async submit({ intent, via, replacement, changes }: Submission): Promise<Submitted> {
    const { request, draft: shown, outcome, queued } = this.item;
    if (outcome && !(queued && changes)) return tooLate(this.item);
    const verdict = judge(request, replacement ?? shown, intent, via);
    if (!verdict.ok) return { state: "refused", message: verdict.message, q: verdict.q };
    try {
      await this.#host.reconnect();
      await this.#share();
      if (!replacement && !hasSameEntries(request, shown, this.item.draft)) return refused(WORDS.changed);
      const { draft, problem } = await this.#files.toFar(replacement ?? shown, this.#host.connection());
      if (problem && intent !== "cancel") return refused(`Nothing was sent. ${problem}`);
      return await this.#send(this.#host.connection(), { intent, via, changes, replacement: draft });
    } catch (error) {
      return refused(`Not sent, because the link to ${this.#host.name} is down: ${errorText(error)}`);
    }
  }

  async takeBack(): Promise<string | undefined> {
    try {
      await this.#host.reconnect();
      return (await this.#host.connection().call({ type: "takeBack", id: this.#farId })).error;
    } catch (error) {
      return `The answer may still be queued, because the link to ${this.#host.name} is down: ${errorText(error)}`;
    }
  }

  /** Keeps a draft that the far side lacks, for the next viewer to send. */
  close(): void {
    clearTimeout(this.#timer);
    this.#timer = undefined;
    this.#store();
    if (!this.#isUnshared()) this.#files.discardSecrets();
  }

  async #send(connection: Connection, submission: Submission & { replacement: Draft }): Promise<Submitted> {
    if (this.#sending) return refused("An answer is already on its way.");
    this.#sending = {};
    try {
      const { submitted, error } = await connection.call({ type: "submit", id: this.#farId, ...submission });
      if (!submitted) return refused(error ?? "The other machine did not take the answer.");
      if (submitted.state !== "refused") return { ...submitted, ...this.#located(submitted as Queued) };
      return { ...submitted, q: this.item.request.questions[submitted.q ?? -1] && submitted.q };
    } catch {
      this.#isInDoubt = true;
      return refused(
        `The link to ${this.#host.name} broke, so the answer may or may not have arrived. If the question is open once the link is back, send it again: it cannot arrive twice.`,
      );
    } finally {
      const { state } = this.#sending;
      this.#sending = undefined;
      if (state) this.update(state);
    }
  }

  #check({ draft, outcome }: FarState): void {
    const { request } = this.item;
    if (![draft, outcome?.replacement, request.before?.offered].every((each) => !each || fitsForm(request, each)))
      throw new Error("it sent a draft that does not fit its questions.");
  }

  /** A command from there must not read as one to run here. */
  #located({ resume }: Queued): Queued {
    return resume ? { resume: `(on ${this.#host.name}, not here) ${brief(resume, 500)}` } : {};
  }

  #apply(state: FarState): void {
    const { name } = this.#host;
    const { request, draft: mine } = this.item;
    const { draft: theirs, outcome } = this.#files.fromFar({ draft: state.draft, outcome: state.outcome });
    const [base, ...sent] = this.#bases;
    const draft = base ? mergeDrafts(request, this.#bases, mine, theirs) : theirs;
    // At the same revision, what was sent may still be on its way.
    this.#bases = [theirs, ...(state.revision === this.#revision ? sent : [])];
    this.#revision = state.revision;
    const queued = outcome && state.queued && { ...state.queued, ...this.#located(state.queued) };
    const source = { ...state.source, machine: name };
    this.item = { ...this.item, draft, outcome, queued, source, chat: `${name} ${state.chat}`, endedAt: state.endedAt };
    this.isAwaited = state.isAwaited && !outcome;
    this.#isInDoubt = false;
    if (!isUnfinished(this.item)) this.#files.discardSecrets();
    if (this.#isStored) this.#store();
    if (this.#isUnshared()) this.#shareSoon();
  }

  #isUnshared(): boolean {
    const { request, draft, outcome } = this.item;
    return !outcome && this.#bases.some((base) => !hasSameEntries(request, draft, base));
  }

  #shareSoon(): void {
    this.#timer ??= setTimeout(() => this.#share().catch(() => {}), SHARE_DELAY_MS).unref();
  }

  /** Sends the draft, after any that is on its way. If the link is down, it stores the draft and rejects. */
  #share(): Promise<void> {
    clearTimeout(this.#timer);
    this.#timer = undefined;
    const sharing = this.#sharing.then(async () => {
      if (!this.#isUnshared()) return;
      const [connection, revision, mine] = [this.#host.connection(), this.#revision, this.item.draft];
      const { draft } = await this.#files.toFar(mine, connection);
      if (!this.#bases.includes(mine)) this.#bases.push(mine);
      await connection.call({ type: "edit", id: this.#farId, revision, draft });
    });
    this.#sharing = sharing.catch(() => this.#store());
    return sharing;
  }

  #store(): void {
    const [file, bases, { draft }, isUnshared] = [this.#unsentFile, this.#bases, this.item, this.#isUnshared()];
    if (!file) return;
    try {
      if (isUnshared) writeStored(file, { v: 1, bases, draft, originals: this.#files.originalsOf([draft, ...bases]) });
      else if (this.#isStored) rmSync(file, { force: true });
      this.#isStored = isUnshared;
    } catch (error) {
      this.#host.warn(`A draft for ${this.#host.name} could not be saved: ${errorText(error)}.`);
    }
  }
}
