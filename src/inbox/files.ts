// Private files that appear whole or not at all, whenever their writer is killed.
import { linkSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { type GenericSchema, type InferOutput, parse } from "valibot";
import { attempt } from "../core/attempt.ts";
import { newToken } from "./format.ts";

export const PRIVATE_FILE = 0o600;
export const PRIVATE_FOLDER = 0o700;

export function hasCode(error: unknown, ...codes: string[]): boolean {
  return codes.includes((error as NodeJS.ErrnoException).code ?? "");
}

/** A JSON file's content. Undefined for one that is missing, damaged or from a later version. */
export function readStored<Schema extends GenericSchema>(
  schema: Schema,
  path: string,
): InferOutput<Schema> | undefined {
  return attempt(() => parse(schema, JSON.parse(readFileSync(path, "utf8"))));
}

function throughTemporary(path: string, text: string, flush: boolean, place: typeof linkSync): void {
  const temporary = `${path}.${newToken()}.tmp`;
  try {
    writeFileSync(temporary, text, { mode: PRIVATE_FILE, flush });
    place(temporary, path);
  } finally {
    rmSync(temporary, { force: true });
  }
}

export function replaceFile(path: string, text: string): void {
  throughTemporary(path, text, false, renameSync);
}

/** False if the file exists. Of several processes that try at once, exactly one succeeds. */
export function createFile(path: string, text: string): boolean {
  try {
    throughTemporary(path, text, true, linkSync);
    return true;
  } catch (error) {
    if (hasCode(error, "EEXIST")) return false;
    throw error;
  }
}
