// JSON files that people edit by hand: comments and trailing commas are fine, and survive our own changes.
import { mkdir, readFile, rm, stat } from "node:fs/promises";
import { dirname } from "node:path";
import { isDeepStrictEqual } from "node:util";
import type { ParseError } from "jsonc-parser";
import { isObject, type JsonObject } from "../../core/json.ts";

const MAX_FILE_BYTES = 16 * 1024 * 1024;

export interface JsonFile {
  text: string;
  value: JsonObject;
}

/** Sets the value at a path. Undefined removes it, and a list position of -1 appends. */
export interface JsonEdit {
  path: (string | number)[];
  value: unknown;
}

/** Throws an error that names the line and the cause. Blank text is an empty object. */
export async function parseJsonText(text: string): Promise<JsonObject> {
  const { parse, printParseErrorCode } = await import("jsonc-parser");
  const errors: ParseError[] = [];
  let value: unknown;
  try {
    value = parse(text, errors, { allowTrailingComma: true, allowEmptyContent: true }) ?? {};
  } catch {
    throw new Error("it is nested too deeply");
  }
  const [error] = errors;
  if (error) {
    const cause = printParseErrorCode(error.error)
      .replace(/\B[A-Z]/g, " $&")
      .toLowerCase();
    const advice = cause === "invalid symbol" ? ' (text needs straight double quotes: "like this")' : "";
    throw new Error(`line ${text.slice(0, error.offset).split("\n").length}: ${cause}${advice}`);
  }
  if (!isObject(value)) throw new Error("it must hold one JSON object");
  return value;
}

/** Undefined if there is no such file. */
export async function readJsonFile(path: string): Promise<JsonFile | undefined> {
  let bytes: Buffer;
  try {
    if ((await stat(path)).size > MAX_FILE_BYTES) throw new Error("it is over the limit of 16 MB");
    bytes = await readFile(path);
  } catch (error) {
    if (["ENOENT", "ENOTDIR"].includes((error as NodeJS.ErrnoException).code ?? "")) return undefined;
    throw error;
  }
  let text: string;
  try {
    text = new TextDecoder("utf-8", { fatal: true }).decode(bytes);
  } catch {
    throw new Error("it is not UTF-8 text; save it as UTF-8");
  }
  return { text, value: await parseJsonText(text) };
}

async function edited(file: JsonFile, edits: JsonEdit[]): Promise<string> {
  const { applyEdits, modify } = await import("jsonc-parser");
  const formattingOptions = { insertSpaces: true, tabSize: 2 };
  const apply = (text: string): string =>
    edits.reduce(
      (current, { path, value }) => applyEdits(current, modify(current, path, value, { formattingOptions })),
      text,
    );
  const plain = apply(`${JSON.stringify(file.value, null, 2)}\n`);
  const kept = apply(file.text.trim() ? file.text : "{}\n");
  // jsonc-parser can misplace a comma or bracket when it removes a last item. The data matters more than its layout.
  const result = await parseJsonText(kept).catch(() => undefined);
  return isDeepStrictEqual(result, await parseJsonText(plain)) ? kept : plain;
}

/** Changes a file atomically, under a lock that other runs respect. A file that cannot be parsed is left alone. */
export async function updateJsonFile(
  path: string,
  change: (value: JsonObject) => JsonEdit[] | "remove",
): Promise<void> {
  const [{ default: lockfile }, { default: writeAtomically }] = await Promise.all([
    import("proper-lockfile"),
    import("write-file-atomic"),
  ]);
  await mkdir(dirname(path), { recursive: true });
  const options = { realpath: false, onCompromised: (): void => {} };
  const release = await lockfile.lock(path, options).catch((error: NodeJS.ErrnoException) => {
    if (error.code !== "ELOCKED") throw error;
    return lockfile.lock(path, {
      ...options,
      retries: { retries: 300, minTimeout: 20, maxTimeout: 100, randomize: true },
    });
  });
  try {
    const file = (await readJsonFile(path)) ?? { text: "", value: {} };
    const edits = change(file.value);
    if (edits === "remove") await rm(path, { force: true });
    else if (edits.length > 0) {
      const text = await edited(file, edits);
      if (Buffer.byteLength(text) > MAX_FILE_BYTES) throw new Error("it would pass the limit of 16 MB");
      await writeAtomically(path, text);
    }
  } finally {
    await release();
  }
}
