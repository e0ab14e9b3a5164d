// A secret's value lives in one private file, for a day. Everything else carries only the file's path.
// Its fingerprints stay, so that the sessions of that day go on masking it. `data` is our folder in the agent directory.

import { randomBytes } from "node:crypto";
import { existsSync, lstatSync, readFileSync } from "node:fs";
import { chmod, rm, writeFile } from "node:fs/promises";
import { basename, join, resolve } from "node:path";
import { attempt } from "../core/attempt.ts";
import { exceeds, MAX_ANSWER_BYTES } from "../core/limits.ts";
import { errorText } from "../core/text.ts";
import type { SecretFiles } from "../store/secrets.ts";
import { makePrivateFolder, PRIVATE_FILE, PRIVATE_FOLDER, pathsIn, readStored, writeStored } from "../system/files.ts";
import { type Fingerprint, FingerprintsSchema, fingerprintsOf } from "./fingerprints.ts";
import { type Spelling, spellings } from "./spellings.ts";

const LIFETIME_MS = 24 * 60 * 60 * 1000;
const MASKS = "masks";
const NAME = /^[0-9a-f]{12}$/;

/** The deletions that this process has scheduled, by path. */
const timers = new Map<string, NodeJS.Timeout>();

function folderIn(data: string): string {
  return resolve(data, "secrets");
}

function newName(): string {
  return randomBytes(6).toString("hex");
}

function ownPathsIn(folder: string): string[] {
  return (attempt(() => pathsIn(folder)) ?? []).filter((path) => NAME.test(basename(path)));
}

/** Has these texts masked in every session that begins within a day, or has begun. Throws if they cannot be stored. */
export function keepFingerprints(data: string, texts: Spelling[], name = newName()): void {
  writeStored(join(data, MASKS, name), { v: 1, fingerprints: fingerprintsOf(texts) });
}

/** The file's value, or nothing if it cannot be read. A value that has no fingerprints gets them. */
function readValue(data: string, path: string): string {
  const value = attempt(() => (lstatSync(path).isFile() ? readFileSync(path, "utf8") : "")) ?? "";
  if (value && !existsSync(join(data, MASKS, basename(path))))
    attempt(() => keepFingerprints(data, spellings(value), basename(path)));
  return value;
}

function isOurs(data: string, path: string): boolean {
  return NAME.test(basename(path)) && path === join(folderIn(data), basename(path));
}

/** Zero or less once the file has expired, or if it is not there as a regular file. */
function timeLeft(path: string): number {
  try {
    const stats = lstatSync(path);
    return stats.isFile() ? Math.min(LIFETIME_MS, stats.mtimeMs + LIFETIME_MS - Date.now()) : 0;
  } catch {
    return 0;
  }
}

async function remove(path: string): Promise<void> {
  clearTimeout(timers.get(path));
  timers.delete(path);
  // A file that cannot be deleted now is tried again by the next `expireSecrets`.
  await rm(path, { force: true }).catch(() => {});
}

function removeAfter(path: string, ms: number): void {
  if (!timers.has(path)) timers.set(path, setTimeout(remove, ms, path).unref());
}

/** Writes the value, less one trailing newline, and gives the file's path. An error's message is for the person. */
export async function keepSecret(data: string, entered: string): Promise<string> {
  const value = entered.replace(/(?:\r\n|\n|\r)$/, "");
  if (value === "") throw new Error("The secret is empty.");
  if (exceeds(value, MAX_ANSWER_BYTES)) throw new Error("The secret is over the limit of 1 MB.");
  const folder = folderIn(data);
  const path = join(folder, newName());
  try {
    makePrivateFolder(folder);
    await chmod(folder, PRIVATE_FOLDER);
    await writeFile(path, value, { flag: "wx", mode: PRIVATE_FILE, flush: true });
    keepFingerprints(data, spellings(value), basename(path));
  } catch (error) {
    await remove(path);
    throw new Error(`The secret could not be saved in ${folder}: ${errorText(error)}`);
  }
  removeAfter(path, LIFETIME_MS);
  return path;
}

/** Whether `keepSecret` gave this path, and the file is still there and under a day old. */
export function isKeptSecret(data: string, path: string): boolean {
  return isOurs(data, path) && timeLeft(path) > 0;
}

/** Deletes a secret that was replaced or never sent. Any other path is left alone. Never rejects. */
export async function discardSecret(data: string, path: string): Promise<void> {
  if (isOurs(data, path)) await remove(path);
}

/** The files as a store needs them. */
export function secretsIn(data: string): SecretFiles {
  return { isKept: (path) => isKeptSecret(data, path), discard: (path) => void discardSecret(data, path) };
}

/**
 * Deletes the secrets that have expired, and schedules the others' deletion. Every host calls it
 * at its start, without waiting for it. It never rejects, and keeps no process alive.
 */
export async function expireSecrets(data: string): Promise<void> {
  for (const path of ownPathsIn(folderIn(data))) {
    readValue(data, path);
    const left = timeLeft(path);
    if (left > 0) removeAfter(path, left);
    else await remove(path);
  }
}

/**
 * The values that are kept now, whichever process kept them, and the fingerprints of the others whose day had not
 * ended at the time `since`. Never throws.
 */
export function knownSecrets(data: string, since: number): { values: string[]; gone: Fingerprint[] } {
  const kept = new Map(ownPathsIn(folderIn(data)).map((path) => [basename(path), readValue(data, path)]));
  const gone = ownPathsIn(join(data, MASKS))
    .filter((path) => !kept.get(basename(path)) && (attempt(() => lstatSync(path).mtimeMs) ?? 0) + LIFETIME_MS > since)
    .flatMap((path) => readStored(FingerprintsSchema, path)?.fingerprints ?? []);
  return { values: [...kept.values()].filter(Boolean), gone };
}
