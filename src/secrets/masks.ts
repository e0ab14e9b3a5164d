// The fingerprints that outlast a value. A value can be guessed from them, so they stay only while they may be needed:
// a secret's for 30 days, and those of what a session has masked until that session is gone too.
import { existsSync, rmSync, statSync, utimesSync } from "node:fs";
import { basename, join } from "node:path";
import * as v from "valibot";
import { attempt } from "../core/attempt.ts";
import { KEPT_MS, pathsIn, readStored, writeStored } from "../system/files.ts";
import { shortHash } from "../system/hash.ts";
import { type Fingerprint, FingerprintSchema, fingerprintsOf } from "./fingerprints.ts";
import { type Spelling, spellings } from "./spellings.ts";

export const DAY_MS = 24 * 60 * 60 * 1000;

/** A session's file, and the time of its first entry, which its forks share. */
const SessionSchema = v.object({ file: v.string(), began: v.number() });
export type MaskingSession = v.InferOutput<typeof SessionSchema>;

const MasksSchema = v.object({
  v: v.picklist([1, 2]),
  /** Without it, they are a secret's, and the file has that secret's name and time. */
  session: v.optional(SessionSchema),
  fingerprints: v.array(FingerprintSchema),
});

export function masksPath(data: string, name = ""): string {
  return join(data, "masks", name);
}

function allPaths(data: string): string[] {
  return attempt(() => pathsIn(masksPath(data))) ?? [];
}

function timeOf(path: string): number {
  return attempt(() => statSync(path).mtimeMs) ?? 0;
}

/** Throws if they cannot be stored. */
export function keepMasks(data: string, name: string, value: string): void {
  writeStored(masksPath(data, name), { v: 2, fingerprints: fingerprintsOf(spellings(value)) });
}

/** Adds to what the session has masked. Throws if that cannot be stored. */
export function holdMasks(data: string, session: MaskingSession, texts: Spelling[]): void {
  const path = masksPath(data, shortHash(session.file, 16));
  const held = readStored(MasksSchema, path)?.fingerprints ?? [];
  const all = [...held, ...fingerprintsOf(texts, held[0]?.salt)];
  const fingerprints = [...new Map(all.map((each) => [`${each.isAlone} ${each.sha256}`, each])).values()];
  if (fingerprints.length > held.length) writeStored(path, { v: 2, session, fingerprints });
}

/** The fingerprints for a session that began at the time `since`, but for those of the secrets with these names. */
export function masksSince(data: string, since: number, except: Set<string>): Fingerprint[] {
  return allPaths(data).flatMap((path) => {
    if (except.has(basename(path)) || timeOf(path) + DAY_MS <= since) return [];
    const masks = readStored(MasksSchema, path);
    return masks && (masks.session?.began ?? since) >= since ? masks.fingerprints : [];
  });
}

/** A session that is missing may only have been moved, so its 30 days count from when it was last found. Never throws. */
export function expireMasks(data: string): void {
  for (const path of allPaths(data)) {
    const age = Date.now() - timeOf(path);
    const file = age > DAY_MS && readStored(MasksSchema, path)?.session?.file;
    if (file && existsSync(file)) attempt(() => utimesSync(path, new Date(), new Date()));
    else if (age > KEPT_MS) attempt(() => rmSync(path));
  }
}
