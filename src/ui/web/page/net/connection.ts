// One request, as the page has it: the shared draft with this page's changes on top, and what became of it.

import { MAX_IMAGE_BYTES } from "../../../../core/limits.ts";
import { Listeners } from "../../../../core/listeners.ts";
import { diffDrafts } from "../../../../core/patch.ts";
import type { Draft, Form, Intent, Source, Submitted } from "../../../../core/types.ts";
import { WORDS } from "../../../../core/words.ts";
import type { Intro, Kept, Submit, Sync, Update } from "../../protocol.ts";
import { call, callForJson, IS_NATIVE, pastText, post, Unpaired, Unreachable } from "./api.ts";
import { type Ending, endingOf } from "./ending.ts";
import { type Copy, caughtUp } from "./local-draft.ts";
import { Poller } from "./poller.ts";
import { newSender } from "./send.ts";
import type { SharedSettings } from "./settings.ts";
import { Stash } from "./stash.ts";

const STASH_AFTER_MS = 300;

/** The request was gone before this page could load it. */
export class Gone extends Error {
  /** What an earlier load of the page could not save. */
  readonly unsent?: Draft;

  constructor(unsent: Draft | undefined) {
    super(WORDS.notOpen);
    this.unsent = unsent;
  }
}

export class Connection extends Listeners {
  readonly form: Form;
  readonly title: string;
  /** The project and the agent, or Pi and its session. */
  readonly label?: string;
  /** Where to enter a secret, if this page must not send one. */
  readonly secretElsewhere?: string;
  /** It changes when a queued or held answer is taken, and goes when the request is reopened. */
  ending?: Ending;
  source?: Source;
  readonly #sender: Pick<Sync, "id" | "client">;
  readonly #poller: Poller<Update>;
  readonly #stash: Stash;
  readonly #pictures = new Map<string, Promise<string>>();
  /** Every version that the server has had. One of them after a restart means that it lost the later ones. */
  readonly #versions = new Set<string>();
  #copy: Copy;
  #run: string;
  #saves = 0;
  #stashTimer?: ReturnType<typeof setTimeout>;
  #submission?: Promise<Submitted>;

  /** Rejects with a message for the person. */
  static async load(settings: SharedSettings, id: string): Promise<Connection> {
    const sender = newSender(id);
    const first = await post<Update>("sync", sender);
    settings.receive(first.settings);
    return Connection.from(settings, first, sender);
  }

  /** From the server's first update. Throws if the request is gone. */
  static from(settings: SharedSettings, first: Update, sender = newSender(undefined)): Connection {
    const { intro, draft, version } = first;
    if (!intro || !draft || !version) throw new Gone(new Stash(sender.id).take()?.mine);
    return new Connection(settings, sender, intro, { base: draft, mine: draft, version }, first);
  }

  private constructor(
    settings: SharedSettings,
    sender: Pick<Sync, "id" | "client">,
    intro: Intro,
    copy: Copy,
    first: Update,
  ) {
    super();
    this.form = intro.form;
    this.title = intro.title;
    this.label = intro.label;
    this.secretElsewhere = intro.secretElsewhere;
    this.#sender = sender;
    this.#run = first.run;
    this.#stash = new Stash(sender.id);
    this.#copy = this.#stash.take() ?? copy;
    this.#poller = new Poller("sync", settings, {
      isUnsaved: () => this.#isUnsaved,
      message: () => this.#message(),
      receive: (update) => this.#receive(update),
      changed: () => this.emit(),
    });
    this.#receive(first);
    addEventListener("pagehide", () => {
      if (this.#isUnsaved) post("sync", this.#save()).catch(() => {});
      this.#stash.put(this.#copy);
    });
  }

  get draft(): Draft {
    return this.#copy.mine;
  }

  get online(): boolean {
    const { failure } = this.#poller;
    return !(failure instanceof Unreachable || failure instanceof Unpaired);
  }

  /** What the person must know while the server cannot be reached, or refuses the saves. */
  get warning(): string | undefined {
    const { failure } = this.#poller;
    if (!failure || this.ending?.delivery === "sent") return undefined;
    if (this.ending) return failure.message;
    if (failure instanceof Unreachable) return `${failure.message} What you enter is kept here until it is back.`;
    return `Your changes are kept only in this page. ${failure.message}`;
  }

  /** Follows the request until `stop`. */
  start(): void {
    this.#poller.start();
  }

  /** What is unsaved is still saved. */
  stop(): void {
    this.#poller.stop();
  }

  edit(draft: Draft): void {
    if (this.ending || draft === this.draft) return;
    this.#copy = { ...this.#copy, mine: draft };
    this.#stashTimer ??= setTimeout(() => {
      this.#stashTimer = undefined;
      this.#stash.put(this.#copy);
    }, STASH_AFTER_MS);
    if (this.online) this.#poller.hurry();
    this.emit();
  }

  /** Sends the draft as it is now. Never rejects, and never tries again by itself. A second call joins the first. */
  submit(intent: Intent): Promise<Submitted> {
    this.#submission ??= this.#submit({ ...this.#sender, intent, draft: this.draft }).finally(() => {
      this.#submission = undefined;
    });
    return this.#submission;
  }

  /** Resolves to the picture's path, for an answer's `images`. Rejects with a message for the person. */
  async upload(file: Blob): Promise<string> {
    if (file.size > MAX_IMAGE_BYTES) throw new Error(`It is over the limit of ${MAX_IMAGE_BYTES / 1024 / 1024} MB.`);
    const body = await file.arrayBuffer().catch(() => {
      throw new Error("It cannot be read.");
    });
    const { path } = await callForJson<Kept>(this.#pictureAddress(), { body });
    this.#pictures.set(path, Promise.resolve(URL.createObjectURL(file)));
    return path;
  }

  /** An address at which an `img` can show an attached picture. */
  picture(path: string): Promise<string> {
    const address = this.#pictures.get(path) ?? call(this.#pictureAddress(path), {}).then(URL.createObjectURL);
    this.#pictures.set(path, address);
    address.catch(() => this.#pictures.delete(path));
    return address;
  }

  /** Resolves to the path of the value's file, for an answer's `secret`. Rejects with a message for the person. */
  async keepSecret(value: string): Promise<string> {
    if (this.secretElsewhere) throw new Error(this.secretElsewhere);
    return (await post<Kept>("secret", { id: this.#sender.id, value })).path;
  }

  /** Saves, and closes the native window. Rejects with a message for the person. */
  async leave(): Promise<void> {
    await this.#flush();
    if (IS_NATIVE) await post("close");
  }

  /** The native window cannot open a link itself. */
  async openLink(url: string): Promise<void> {
    await post("link", { url });
  }

  get #isUnsaved(): boolean {
    return !this.ending && (this.#copy.mine !== this.#copy.base || this.#copy.offered !== undefined);
  }

  #pictureAddress(path = ""): string {
    return `picture?${new URLSearchParams({ id: this.#sender.id ?? "", path })}`;
  }

  #save(): Sync {
    const { base, mine, version } = this.#copy;
    return { ...this.#sender, version, save: { n: ++this.#saves, patch: diffDrafts(base, mine) } };
  }

  /** After a save without a reply, the page first learns what the server has. */
  #message(): Sync {
    const { offered, mine, version } = this.#copy;
    if (offered || !this.#isUnsaved || !this.online) return { ...this.#sender, version };
    this.#copy = { ...this.#copy, offered: mine };
    return this.#save();
  }

  #receive(update: Update): void {
    const { run, version, saved, end } = update;
    const isStepBack = run !== this.#run && !saved && version !== undefined && this.#versions.has(version);
    this.#run = run;
    this.source = update.source;
    if (version !== undefined) this.#versions.add(version);
    this.#copy = caughtUp(this.#copy, update, isStepBack);
    const { base, mine } = this.#copy;
    if (mine === base) this.#stash.put(this.#copy);
    this.ending = end && endingOf(this.form, { ...end, here: end.here || this.ending?.here === true }, base, mine);
  }

  async #flush(): Promise<void> {
    while (this.#isUnsaved || !this.online) await this.#poller.next();
  }

  async #submit(message: Submit): Promise<Submitted> {
    try {
      await this.#flush();
    } catch (error) {
      return { state: "refused", message: `Nothing was sent. ${pastText(error)}` };
    }
    try {
      return await post<Submitted>("submit", message);
    } catch (error) {
      const outcome = error instanceof Unreachable ? "Whether it was sent will show here." : "Nothing was sent.";
      return { state: "refused", message: `${pastText(error)} ${outcome}` };
    } finally {
      this.#poller.hurry();
    }
  }
}
