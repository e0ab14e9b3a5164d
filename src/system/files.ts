// Files that only the user can read, and that appear whole or not at all, whenever their writer is killed.
import {
  chmodSync,
  existsSync,
  linkSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  realpathSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { dirname, join } from "node:path";
import { type GenericSchema, type InferOutput, parse } from "valibot";
import { attempt } from "../core/attempt.ts";

export const PRIVATE_FILE = 0o600;
export const PRIVATE_FOLDER = 0o700;

/** How long a file outlasts the session that it belongs to, which may only have been moved. */
export const KEPT_MS = 30 * 24 * 60 * 60 * 1000;

export function hasCode(error: unknown, ...codes: string[]): boolean {
  return codes.includes((error as NodeJS.ErrnoException).code ?? "");
}

/** Undefined if the file is missing. Throws for any other cause. */
export function readIfThere(path: string): Buffer | undefined {
  try {
    return readFileSync(path);
  } catch (error) {
    if (hasCode(error, "ENOENT")) return undefined;
    throw error;
  }
}

/** The paths in a folder whose names have this ending. A missing folder has none; an unreadable one throws. */
export function pathsIn(folder: string, ending = ""): string[] {
  const names = statSync(folder, { throwIfNoEntry: false }) ? readdirSync(folder) : [];
  return names.filter((name) => name.endsWith(ending)).map((name) => join(folder, name));
}

/** Those of `pathsIn` that have not changed for `KEPT_MS`. */
export function oldPathsIn(folder: string, ending = ""): string[] {
  return pathsIn(folder, ending).filter((path) => Date.now() - statSync(path).mtimeMs > KEPT_MS);
}

export function makePrivateFolder(path: string): void {
  mkdirSync(path, { recursive: true, mode: PRIVATE_FOLDER });
}

/** Writes the text beside `path`, and has `place` put that file there. Returns what `place` does. */
function throughTemporary<Value>(
  path: string,
  text: string,
  options: { mode: number | undefined; flush?: boolean },
  place: (temporary: string) => Value,
): Value {
  const temporary = `${path}.${Math.random().toString(36).slice(2)}.tmp`;
  try {
    writeFileSync(temporary, text, options);
    return place(temporary);
  } finally {
    rmSync(temporary, { force: true });
  }
}

/** With `flush`, the text outlasts a power cut. */
export function replaceFile(path: string, text: string, flush = false): void {
  throughTemporary(path, text, { mode: PRIVATE_FILE, flush }, (temporary) => renameSync(temporary, path));
}

/** False if the file exists. Of several processes that try at once, exactly one succeeds. */
export function createFile(path: string, text: string): boolean {
  try {
    throughTemporary(path, text, { mode: PRIVATE_FILE, flush: true }, (temporary) => linkSync(temporary, path));
    return true;
  } catch (error) {
    if (hasCode(error, "EEXIST")) return false;
    throw error;
  }
}

/**
 * Replaces a file that people edit too: a link stays a link, and the file keeps its permissions unless they are
 * `wanted`. `isUnchanged` is asked once the new text is on disk, just before it takes the file's place.
 * Returns whether it did.
 */
export function replaceEditedFile(path: string, text: string, isUnchanged: () => boolean, wanted?: number): boolean {
  const target = existsSync(path) ? realpathSync(path) : path;
  const mode = wanted ?? statSync(target, { throwIfNoEntry: false })?.mode;
  return throughTemporary(target, text, { mode, flush: true }, (temporary) => {
    // The umask has narrowed it.
    if (mode !== undefined && wanted === undefined) chmodSync(temporary, mode);
    if (!isUnchanged()) return false;
    renameSync(temporary, target);
    return true;
  });
}

/** Replaces a private JSON file, and makes its folder if need be. */
export function writeStored(path: string, value: object, flush = false): void {
  makePrivateFolder(dirname(path));
  replaceFile(path, JSON.stringify(value), flush);
}

/** A JSON file's content. Undefined for one that is missing, damaged or from a later version. */
export function readStored<Schema extends GenericSchema>(
  schema: Schema,
  path: string,
): InferOutput<Schema> | undefined {
  return attempt(() => parse(schema, JSON.parse(readFileSync(path, "utf8"))));
}
