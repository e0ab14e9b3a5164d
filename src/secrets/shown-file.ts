// The text of a file as a request shows it.
import { readFileSync, statSync } from "node:fs";
import { MAX_CALL_BYTES } from "../core/limits.ts";
import { clean, errorText } from "../core/text.ts";
import { maskText } from "./mask.ts";

const NOT_TEXT = "it is not UTF-8 text";
const CAUSES: Record<string, string> = {
  EACCES: "it may not be read",
  ERR_ENCODING_INVALID_ENCODED_DATA: NOT_TEXT,
};

function readText(path: string): string {
  // Reading a pipe or a device might never end, so this is checked first.
  const stats = statSync(path);
  if (!stats.isFile()) throw new Error(stats.isDirectory() ? "it is a folder" : "it is not a regular file");
  if (stats.size > MAX_CALL_BYTES) throw new Error("it is over the limit of 2 MB");
  const text = new TextDecoder("utf-8", { fatal: true }).decode(readFileSync(path));
  if (text.includes("\0")) throw new Error(NOT_TEXT);
  if (text.trim() === "") throw new Error("it is empty");
  return text;
}

/** A file's text as it is shown. Blank lines at the start stay, because comments count lines as the file does. */
export function shownText(data: string, text: string, since?: number): string {
  return maskText(data, clean(text.replace(/\r\n?/g, "\n")).trimEnd(), since);
}

function causeOf(error: unknown, path: string): string {
  const { code = "" } = error as NodeJS.ErrnoException;
  if (code === "ENOENT" || code === "ENOTDIR") return `there is no file ${path}`;
  return CAUSES[code] ?? errorText(error);
}

/** Masked, as `maskerFor` says of `since`. Throws an error whose message is the cause, as "it is empty". */
export function readShownFile(data: string, path: string, since?: number): string {
  try {
    return shownText(data, readText(path), since);
  } catch (error) {
    throw new Error(causeOf(error, path));
  }
}

/** The file's text if that is no longer `shown`. Both are masked alike, so a secret that came or went is no change. */
export function readChangedFile(data: string, path: string, shown: string): string | undefined {
  const text = readShownFile(data, path, 0);
  return text === shown || text === maskText(data, shown, 0) ? undefined : text;
}
