// The asker's side of the inbox: keeps the folder in step with one session's store.

import type { Settings } from "../core/settings.ts";
import { clean } from "../core/text.ts";
import type { Change } from "../store/requests.ts";
import { freshState } from "../store/requests.ts";
import type { Store } from "../store/store.ts";
import { tryLock } from "../system/lock.ts";
import { isRunning, thisProcess } from "../system/process.ts";
import { Folder, RECOVERY_MS } from "./folder.ts";
import { type Asker, type InboxEntry, type Kind, newToken } from "./format.ts";
import { groupOf } from "./group.ts";
import { type Owner, Posting } from "./posting.ts";
import { Ringer } from "./ring/ringer.ts";
import { ACKNOWLEDGEMENT_MS, sweep } from "./sweep.ts";

export interface PublisherOptions {
  /** Our folder in the agent directory. */
  data: string;
  store: Store;
  asker: Asker;
  settings: { readonly values: Settings };
  warn(message: string): void;
}

function cleaned({ agent, cwd, name, resume, ...rest }: Asker): Asker {
  return { ...rest, agent: clean(agent), cwd: clean(cwd), name: name && clean(name), resume: resume && clean(resume) };
}

export class Publisher {
  readonly #owner: Owner;
  readonly #group: string;
  /** By the store's id. */
  readonly #postings = new Map<string, Posting>();
  /** The stems of requests that another process with this session has published, by the store's id. */
  readonly #foreign = new Map<string, string>();
  #unsubscribe?: () => void;
  #unwatch?: () => void;
  #sweep?: NodeJS.Timeout;
  #recovery?: NodeJS.Timeout;
  #hasEndedSince = false;

  constructor({ data, store, asker, settings, warn }: PublisherOptions) {
    const ringer = new Ringer(data, settings, warn);
    const folder = new Folder(data, warn, () => this.#recoverLater());
    this.#owner = { folder, store, asker: cleaned(asker), ringer, warn };
    this.#group = groupOf(asker.session);
  }

  /** Takes over what the session left in the inbox, takes the queued replies, and follows the store from then on. */
  start(): void {
    this.#unsubscribe ??= this.#owner.store.subscribe((change) => this.#onChange(change));
    this.#sync();
    this.takeReplies();
  }

  takeReplies(): void {
    for (const posting of [...this.#postings.values()]) posting.takeReply();
  }

  /** False if the inbox could not be written, so that nobody can answer there. */
  isPublished(id: string): boolean {
    return this.#postings.get(id)?.isWritten ?? false;
  }

  /** Rings without the wait of `notifyAfter`. */
  ringNow(id: string): void {
    this.#postings.get(id)?.ring();
  }

  rename(name: string | undefined): void {
    this.#owner.asker = cleaned({ ...this.#owner.asker, name });
    for (const posting of this.#postings.values()) posting.publish();
  }

  /**
   * Leaves the open requests for answers to be queued. They end instead if the session has no file to come back to,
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
    else if (change.type === "asked") this.#publish(change.id);
    else if (change.type === "edited") this.#postings.get(change.id)?.onEdited();
    else if (change.type === "waiting") this.#postings.get(change.id)?.onWaiting();
    else if (change.type === "settled") this.#end(change.id);
    else if (change.type === "held") this.#publishHeld(change.id);
  }

  #publishHeld(id: string): void {
    const { folder, store } = this.#owner;
    for (const [stem, kinds] of folder.stems(this.#group)) {
      const ending = kinds.has("done") ? folder.read(stem, "done") : undefined;
      if (ending?.request.id === id) folder.write(stem, "done", { ...ending, held: store.get(id)?.held });
    }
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
    for (const [id, posting] of this.#postings) {
      if (store.getOpen(id)) posting.publish();
      else this.#end(id);
    }
    const own = new Set([...this.#postings.values()].map(({ stem }) => stem));
    for (const [stem, kinds] of folder.stems(this.#group)) {
      if (!kinds.has("open") || own.has(stem)) continue;
      if (kinds.has("done")) folder.remove(stem, "open", "reply", "draft");
      else this.#adopt(stem);
    }
    for (const { request } of store.open()) this.#publish(request.id);
  }

  #publish(id: string): void {
    const item = this.#owner.store.getOpen(id);
    if (!item || item.request.origin.kind === "sample" || this.#postings.has(id) || this.#foreign.has(id)) return;
    this.#post(new Posting(this.#owner, this.#group + newToken(), item), id);
  }

  /** The watch starts before the entry is written, so no reply is missed. */
  #post(posting: Posting, id: string): void {
    this.#postings.set(id, posting);
    this.#watchWhileNeeded();
    this.#owner.folder.ensure();
    posting.publish();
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
        if (isFree(entry)) this.#takeOver(stem, entry);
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
    if (item) this.#takeOver(stem, item);
    else folder.remove(stem, "open");
  }

  #takeOver(stem: string, { request, rung }: Pick<InboxEntry, "request" | "rung">): void {
    const { store } = this.#owner;
    const { id } = request;
    const posting = new Posting(this.#owner, stem, store.get(id) ?? freshState(request), rung);
    this.#foreign.delete(id);
    if (store.getOpen(id) && !this.#postings.has(id)) {
      this.#post(posting, id);
      posting.takeReply();
    } else {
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
    sweep(this.#owner.folder);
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
