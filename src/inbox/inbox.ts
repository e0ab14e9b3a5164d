// The viewer's side of the inbox: every session's requests, behind the interface that surfaces know.

import { judge } from "../core/answers.ts";
import { isEqual } from "../core/json.ts";
import { Listeners } from "../core/listeners.ts";
import type { Settings } from "../core/settings.ts";
import type { Draft, Submitted } from "../core/types.ts";
import { WORDS } from "../core/words.ts";
import {
  type Change,
  inQueueOrder,
  isUnfinished,
  type RequestState,
  type Requests,
  type Submission,
  takenBackDraft,
} from "../store/requests.ts";
import { isRunning, thisProcess } from "../system/process.ts";
import { type Recipient, takeAssumptions } from "./assumptions.ts";
import { Folder } from "./folder.ts";
import { type InboxEntry, idOf, isRinging, type Kind, newToken, type Reply, type Who } from "./format.ts";
import { labelsOf } from "./labels.ts";
import { isMissing, type Listing, type ListingOptions, readListing } from "./listing.ts";
import { sendReply, tooLate } from "./reply.ts";
import { Ringer } from "./ring/ringer.ts";
import { SharedDraft } from "./shared-draft.ts";
import { sweep } from "./sweep.ts";

export interface InboxOptions {
  /** Our folder in the agent directory. */
  data: string;
  warn(message: string): void;
  /** With them, it withdraws the notification of an asker that is not running, once nothing is left to answer. */
  settings?: { readonly values: Settings };
  /** The viewer's own session. Its requests are left out, and its other stops have no `chat`. */
  except?: string;
  /** Gets what its subagents assumed. */
  parent?: Recipient;
}

/** How many ended requests a viewer remembers, so that a surface can say how they ended. */
const REMEMBERED = 200;

/** `isRunning`, asked once for each process. */
function processChecker(): ListingOptions["isRunning"] {
  const known = new Map<string | undefined, boolean>();
  return (name) => {
    if (!known.has(name)) known.set(name, isRunning(name));
    return known.get(name) as boolean;
  };
}

function isAwaited({ entry, item }: Listing): boolean {
  return Boolean(entry?.awaited && item.source?.running && !item.outcome);
}

function changeOf(before: Listing | undefined, after: Listing): Change | undefined {
  const { request, outcome, queued, source } = after.item;
  const { id } = request;
  if (!before) return outcome && !queued ? undefined : { type: outcome ? "settled" : "asked", id };
  if (before.item.outcome && !outcome) return { type: "restored" };
  const was = before.item;
  if (outcome && (!was.outcome || before.token !== after.token)) return { type: "settled", id };
  if (!isEqual(was.queued, queued)) return { type: "queued", id };
  const isSame = isAwaited(before) === isAwaited(after) && isEqual(was.source, source);
  return isSame ? undefined : { type: "waiting", id };
}

export class Inbox implements Requests {
  readonly #folder: Folder;
  readonly #ringer?: Ringer;
  readonly #except?: string;
  readonly #parent?: Recipient;
  /** By the inbox's id, which is also each item's `request.id`. */
  readonly #listings = new Map<string, Listing>();
  readonly #drafts = new Map<string, SharedDraft>();
  readonly #ended = new Set<string>();
  /** Requests whose reply from here awaits its verdict. They show as open until then. */
  readonly #replying = new Set<string>();
  protected readonly listeners = new Listeners<Change>();
  #labels?: Map<string, string>;
  #hasRead = false;
  /** While the whole folder is read, listeners hear nothing. They hear `restored` at the end. */
  #isLoading = false;
  #unwatch?: () => void;

  constructor({ data, warn, settings, except, parent }: InboxOptions) {
    this.#ringer = settings && new Ringer(data, settings, warn);
    this.#folder = new Folder(data, warn);
    this.#except = except;
    this.#parent = parent;
  }

  /** Follows the folder until `close`. Without this, the inbox is as it was at the first look or the last `refresh`. */
  watch(): void {
    this.#unwatch ??= this.#folder.watch(
      (stem, kind) => this.#onFile(stem, kind),
      () => this.#readAll(),
    );
    sweep(this.#folder, this.#ringer);
    this.#readAll();
  }

  /** Notices what no file event tells: an asker that was killed, and a session that was deleted. */
  refresh(): void {
    if (!this.#unwatch) this.#readAll();
    const running = processChecker();
    for (const { stem, asker, entry, item } of [...this.#listings.values()]) {
      const isStale = item.source?.running
        ? !running(entry?.owner)
        : isMissing(asker) !== Boolean(item.source?.missing);
      if (!entry || !isStale) continue;
      this.#read(stem, { isRunning: running });
      if (!asker.file) sweep(this.#folder, this.#ringer);
    }
  }

  close(): void {
    this.#unwatch?.();
    this.#unwatch = undefined;
    for (const draft of this.#drafts.values()) draft.flush();
  }

  get(id: string): RequestState | undefined {
    return this.#known().get(id)?.item;
  }

  getOpen(id: string): RequestState | undefined {
    const item = this.get(id);
    return item?.outcome ? undefined : item;
  }

  /** The request with this id, or else those that their own sessions call so, as in a result or the pending file. */
  named(id: string): RequestState[] {
    const item = this.get(id);
    if (item) return [item];
    return [...this.#known().values()].flatMap(({ entry, item }) => (entry?.request.id === id ? [item] : []));
  }

  /** The open, the queued and the recently ended: those that a call waits for first, then the oldest. */
  all(): RequestState[] {
    return inQueueOrder(this.#items(), (id) => this.isAwaited(id));
  }

  unfinished(): RequestState[] {
    return this.all().filter(isUnfinished);
  }

  open(): RequestState[] {
    return this.all().filter((item) => !item.outcome);
  }

  isAwaited(id: string): boolean {
    const listing = this.#known().get(id);
    return listing !== undefined && isAwaited(listing);
  }

  /** Who asks, in words that tell it from the other askers here. */
  labelOf(id: string): string {
    this.#labels ??= labelsOf(this.#items());
    return this.#labels.get(id) ?? "";
  }

  askerOf(id: string): Who | undefined {
    return this.#known().get(id)?.asker;
  }

  /** Whether this very process asks it. */
  isOwnedHere(id: string): boolean {
    return this.#known().get(id)?.entry?.owner === thisProcess();
  }

  edit(id: string, draft: Draft): void {
    if (!this.getOpen(id)) return;
    this.#sharedDraft(id).pushSoon();
    this.#setDraft(id, draft);
  }

  async submit(id: string, { intent, via, replacement, changes }: Submission): Promise<Submitted> {
    const draft = replacement ?? this.get(id)?.draft;
    const listing = this.#reread(id);
    if (!listing || !draft) return { state: "refused", message: WORDS.notOpen };
    const { item } = listing;
    if (item.outcome && !(item.queued && changes)) return tooLate(item);
    if (item.request.kind === "approval" && intent !== "cancel" && !isAwaited(listing))
      return { state: "refused", message: WORDS.notAwaited };
    const verdict = judge(item.request, draft, intent, via);
    if (!verdict.ok) return { state: "refused", message: verdict.message, q: verdict.q };
    return this.#reply(listing, { intent, via, draft });
  }

  async takeBack(id: string): Promise<string | undefined> {
    const listing = this.#reread(id);
    if (!listing?.item.queued) return listing?.item.outcome ? tooLate(listing.item).message : WORDS.notQueued;
    const draft = takenBackDraft(listing.item);
    const submitted = await this.#reply(listing, { intent: "cancel", via: "inbox", draft, takesBack: true });
    if (submitted.state === "refused") return submitted.message;
    this.edit(id, draft);
    this.#drafts.get(id)?.flush();
    return undefined;
  }

  subscribe(listener: (change: Change) => void): () => void {
    return this.listeners.subscribe(listener);
  }

  #reread(id: string): Listing | undefined {
    const shown = this.#known().get(id);
    return shown && (this.#read(shown.stem) ?? shown);
  }

  async #reply(listing: Listing, content: Omit<Reply, "token" | "to">): Promise<Submitted> {
    const { stem, item } = listing;
    const { id } = item.request;
    const entry = listing.entry as InboxEntry;
    if (this.#replying.has(id)) return { state: "refused", message: "An answer is already on its way." };
    const look = (): Listing => readListing(stem, { folder: this.#folder, isRunning, earlier: listing }) ?? listing;
    // An owner that runs withdraws its own notification.
    const silenced = this.#ringer && isRinging(entry) && !item.source?.running;
    const reply = { ...content, token: newToken(), to: entry.request.id, silenced };
    this.#drafts.get(id)?.flush();
    this.#replying.add(id);
    const submitted = await sendReply(this.#folder, listing, reply, look);
    if (silenced && submitted.state === "queued" && !listing.token) this.#ringer?.withdraw(id, entry);
    this.#replying.delete(id);
    this.#read(stem);
    return submitted;
  }

  #items(): RequestState[] {
    return [...this.#known().values()].map(({ item }) => item);
  }

  #known(): Map<string, Listing> {
    if (!this.#hasRead) this.#readAll();
    return this.#listings;
  }

  #readAll(): void {
    this.#hasRead = true;
    this.#isLoading = true;
    const stems = this.#folder.stems();
    const running = processChecker();
    for (const { stem, entry } of this.#listings.values()) if (entry && !stems.has(stem)) stems.set(stem, new Set());
    for (const [stem, kinds] of stems) this.#read(stem, { isRunning: running, kinds });
    this.#isLoading = false;
    this.#emit({ type: "restored" });
    for (const [stem, kinds] of stems) if (kinds.has("assumed")) this.#onFile(stem, "assumed");
  }

  #onFile(stem: string, kind: Kind): void {
    if (kind === "draft") this.#pullDraft(idOf(stem));
    else if (kind !== "assumed") this.#read(stem);
    else if (this.#parent) takeAssumptions(this.#folder, stem, this.#parent);
  }

  #read(stem: string, known?: Pick<ListingOptions, "isRunning" | "kinds">): Listing | undefined {
    const id = idOf(stem);
    const earlier = this.#listings.get(id);
    if (this.#replying.has(id)) return earlier;
    const listing = readListing(stem, { folder: this.#folder, isRunning, earlier, ...known });
    if (!listing || listing.asker.session === this.#except) return undefined;
    // An id is never used again, so what has ended stays so.
    if (earlier && !earlier.entry && listing.entry) return earlier;
    if (listing.item.chat === this.#except) listing.item = { ...listing.item, chat: undefined };
    const change = changeOf(earlier, listing);
    if (change || !earlier) this.#labels = undefined;
    this.#listings.set(id, earlier && !change ? { ...listing, item: earlier.item } : listing);
    if (!listing.entry) this.#onEnded(id);
    else if (known?.kinds?.has("draft") ?? true) this.#pullDraft(id);
    if (change) this.#emit(change);
    return listing;
  }

  #onEnded(id: string): void {
    this.#drafts.get(id)?.stop();
    this.#drafts.delete(id);
    this.#ended.add(id);
    for (const oldest of this.#ended) {
      if (this.#ended.size <= REMEMBERED) break;
      this.#ended.delete(oldest);
      this.#listings.delete(oldest);
    }
  }

  #pullDraft(id: string): void {
    if (this.#listings.get(id)?.entry) this.#sharedDraft(id).pull();
  }

  #sharedDraft(id: string): SharedDraft {
    const listing = (): Listing => this.#listings.get(id) as Listing;
    const { stem, item } = listing();
    const holder = { get: () => listing().item.draft, set: (draft: Draft) => this.#setDraft(id, draft) };
    const draft = this.#drafts.get(id) ?? new SharedDraft(this.#folder, stem, item.request, holder);
    this.#drafts.set(id, draft);
    return draft;
  }

  #setDraft(id: string, draft: Draft): void {
    const listing = this.#listings.get(id) as Listing;
    this.#listings.set(id, { ...listing, item: { ...listing.item, draft } });
    this.#emit({ type: "edited", id });
  }

  #emit(change: Change): void {
    if (!this.#isLoading) this.listeners.emit(change);
  }
}
