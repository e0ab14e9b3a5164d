// A context of the form "@PATH" shows that file, so a model need not write a plan twice.

import { readFile, stat } from "node:fs/promises";
import { resolve } from "node:path";
import { referencedPath } from "../../core/call/file-reference.ts";
import { MAX_CALL_BYTES } from "../../core/limits.ts";
import { brief, clean, errorText } from "../../core/text.ts";
import type { Form } from "../../core/types.ts";
import { keptValues } from "../../secrets/files.ts";
import { masker } from "../../secrets/mask.ts";
import { dataDir, expandHome, findAgentDir } from "./paths.ts";

const NOT_TEXT = "it is not UTF-8 text";
const CAUSES: Record<string, string> = {
  EACCES: "it may not be read",
  ERR_ENCODING_INVALID_ENCODED_DATA: NOT_TEXT,
};

async function readText(path: string): Promise<string> {
  // Reading a pipe or a device might never end, so this is checked first.
  const stats = await stat(path);
  if (!stats.isFile()) throw new Error(stats.isDirectory() ? "it is a folder" : "it is not a regular file");
  if (stats.size > MAX_CALL_BYTES) throw new Error("it is over the limit of 2 MB");
  const text = new TextDecoder("utf-8", { fatal: true }).decode(await readFile(path));
  if (text.includes("\0")) throw new Error(NOT_TEXT);
  if (text.trim() === "") throw new Error("it is empty");
  // Blank lines at the start stay, because comments count lines as the file does.
  return clean(text.replace(/\r\n?/g, "\n")).trimEnd();
}

function causeOf(error: unknown, path: string): string {
  const { code = "" } = error as NodeJS.ErrnoException;
  if (code === "ENOENT" || code === "ENOTDIR") return `there is no file ${path}`;
  return CAUSES[code] ?? errorText(error);
}

/**
 * The form with the text of the file that its context names, as that is now, or else with the reason why not. Never
 * rejects. Kept secrets are masked, because a form is stored in the session and the inbox.
 */
export async function withContextFile(form: Form, cwd: string, data = dataDir(findAgentDir())): Promise<Form> {
  const written = referencedPath(form.context);
  if (written === undefined) return form;
  const path = resolve(cwd, expandHome(written));
  try {
    const text = await readText(path);
    return { ...form, context: masker(await keptValues(data))(text), contextFile: written };
  } catch (error) {
    return { ...form, contextError: `${brief(written, 200)} is not shown: ${brief(causeOf(error, path), 400)}.` };
  }
}
