// JSON files that people edit by hand, also while we change them.

import { readFileSync, rmSync, statSync } from "node:fs";
import { mkdir } from "node:fs/promises";
import { dirname } from "node:path";
import type { JsonObject } from "../../core/json.ts";
import { hasCode, replaceEditedFile } from "../../system/files.ts";
import { editJsonText, type JsonEdit } from "./json-edit.ts";
import { parseJsonText } from "./json-text.ts";

const MAX_FILE_BYTES = 16 * 1024 * 1024;
const MAX_TRIES = 10;

type Edits = (value: JsonObject) => JsonEdit[] | "remove";

/** Blank if there is no such file. A byte-order mark is dropped, unless `keepsMark`. */
export function readText(path: string, { keepsMark = false } = {}): string {
  const stats = statSync(path, { throwIfNoEntry: false });
  if (!stats) return "";
  if (stats.size > MAX_FILE_BYTES) throw new Error("it is over the limit of 16 MB");
  const bytes = readFileSync(path);
  try {
    return new TextDecoder("utf-8", { fatal: true, ignoreBOM: keepsMark }).decode(bytes);
  } catch {
    throw new Error("it is not UTF-8 text; save it as UTF-8");
  }
}

/** False, with nothing changed, if the file was saved meanwhile: an editor does not respect our lock. */
function tryUpdate(path: string, change: Edits, parse: typeof parseJsonText, mode?: number): boolean {
  const before = readText(path);
  const isUnchanged = (): boolean => readText(path) === before;
  const edits = change(parse(before));
  if (edits === "remove") {
    if (!isUnchanged()) return false;
    rmSync(path, { force: true });
    return true;
  }
  if (edits.length === 0) return true;
  const text = editJsonText(before, edits);
  if (Buffer.byteLength(text) > MAX_FILE_BYTES) throw new Error("it would pass the limit of 16 MB");
  return replaceEditedFile(path, text, isUnchanged, mode);
}

/** Changes a file atomically, under a lock that other runs respect. A file that cannot be parsed is left alone. */
export async function updateJsonFile(path: string, change: Edits, parse = parseJsonText, mode?: number): Promise<void> {
  const { default: lockfile } = await import("proper-lockfile");
  await mkdir(dirname(path), { recursive: true });
  const options = { realpath: false, onCompromised: (): void => {} };
  const release = await lockfile.lock(path, options).catch((error) => {
    if (!hasCode(error, "ELOCKED")) throw error;
    return lockfile.lock(path, {
      ...options,
      retries: { retries: 300, minTimeout: 20, maxTimeout: 100, randomize: true },
    });
  });
  try {
    for (let tries = 0; tries < MAX_TRIES; tries++) if (tryUpdate(path, change, parse, mode)) return;
    throw new Error("another program keeps changing it");
  } finally {
    await release();
  }
}
