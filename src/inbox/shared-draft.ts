// One process's side of a draft that several edit through a file.
import { emptyDraft } from "../core/draft.ts";
import { isEqual } from "../core/json.ts";
import { mergeDrafts } from "../core/merge.ts";
import type { Draft, Form } from "../core/types.ts";
import type { Folder } from "./folder.ts";
import { newToken } from "./format.ts";

const SHARE_DELAY_MS = 200;

/** Where this process keeps the draft. */
interface DraftHolder {
  get(): Draft;
  set(draft: Draft): void;
}

export class SharedDraft {
  readonly #folder: Folder;
  readonly #stem: string;
  readonly #form: Form;
  readonly #holder: DraftHolder;
  /** The file as this process last read or wrote it. */
  #seen?: { token: string; draft: Draft };
  /** What the holder had at the start. The file, where there is one, is newer than that. */
  readonly #initial: Draft;
  #timer?: NodeJS.Timeout;

  constructor(folder: Folder, stem: string, form: Form, holder: DraftHolder) {
    this.#folder = folder;
    this.#stem = stem;
    this.#form = form;
    this.#holder = holder;
    this.#initial = holder.get();
  }

  /** Takes what others changed, and keeps what was changed here meanwhile. */
  pull(): void {
    const file = this.#folder.read(this.#stem, "draft", this.#form);
    if (!file || file.token === this.#seen?.token) return;
    const base = this.#seen?.draft ?? this.#initial;
    this.#seen = file;
    const mine = this.#holder.get();
    this.#holder.set(mine === base ? file.draft : mergeDrafts(this.#form, [base], mine, file.draft));
  }

  pushSoon(): void {
    this.#timer ??= setTimeout(() => this.push(), SHARE_DELAY_MS);
  }

  push(): void {
    this.pull();
    this.stop();
    const draft = this.#holder.get();
    if (isEqual(draft, this.#seen?.draft ?? emptyDraft(this.#form))) return;
    const file = { token: newToken(), draft };
    if (this.#folder.write(this.#stem, "draft", file)) this.#seen = file;
  }

  /** Writes what `pushSoon` has yet to. */
  flush(): void {
    if (this.#timer) this.push();
  }

  stop(): void {
    clearTimeout(this.#timer);
    this.#timer = undefined;
  }
}
