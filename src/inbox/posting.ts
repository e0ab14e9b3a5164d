import { fitsForm } from "../core/draft.ts";
import { isEqual } from "../core/json.ts";
import { brief, errorText } from "../core/text.ts";
import type { Intent, Outcome, Submitted } from "../core/types.ts";
import { type RequestState, sentDraft } from "../store/requests.ts";
import type { Store } from "../store/store.ts";
import { thisProcess } from "../system/process.ts";
import type { Folder } from "./folder.ts";
import { type InboxEntry, idOf, isRinging, newToken, outcomeOf, type Reply, type Who } from "./format.ts";
import type { Ringer } from "./ring/ringer.ts";
import { SharedDraft } from "./shared-draft.ts";
import { endingText } from "./words.ts";

/** What the postings of one session share. */
export interface Owner {
  folder: Folder;
  store: Store;
  asker: Who;
  ringer: Ringer;
  warn(message: string): void;
}

const RETRY_MS = 1000;
const WITHDRAWN: Outcome = { status: "withdrawn", via: "session" };

function intentOf(status: Outcome["status"]): Intent {
  return status === "cancelled" ? "cancel" : status === "clarify" ? "clarify" : "send";
}

export class Posting {
  readonly stem: string;
  readonly #owner: Owner;
  readonly #id: string;
  readonly #draft: SharedDraft;
  /** The token of the reply that was queued before this process took the request up. */
  readonly #leftReply?: string;
  #entry: InboxEntry;
  /** The request as the store last had it. After /tree the store may no longer. */
  #item: RequestState;
  /** The reply that the store was last given. Another viewer may replace its file at any moment. */
  #given?: Reply;
  #isWritten = false;
  #retry?: NodeJS.Timeout;

  constructor(owner: Owner, stem: string, item: RequestState, left?: InboxEntry) {
    const { store, folder, asker } = owner;
    const { request } = item;
    this.stem = stem;
    this.#owner = owner;
    this.#id = request.id;
    this.#item = item;
    this.#leftReply = folder.read(stem, "reply")?.token;
    this.#entry = {
      request: { ...request, reason: item.reason ?? left?.request.reason },
      asker,
      owner: thisProcess(),
      awaited: false,
      rung: left?.rung,
      silenced: left?.silenced,
      taken: left?.taken,
    };
    this.#draft = new SharedDraft(folder, stem, request, {
      get: () => this.#current().draft,
      set: (draft) => store.edit(request.id, draft),
    });
    this.armRing();
  }

  get isWritten(): boolean {
    return this.#isWritten;
  }

  /** Brings the files up to date. The entry is last, so that no viewer sees the request without its draft or reply. */
  publish(): void {
    const { folder, ringer } = this.#owner;
    const item = this.#current();
    const reply = folder.read(this.stem, "reply");
    const isTaken = reply && reply.token === this.#entry.taken?.token;
    if (reply?.silenced) this.#entry = { ...this.#entry, silenced: true };
    this.#draft.push();
    if (!item.outcome) {
      // The answer was taken back in this process.
      if (isTaken && !reply.takesBack) folder.remove(this.stem, "reply");
      this.#write({});
      return;
    }
    ringer.disarm(this.stem);
    this.#silence();
    const token = (reply && this.#winner(reply)) ?? this.#writeReply(item);
    this.#write({ taken: { token, until: item.queued?.until } });
  }

  onEdited(): void {
    this.#current();
    this.#draft.pushSoon();
    this.armRing();
  }

  onWaiting(): void {
    this.#write({});
  }

  pullDraft(): void {
    this.#draft.pull();
  }

  ring(): void {
    if (this.#entry.rung || !this.#owner.ringer.ring(idOf(this.stem), this.#entry)) return;
    this.#write({ rung: true });
  }

  /** Has the store judge and journal a new reply, if there is one. Its change then leads to `publish` or `end`. */
  takeReply(): void {
    const { folder, store, warn } = this.#owner;
    const item = store.get(this.#id);
    const reply = item && (!item.outcome || item.queued) && folder.read(this.stem, "reply");
    if (!reply || reply.token === this.#entry.taken?.token) return;
    const { token, intent, via, draft } = reply;
    if (!fitsForm(item.request, draft)) {
      this.#refuse({ token, message: "It does not fit the questions." });
      return;
    }
    this.#draft.pull();
    if (reply.takesBack) {
      this.#write({ taken: { token } });
      store.reopen(this.#id);
      return;
    }
    this.#given = reply;
    let submitted: Submitted;
    try {
      submitted = store.accept(this.#id, {
        intent,
        via,
        replacement: draft,
        changes: true,
        isUnattended: token === this.#leftReply,
      });
    } catch (error) {
      if (!this.#retry) warn(`An answer stays queued, because it cannot be saved here: ${errorText(error)}.`);
      clearTimeout(this.#retry);
      this.#retry = setTimeout(() => this.takeReply(), RETRY_MS).unref();
      return;
    }
    if (submitted.state !== "refused") return;
    // Whoever queued the reply may be long gone. The answer that it was to replace is void, and it becomes the draft.
    store.reopen(this.#id);
    if (!submitted.changedFile) store.edit(this.#id, draft);
    this.#refuse({ token, message: submitted.message, q: submitted.q, changedFile: submitted.changedFile });
  }

  /** Leaves the request open, for viewers to queue an answer to. */
  leave(): void {
    this.#owner.ringer.disarm(this.stem);
    clearTimeout(this.#retry);
    this.#draft.flush();
    this.#write({ owner: undefined });
  }

  /** Says how the request ended, which acknowledges the reply that ended it, and then removes the rest. */
  end(): void {
    const { folder, asker, ringer, warn } = this.#owner;
    const item = this.#current();
    // An outcome that is still queued here has left with its session, as for a fork.
    const { request, draft: shared, outcome = WITHDRAWN } = item.queued ? { ...item, outcome: undefined } : item;
    const { status, via, replacement: draft = shared } = outcome;
    const reply = folder.read(this.stem, "reply");
    const winner = this.#winner(reply);
    const won = reply !== undefined && reply.token === winner;
    clearTimeout(this.#retry);
    this.#draft.stop();
    ringer.disarm(this.stem);
    if (!reply?.silenced) this.#silence();
    const token = item.queued ? undefined : winner;
    const ending = { request: this.#entry.request, asker, status, via, draft, token, at: item.endedAt };
    if (!folder.write(this.stem, "done", ending) && won) folder.link(this.stem, "reply", "taken");
    folder.removeEntry(this.stem);
    if (!reply || won || reply.takesBack || !fitsForm(request, reply.draft)) return;
    const late = endingText(request, reply.draft, outcomeOf(request, reply));
    warn(`An answer to “${brief(request.questions[0]?.question ?? "", 80)}” came too late, and was not sent. ${late}`);
  }

  /** The token of the reply that is the request's outcome, if one is. */
  #winner(inFolder: Reply | undefined): string | undefined {
    return [this.#given, inFolder].find((reply) => reply && this.#isOutcome(reply))?.token;
  }

  #isOutcome({ token, intent, via, draft, takesBack }: Reply): boolean {
    const { outcome } = this.#item;
    if (!outcome || takesBack || via !== outcome.via || intent !== intentOf(outcome.status)) return false;
    return token === this.#entry.taken?.token || isEqual(draft, outcome.replacement);
  }

  /** Shows viewers a queued outcome that was given in this process. Returns its token. */
  #writeReply(item: RequestState): string {
    const { status, via } = item.outcome as Outcome;
    const reply = { token: newToken(), to: this.#id, intent: intentOf(status), via, draft: sentDraft(item) };
    this.#owner.folder.write(this.stem, "reply", reply);
    return reply.token;
  }

  /** Withdraws the notification, once. */
  #silence(): void {
    if (!isRinging(this.#entry)) return;
    this.#entry = { ...this.#entry, silenced: true };
    this.#owner.ringer.withdraw(idOf(this.stem), this.#entry);
  }

  #current(): RequestState {
    this.#item = this.#owner.store.get(this.#id) ?? this.#item;
    return this.#item;
  }

  /** The reply goes first: if it outlived its refusal, the next owner might send what the person was told had failed. */
  #refuse(refused: NonNullable<InboxEntry["refused"]>): void {
    this.#owner.folder.remove(this.stem, "reply");
    this.#entry = { ...this.#entry, refused };
    this.publish();
    // A changed file stops only a person who is there to see it, and to send again.
    if (!refused.changedFile) this.#owner.warn(`An answer from the inbox was not sent. ${refused.message}`);
  }

  /** Starts the wait before it rings. The person opened their own /ask forms and revisions, so only the model's questions ring. */
  armRing(): void {
    if (!this.#entry.rung && !this.#item.outcome && this.#item.request.origin.kind === "tool")
      this.#owner.ringer.arm(this.stem, () => this.ring());
  }

  #write(change: Partial<InboxEntry>): void {
    const { folder, store, asker } = this.#owner;
    this.#entry = { ...this.#entry, asker, awaited: store.isAwaited(this.#id), ...change };
    if (folder.write(this.stem, "open", this.#entry)) this.#isWritten = true;
  }
}
