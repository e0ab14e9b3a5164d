// This page's copy of the draft: what it has to save, and how the server's draft joins it.
import { hasSameEntries, mergeDrafts } from "../../../../core/merge.ts";
import type { Draft } from "../../../../core/types.ts";
import type { Intro, Sync, Update } from "../../protocol.ts";
import { IS_INBOX } from "./api.ts";
import { type Copy, stash, stashed } from "./stash.ts";

/** A server that crashes loses what it took within this time. */
const AT_RISK_MS = 2000;

export class LocalDraft {
  readonly #name: string;
  readonly #intro: Intro;
  #copy: Copy;
  #run?: string;
  /** The server's drafts just before the last one. After a restart it may be back at any of them. */
  #atRisk: { draft: Draft; at: number }[] = [];
  /** What this tab last stashed, or started from. All tabs share the stash, so anything else there is another's. */
  #stashed?: Draft;

  /** Starts from what is stashed under `name`, or else from `copy`. */
  constructor(name: string, intro: Intro, copy: Copy) {
    const left = stashed("unsaved", name);
    this.#name = name;
    this.#intro = intro;
    this.#copy = left ?? copy;
    this.#stashed = left?.mine;
  }

  get copy(): Readonly<Copy> {
    return this.#copy;
  }

  get isUnsaved(): boolean {
    return this.#copy.mine !== this.#copy.base || this.#copy.offered !== undefined;
  }

  /** Whether another tab has stashed entries since this copy was made. */
  get isBehindStash(): boolean {
    return !this.isUnsaved && this.#stashedByOther() !== undefined;
  }

  edit(mine: Draft): void {
    this.#copy = { ...this.#copy, mine };
  }

  /** The next `sync`. After a save without a reply, the page first learns what the server has. */
  message(maySave: boolean): Sync {
    const { offered, mine, version } = this.#copy;
    if (offered || !this.isUnsaved || !maySave) return { version };
    this.#copy = { ...this.#copy, offered: mine };
    return { version, save: mine };
  }

  receive({ run, saved, draft, version = this.#copy.version }: Update): void {
    const { form } = this.#intro;
    const { base, mine, offered } = this.#copy;
    const from = saved && offered ? offered : base;
    const theirs = draft ?? from;
    const lost = run === this.#run ? [] : this.#atRisk.map(({ draft }) => draft);
    const merged = mergeDrafts(form, [from, ...(offered ? [offered] : []), ...lost], mine, theirs);
    const isInStep = mine === from && hasSameEntries(form, merged, theirs);
    this.#run = run;
    this.#atRisk = this.#atRisk.filter(({ at }) => Date.now() - at < AT_RISK_MS);
    if (theirs !== base) this.#atRisk.push({ draft: base, at: Date.now() });
    this.#copy = { base: isInStep ? merged : theirs, mine: merged, version };
  }

  /**
   * Keeps the copy in the browser if it has entries that the server may lack and they are `isWanted`. What another tab
   * has stashed joins the copy then, and is otherwise left for that tab to save.
   */
  stash(isWanted = true): void {
    const { base, mine, offered = base } = this.#copy;
    const isKept = isWanted && ![base, offered].every((each) => hasSameEntries(this.#intro.form, mine, each));
    const other = this.#stashedByOther();
    if (other && isKept) this.#join(other);
    if (isKept || !other) {
      const isThere = stashed("unsaved", this.#name) !== undefined;
      stash("unsaved", this.#name, isKept ? this.#copy : undefined);
      if (IS_INBOX && isKept !== isThere) stash("intro", this.#name, isKept ? this.#intro : undefined);
    }
    this.#stashed = isKept ? this.#copy.mine : undefined;
  }

  #stashedByOther(): Copy | undefined {
    const copy = stashed("unsaved", this.#name);
    return copy && this.#stashed && hasSameEntries(this.#intro.form, copy.mine, this.#stashed) ? undefined : copy;
  }

  /** The person types in this tab, so its entries stand and its cursor stays. */
  #join(other: Copy): void {
    const { form } = this.#intro;
    const { mine } = this.#copy;
    const entries = mergeDrafts(form, [this.#stashed ?? other.base], other.mine, mine);
    this.edit(mergeDrafts(form, [mine], mine, entries));
  }
}
