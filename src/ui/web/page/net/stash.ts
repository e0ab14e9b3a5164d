// What the browser keeps of a request through a reload or a closed tab, for a week.
import type { Draft } from "../../../../core/types.ts";
import type { Intro } from "../../protocol.ts";
import { stored, storedNames } from "./storage.ts";

const LIFETIME_MS = 7 * 24 * 60 * 60 * 1000;

/** The page's copy of the draft. */
export interface Copy {
  /** The server's draft, when it was last heard from. */
  base: Draft;
  version: string;
  /** What the page shows. It is `base` itself when nothing is unsaved. */
  mine: Draft;
  /** Sent without a reply so far: the server may or may not have it. */
  offered?: Draft;
}

interface Stashed {
  /** The copy, while it has entries that the server lacks. */
  unsaved: Copy;
  /** The questions of such a copy, so that it opens without the server. */
  intro: Intro;
  /** The version of the draft that this browser last submitted. */
  submitted: { version: string };
}

export function stashed<Kind extends keyof Stashed>(kind: Kind, id: string): Stashed[Kind] | undefined {
  return stored<Stashed[Kind]>(`${kind} ${id}`).get();
}

/** Undefined removes it. */
export function stash<Kind extends keyof Stashed>(kind: Kind, id: string, value: Stashed[Kind] | undefined): void {
  stored(`${kind} ${id}`).set(value && { ...value, at: Date.now() });
}

export function unsavedIds(): string[] {
  return storedNames().flatMap((name) => /^unsaved (.*)/.exec(name)?.[1] ?? []);
}

export function removeOldStashes(): void {
  for (const entry of storedNames().map(stored<{ at?: number }>))
    if (Date.now() - (entry.get()?.at ?? Infinity) > LIFETIME_MS) entry.set(undefined);
}
