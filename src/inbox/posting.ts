// One open request in the inbox, from its owner's side.
import { isDeepStrictEqual } from "node:util";
import { fitsForm } from "../core/draft.ts";
import { brief, errorText } from "../core/text.ts";
import type { Outcome, Submitted } from "../core/types.ts";
import type { RequestState } from "../store/requests.ts";
import type { Store } from "../store/store.ts";
import { thisProcess } from "../system/process.ts";
import type { Folder } from "./folder.ts";
import { type Asker, type InboxEntry, idOf, outcomeOf } from "./format.ts";
import type { Ringer } from "./ring/ringer.ts";
import { SharedDraft } from "./shared-draft.ts";
import { endingText } from "./words.ts";

/** What the postings of one session share. */
export interface Owner {
  folder: Folder;
  store: Store;
  asker: Asker;
  ringer: Ringer;
  warn(message: string): void;
}

const RETRY_MS = 1000;
const WITHDRAWN: Outcome = { status: "withdrawn", via: "session" };

export class Posting {
  readonly stem: string;
  readonly #owner: Owner;
  readonly #id: string;
  readonly #draft: SharedDraft;
  #entry: InboxEntry;
  /** The request as the store last had it. After /tree the store may no longer. */
  #item: RequestState;
  #isWritten = false;
  #retry?: NodeJS.Timeout;

  constructor(owner: Owner, stem: string, item: RequestState, rung?: boolean) {
    const { store, folder, asker } = owner;
    const { request } = item;
    this.stem = stem;
    this.#owner = owner;
    this.#id = request.id;
    this.#item = item;
    this.#entry = { request, asker, owner: thisProcess(), awaited: false, rung };
    this.#draft = new SharedDraft(folder, stem, request, {
      get: () => this.#current().draft,
      set: (draft) => store.edit(request.id, draft),
    });
    this.#armRing();
  }

  get isWritten(): boolean {
    return this.#isWritten;
  }

  /** Writes the draft, and then the entry, so that no viewer sees the request without its draft. */
  publish(): void {
    this.#draft.push();
    this.#write({});
  }

  onEdited(): void {
    this.#current();
    this.#draft.pushSoon();
    this.#armRing();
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

  /** Has the store judge and journal the reply, if there is one. The store's `settled` change then leads to `end`. */
  takeReply(): void {
    const { folder, store, warn } = this.#owner;
    const reply = store.getOpen(this.#id) && folder.read(this.stem, "reply");
    if (!reply) return;
    const { token, intent, via, draft } = reply;
    if (!fitsForm(this.#item.request, draft)) {
      this.#refuse({ token, message: "It does not fit the questions." });
      return;
    }
    this.#draft.pull();
    let submitted: Submitted;
    try {
      submitted = store.accept(this.#id, { intent, via, replacement: draft });
    } catch (error) {
      if (!this.#retry) warn(`An answer stays queued, because it cannot be saved here: ${errorText(error)}.`);
      clearTimeout(this.#retry);
      this.#retry = setTimeout(() => this.takeReply(), RETRY_MS).unref();
      return;
    }
    if (submitted.state !== "refused") return;
    // Whoever queued the reply may be long gone, so what they entered becomes the draft.
    store.edit(this.#id, draft);
    this.#draft.push();
    this.#refuse({ token, message: submitted.message, q: submitted.q });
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
    const { request, draft: shared, outcome = WITHDRAWN, held } = this.#current();
    const { status, via, replacement: draft = shared } = outcome;
    const reply = folder.read(this.stem, "reply");
    const won = reply?.via === via && isDeepStrictEqual(reply.draft, outcome.replacement);
    clearTimeout(this.#retry);
    this.#draft.stop();
    ringer.disarm(this.stem);
    if (this.#entry.rung) ringer.withdraw(idOf(this.stem), this.#entry);
    const ending = { request, asker, status, via, draft, held, token: won ? reply.token : undefined };
    if (!folder.write(this.stem, "done", ending) && won) folder.link(this.stem, "reply", "taken");
    folder.remove(this.stem, "open", "reply", "draft");
    if (!reply || won || !fitsForm(request, reply.draft)) return;
    const late = endingText(request, reply.draft, outcomeOf(reply));
    warn(`An answer to “${brief(request.questions[0]?.question ?? "", 80)}” came too late, and was not sent. ${late}`);
  }

  #current(): RequestState {
    this.#item = this.#owner.store.get(this.#id) ?? this.#item;
    return this.#item;
  }

  /** The reply goes first: if it outlived its refusal, the next owner might send what the person was told had failed. */
  #refuse(refused: NonNullable<InboxEntry["refused"]>): void {
    this.#owner.folder.remove(this.stem, "reply");
    this.#write({ refused });
    this.#owner.warn(`An answer from the inbox was not sent. ${refused.message}`);
  }

  /** The person opened their own /ask forms and revisions, so only the model's questions ring. */
  #armRing(): void {
    if (!this.#entry.rung && this.#item.request.origin.kind === "tool")
      this.#owner.ringer.arm(this.stem, () => this.ring());
  }

  #write(change: Partial<InboxEntry>): void {
    const { folder, store, asker } = this.#owner;
    this.#entry = { ...this.#entry, asker, awaited: store.isAwaited(this.#id), ...change };
    if (folder.write(this.stem, "open", this.#entry)) this.#isWritten = true;
  }
}
