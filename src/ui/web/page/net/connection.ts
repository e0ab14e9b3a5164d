// One request, as the page has it: its questions, the page's copy of the draft, and what became of it.

import { MAX_IMAGE_BYTES } from "../../../../core/limits.ts";
import { Listeners } from "../../../../core/listeners.ts";
import { hasSameEntries } from "../../../../core/merge.ts";
import type { Draft, Form, Intent, Source, Submitted } from "../../../../core/types.ts";
import { WORDS } from "../../../../core/words.ts";
import type { Intro, Kept, Update } from "../../protocol.ts";
import { call, callForJson, IS_NATIVE, pastText, post, Unreachable } from "./api.ts";
import { type EndReport, endingOf } from "./ending.ts";
import { Follower } from "./follower.ts";
import { LocalDraft } from "./local-draft.ts";
import type { SharedSettings } from "./settings.ts";
import { type Copy, stash, stashed } from "./stash.ts";

const STASH_AFTER_MS = 300;
/** Ends a refusal whose submission may have arrived all the same. */
export const UNTIL_KNOWN = "Whether it was sent will show here.";

/** The request was gone before this page could load it. */
export class Gone extends Error {
  /** What an earlier load of the page could not save. */
  readonly unsent?: Draft;

  constructor(unsent: Draft | undefined) {
    super(WORDS.notOpen);
    this.unsent = unsent;
  }
}

export class PageConnection extends Listeners {
  readonly form: Form;
  readonly title: string;
  /** The project and the agent, or Pi and its session. */
  readonly label?: string;
  /** Where to enter a secret, if this page must not send one. */
  readonly secretElsewhere?: string;
  /** It changes when a queued answer is taken, and goes when the request is reopened. */
  ending?: EndReport;
  source?: Source;
  /** Where the request is that follows an Ask back. */
  next?: string;
  /** The questions whose secret's file is gone. */
  expired: number[] = [];
  /** Undefined in the window, whose address names its request. */
  readonly #id?: string;
  readonly #settings: SharedSettings;
  readonly #follower: Follower;
  readonly #local: LocalDraft;
  readonly #pictures = new Map<string, Promise<Blob>>();
  /** The version of the draft that was submitted from here, unless that is known to have failed. */
  #submitted?: string;
  #stashTimer?: ReturnType<typeof setTimeout>;

  /** A request of the inbox. One with unsaved changes opens without the server. Rejects with a message for the person. */
  static async load(settings: SharedSettings, id: string): Promise<PageConnection> {
    const [intro, copy] = [stashed("intro", id), stashed("unsaved", id)];
    if (intro && copy) return new PageConnection(settings, id, intro, copy);
    return PageConnection.from(settings, await post<Update>("sync", { id }), id);
  }

  /** From the server's first update. Throws if the request is gone. */
  static from(settings: SharedSettings, first: Update, id?: string): PageConnection {
    const { intro, draft, version } = first;
    if (!intro || !draft || !version) throw new Gone(stashed("unsaved", id ?? location.pathname)?.mine);
    const connection = new PageConnection(settings, id, intro, { base: draft, mine: draft, version });
    connection.#receive(first);
    return connection;
  }

  private constructor(settings: SharedSettings, id: string | undefined, intro: Intro, copy: Copy) {
    super();
    this.form = intro.form;
    this.title = intro.title;
    this.label = intro.label;
    this.secretElsewhere = intro.secretElsewhere;
    this.#id = id;
    this.#settings = settings;
    this.#submitted = id && stashed("submitted", id)?.version;
    this.#local = new LocalDraft(id ?? location.pathname, intro, copy);
    this.#follower = new Follower({
      id,
      isUnsaved: () => this.#isUnsaved,
      exchange: async () => {
        const message = this.#local.message(this.#isOnline && !this.ending);
        this.#receive(await post<Update>("sync", { id, ...message }));
      },
      changed: () => {
        this.#watchForHiding();
        this.emit();
      },
    });
    if (this.#isUnsaved) void this.#follower.sync();
    this.#watchForHiding();
  }

  get draft(): Draft {
    return this.#local.copy.mine;
  }

  get isBehindStash(): boolean {
    return this.#local.isBehindStash;
  }

  /** What the person must know while the server cannot be reached, or refuses the saves. */
  get warning(): string | undefined {
    const { failure } = this.#follower;
    if (!failure || this.ending?.delivery === "sent") return undefined;
    if (this.ending) return failure.message;
    if (failure instanceof Unreachable) return `${failure.message} What you enter is kept here until it is back.`;
    return `Your changes are kept only in this page. ${failure.message}`;
  }

  /** Follows the request until `stop`. */
  start(): void {
    this.#follower.start();
  }

  /** What is unsaved is still saved. Of a request that has ended, the person has now seen it, and it goes. */
  stop(): void {
    this.#follower.stop();
    this.#local.stash(!this.ending);
  }

  edit(draft: Draft): void {
    if (this.ending || draft === this.draft) return;
    this.#local.edit(draft);
    this.#watchForHiding();
    this.#stashTimer ??= setTimeout(() => {
      this.#stashTimer = undefined;
      const before = this.draft;
      if (!this.ending) this.#local.stash();
      if (this.draft !== before) this.emit();
    }, STASH_AFTER_MS);
    if (this.#isOnline) void this.#follower.sync();
    this.emit();
  }

  /** Sends the draft as it is now, unless it turns out to have changed elsewhere. Never rejects, and never tries again. */
  async submit(intent: Intent): Promise<Submitted> {
    const [shown, earlier] = [this.draft, this.#submitted];
    const failure = await this.#flush();
    if (this.ending) return this.ending.here ? { state: "sent" } : { state: "refused", message: WORDS.notOpen };
    if (failure) {
      const message = earlier ? `${pastText(failure)} ${UNTIL_KNOWN}` : `Nothing was sent. ${pastText(failure)}`;
      return { state: "refused", message };
    }
    if (!hasSameEntries(this.form, shown, this.draft)) return { state: "refused", message: WORDS.changed };
    this.#remember(this.#local.copy.version);
    try {
      const submitted = await post<Submitted>("submit", { id: this.#id, intent, draft: shown });
      if (submitted.state === "refused") this.#remember(earlier);
      // The person sees the end, or what stands in the way, together with the verdict.
      await this.#follower.sync();
      return submitted;
    } catch (error) {
      const isInDoubt = error instanceof Unreachable;
      if (!isInDoubt) this.#remember(earlier);
      void this.#follower.sync();
      return {
        state: "refused",
        message: `${pastText(error)} ${isInDoubt || earlier ? UNTIL_KNOWN : "Nothing was sent."}`,
      };
    }
  }

  /** Opens a queued answer again, with its draft. Rejects with a message for the person. */
  async takeBack(): Promise<void> {
    await post("take-back", { id: this.#id }).finally(this.#follower.sync);
  }

  /** Resolves to the picture's path, for an answer's `images`. Rejects with a message for the person. */
  async upload(file: Blob): Promise<string> {
    if (file.size > MAX_IMAGE_BYTES) throw new Error(`It is over the limit of ${MAX_IMAGE_BYTES / 1024 / 1024} MB.`);
    const body = await file.arrayBuffer().catch(() => {
      throw new Error("It cannot be read.");
    });
    const { path } = await callForJson<Kept>(this.#pictureAddress(), body);
    this.#pictures.set(path, Promise.resolve(file));
    return path;
  }

  /** An attached picture's content. */
  picture(path: string): Promise<Blob> {
    const content = this.#pictures.get(path) ?? call(this.#pictureAddress(path));
    this.#pictures.set(path, content);
    content.catch(() => this.#pictures.delete(path));
    return content;
  }

  /** Resolves to the path of the value's file, for an answer's `secret`. Rejects with a message for the person. */
  async keepSecret(value: string): Promise<string> {
    if (this.secretElsewhere) throw new Error(this.secretElsewhere);
    return (await post<Kept>("secret", { id: this.#id, value })).path;
  }

  /** Saves, and closes the native window. Rejects with a message for the person. */
  async leave(): Promise<void> {
    const failure = await this.#flush();
    if (failure) throw failure;
    if (IS_NATIVE) await post("close");
  }

  /** The native window cannot open a link itself. */
  async openLink(url: string): Promise<void> {
    await post("link", { url });
  }

  get #isOnline(): boolean {
    return !(this.#follower.failure instanceof Unreachable);
  }

  get #isUnsaved(): boolean {
    return !this.ending && this.#local.isUnsaved;
  }

  readonly #saveAtOnce = (): void => {
    post("sync", { id: this.#id, ...this.#local.message(true) }).catch(() => {});
    this.#local.stash();
  };

  /** Only while something is unsaved, since the listener keeps the whole request in memory. */
  #watchForHiding(): void {
    if (this.#isUnsaved) addEventListener("pagehide", this.#saveAtOnce);
    else removeEventListener("pagehide", this.#saveAtOnce);
  }

  #pictureAddress(path = ""): string {
    return `picture?${new URLSearchParams({ id: this.#id ?? "", path })}`;
  }

  #remember(version: string | undefined): void {
    this.#submitted = version;
    if (this.#id) stash("submitted", this.#id, version ? { version } : undefined);
  }

  #receive(update: Update): void {
    const { settings, source, expired = [], end } = update;
    this.#settings.receive(settings);
    // The server forgets an ending after a while, which changes nothing about it.
    if (end?.status === "gone" && this.ending?.delivery === "sent") return;
    this.#local.receive(update);
    const { base, mine } = this.#local.copy;
    const hadEnded = this.ending !== undefined;
    if (hadEnded && !end) this.#remember(undefined);
    const here = end?.version !== undefined && end.version === this.#submitted;
    this.ending = end && endingOf(this.form, { ...end, here }, base, mine);
    if (end ? !hadEnded : mine === base) this.#local.stash(!end || this.ending?.unsent !== undefined);
    this.source = source;
    this.next = update.next;
    this.expired = expired;
  }

  /** Resolves once the server has this page's changes, or else to why it has not. */
  async #flush(): Promise<Error | undefined> {
    while (this.#isUnsaved || !this.#isOnline) {
      await this.#follower.sync();
      if (this.#follower.failure) return this.#follower.failure;
    }
    return undefined;
  }
}
