// A context of the form "@PATH" shows that file, so a model need not write a plan twice.

import { readFileSync, statSync } from "node:fs";
import { resolve } from "node:path";
import { setTimeout as pause } from "node:timers/promises";
import { attempt } from "../../core/attempt.ts";
import { referencedPath } from "../../core/call/file-reference.ts";
import { MAX_CALL_BYTES } from "../../core/limits.ts";
import { brief, clean, errorText } from "../../core/text.ts";
import type { Form } from "../../core/types.ts";
import { maskText } from "../../secrets/mask.ts";
import { dataDir, expandHome, findAgentDir } from "./paths.ts";

const QUIET_MS = 300;
const SETTLE_LIMIT_MS = 2000;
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
 * rejects. Kept secrets are masked, as `maskerFor` says of `since`, because a comment quotes its lines to the model.
 */
export async function withContextFile(
  form: Form,
  cwd: string,
  data = dataDir(findAgentDir()),
  since?: number,
): Promise<Form> {
  const written = referencedPath(form.context);
  if (written === undefined) return form;
  const path = resolve(cwd, expandHome(written));
  try {
    return { ...form, context: maskText(data, readText(path), since), contextFile: written };
  } catch (error) {
    return { ...form, contextError: `${brief(written, 200)} is not shown: ${brief(causeOf(error, path), 400)}.` };
  }
}

/**
 * For a host that cannot see the reply's other calls, one of which may be writing the file that the form shows. Resolves
 * once that file is there and has been left alone for a moment, or after two seconds. Never rejects.
 */
export async function untilFileSettles(form: Form, cwd: string): Promise<void> {
  const written = referencedPath(form.context);
  if (written === undefined) return;
  const changedAt = (): number | undefined => attempt(() => statSync(resolve(cwd, expandHome(written))).ctimeMs);
  for (let waited = 0; waited < SETTLE_LIMIT_MS; waited += QUIET_MS) {
    const before = changedAt();
    await pause(QUIET_MS);
    if (before !== undefined && before === changedAt()) return;
  }
}
