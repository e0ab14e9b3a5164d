// The asker's side of the inbox: keeps the folder in step with one session's store.

import type { Settings } from "../core/settings.ts";
import { clean } from "../core/text.ts";
import type { Draft, Request } from "../core/types.ts";
import type { Change, RequestState } from "../store/requests.ts";
import { freshState } from "../store/requests.ts";
import type { Store } from "../store/store.ts";
import { tryLock } from "../system/lock.ts";
import { isRunning, thisProcess } from "../system/process.ts";
import { Folder, RECOVERY_MS, splitName } from "./folder.ts";
import { groupOf, type InboxEntry, type Kind, newToken, type Who } from "./format.ts";
import { keepServed } from "./page/keep-served.ts";
import { type Owner, Posting } from "./posting.ts";
import { Ringer } from "./ring/ringer.ts";
import { ACKNOWLEDGEMENT_MS, sweep } from "./sweep.ts";

export interface PublisherOptions {
  /** Our folder in the agent directory. */
  data: string;
  store: Store;
  who: Who;
  settings: { readonly values: Settings };
  warn(message: string): void;
  /** For a session without a file: an outcome may yet lose to the client's own dialog, so it is acknowledged only at `close`. */
  awaitsReceipt?: boolean;
}

function cleaned({ agent, cwd, name, resume, ...rest }: Who): Who {
  return { ...rest, agent: clean(agent), cwd: clean(cwd), name: name && clean(name), resume: resume && clean(resume) };
}

/** Whether the request belongs in the inbox: it is open, or its outcome can still be changed. */
function isListed(item: RequestState | undefined): item is RequestState {
  return item !== undefined && item.request.origin.kind !== "sample" && (!item.outcome || item.queued !== undefined);
}

export class Publisher {
  readonly #owner: Owner;
  readonly #data: string;
  readonly #group: string;
  readonly #awaitsReceipt: boolean;
  /** By the store's id. */
  readonly #postings = new Map<string, Posting>();
  /** The stems of requests that another process with this session has published, by the store's id. */
  readonly #foreign = new Map<string, string>();
  #unsubscribe?: () => void;
  #unwatch?: () => void;
  #sweep?: NodeJS.Timeout;
  #recovery?: NodeJS.Timeout;
  #hasEndedSince = false;

  constructor({ data, store, who, settings, warn, awaitsReceipt = false }: PublisherOptions) {
    const ringer = new Ringer(data, settings, warn);
    const folder = new Folder(data, warn, () => this.#recoverLater());
    this.#owner = { folder, store, asker: cleaned(who), ringer, warn };
    this.#data = data;
    this.#group = groupOf(who.session);
    this.#awaitsReceipt = awaitsReceipt;
  }

  /** Takes over what the session left in the inbox, takes the queued replies, and follows the store from then on. */
  start(): void {
    this.#unsubscribe ??= this.#owner.store.subscribe((change) => this.#onChange(change));
    this.takeReplies();
    this.#sync();
  }

  takeReplies(): void {
    for (const posting of [...this.#postings.values()]) posting.takeReply();
  }

  /** False if the inbox could not be written, so that nobody can answer there. */
  isPublished(id: string): boolean {
    return this.#postings.get(id)?.isWritten ?? false;
  }

  /** The answers that are queued for other sessions, with the requests that they were given for. */
  queuedElsewhere(): { request: Request; draft: Draft }[] {
    const { folder } = this.#owner;
    return folder.names().flatMap((name) => {
      const stem = name.endsWith(".reply") && !name.startsWith(this.#group) && splitName(name)?.stem;
      const request = stem && folder.read(stem, "open")?.request;
      const reply = stem && request ? folder.read(stem, "reply", request) : undefined;
      return request && reply?.intent === "send" ? [{ request, draft: reply.draft }] : [];
    });
  }

  /** Rings without the wait of `notifyAfter`. */
  ringNow(id: string): void {
    this.#postings.get(id)?.ring();
  }

  /** Starts the wait of `notifyAfter` anew. */
  postponeRing(id: string): void {
    this.#postings.get(id)?.armRing();
  }

  rename(name: string | undefined): void {
    this.#owner.asker = cleaned({ ...this.#owner.asker, name });
    for (const posting of this.#postings.values()) posting.publish();
  }

  /**
   * Leaves the requests in the inbox, where answers can be queued and changed. They end instead if the session has no file to come back to,
   * or has `moved` to a fork, which publishes its own. Resolves when the last notification is out.
   */
  async close({ moved = false } = {}): Promise<void> {
    this.#unsubscribe?.();
    this.#unsubscribe = undefined;
    for (const posting of this.#postings.values()) {
      if (moved || !this.#owner.asker.file) posting.end();
      else posting.leave();
    }
    this.#postings.clear();
    this.#foreign.clear();
    this.#watchWhileNeeded();
    if (this.#sweep) this.#sweepNow();
    await this.#owner.ringer.idle();
  }

  /** What could not be written is missing from the folder, and what could not be removed would go on taking answers. */
  #recoverLater(): void {
    this.#recovery ??= setTimeout(() => {
      this.#recovery = undefined;
      if (this.#unsubscribe) this.start();
    }, RECOVERY_MS).unref();
  }

  #onChange(change: Change): void {
    if (change.type === "restored") this.#sync();
    else if (change.type === "edited") this.#postings.get(change.id)?.onEdited();
    else if (change.type === "waiting") this.#postings.get(change.id)?.onWaiting();
    else this.#update(change.id);
  }

  #onFile(stem: string, kind: Kind): void {
    if (!stem.startsWith(this.#group)) return;
    const posting = [...this.#postings.values()].find((each) => each.stem === stem);
    const foreign = [...this.#foreign.values()];
    // The other process may have ended, and then this one takes over all that it had.
    if (!posting && foreign.includes(stem)) for (const each of foreign) this.#adopt(each);
    else if (kind === "draft") posting?.pullDraft();
    else if (kind === "reply") posting?.takeReply();
  }

  #sync(): void {
    const { folder, store } = this.#owner;
    for (const id of [...this.#postings.keys()]) this.#update(id);
    const own = new Set([...this.#postings.values()].map(({ stem }) => stem));
    for (const [stem, kinds] of folder.stems(this.#group)) {
      if (!kinds.has("open") || own.has(stem)) continue;
      if (kinds.has("done")) folder.removeEntry(stem);
      else this.#adopt(stem);
    }
    for (const item of store.all())
      if (isListed(item) && !this.#postings.has(item.request.id)) this.#update(item.request.id);
  }

  #update(id: string): void {
    const item = this.#owner.store.get(id);
    const posting = this.#postings.get(id);
    if (this.#awaitsReceipt && item?.outcome) return;
    if (!isListed(item)) this.#end(id);
    else if (posting) posting.publish();
    else if (!this.#foreign.has(id)) this.#post(new Posting(this.#owner, this.#group + newToken(), item), id);
  }

  /** The watch starts before the entry is written, so no reply is missed. One that is there is newer than the journal. */
  #post(posting: Posting, id: string): void {
    this.#postings.set(id, posting);
    this.#watchWhileNeeded();
    this.#owner.folder.ensure();
    posting.takeReply();
    if (this.#postings.has(id)) posting.publish();
    if (this.#owner.store.getOpen(id)) keepServed(this.#data, this.#owner.warn);
  }

  /** Becomes the owner of an entry of this session, unless another running process is. */
  #adopt(stem: string): void {
    const { folder } = this.#owner;
    folder.attempt(() => {
      const seen = folder.read(stem, "open");
      if (!seen) return folder.isDamaged(stem, "open") ? this.#replaceDamaged(stem) : undefined;
      const { id } = seen.request;
      this.#foreign.set(id, stem);
      this.#watchWhileNeeded();
      const isFree = (entry?: InboxEntry): entry is InboxEntry =>
        entry !== undefined && (entry.owner === thisProcess() || !isRunning(entry.owner));
      const release = isFree(seen) ? tryLock(folder.pathOf(stem, "lock")) : undefined;
      if (!release) return;
      try {
        const entry = folder.read(stem, "open");
        if (isFree(entry)) this.#takeOver(stem, entry.request, entry);
      } finally {
        release();
      }
    });
  }

  /** A power cut can tear an entry, since only replies are flushed to the disk. Its queued reply still counts. */
  #replaceDamaged(stem: string): void {
    const { folder, store } = this.#owner;
    const reply = folder.read(stem, "reply");
    const item = reply && store.get(reply.to);
    if (item) this.#takeOver(stem, item.request);
    else folder.remove(stem, "open");
  }

  #takeOver(stem: string, request: Request, left?: InboxEntry): void {
    const { store } = this.#owner;
    const { id } = request;
    const posting = new Posting(this.#owner, stem, store.get(id) ?? freshState(request), left);
    this.#foreign.delete(id);
    if (isListed(store.get(id)) && !this.#postings.has(id)) this.#post(posting, id);
    else {
      posting.end();
      this.#watchWhileNeeded();
    }
  }

  #end(id: string): void {
    const posting = this.#postings.get(id);
    if (!posting) return;
    this.#postings.delete(id);
    posting.end();
    this.#watchWhileNeeded();
    this.#sweepLater();
  }

  /** Sweeps when the ending that was just written may go. One that comes meanwhile gets the sweep after. */
  #sweepLater(): void {
    this.#hasEndedSince = this.#sweep !== undefined;
    this.#sweep ??= setTimeout(() => {
      this.#sweepNow();
      if (this.#hasEndedSince) this.#sweepLater();
    }, 2 * ACKNOWLEDGEMENT_MS).unref();
  }

  #sweepNow(): void {
    clearTimeout(this.#sweep);
    this.#sweep = undefined;
    sweep(this.#owner.folder, this.#owner.ringer);
  }

  #watchWhileNeeded(): void {
    if (this.#postings.size + this.#foreign.size > 0) {
      this.#unwatch ??= this.#owner.folder.watch(
        (stem, kind) => this.#onFile(stem, kind),
        () => this.start(),
      );
    } else {
      this.#unwatch?.();
      this.#unwatch = undefined;
    }
  }
}
