// A context of the form "@PATH" shows that file, so a model need not write a plan twice.

import { statSync } from "node:fs";
import { resolve } from "node:path";
import { setTimeout as pause } from "node:timers/promises";
import { attempt } from "../../core/attempt.ts";
import { referencedPath } from "../../core/call/file-reference.ts";
import { brief, errorText } from "../../core/text.ts";
import type { Form } from "../../core/types.ts";
import { readShownFile } from "../../secrets/shown-file.ts";
import { expandHome } from "../../system/paths.ts";

const QUIET_MS = 300;
const SETTLE_LIMIT_MS = 2000;

/** The path as the context writes it. A bare word, which may be a person's name, counts only if it names a file. */
function writtenPath({ context }: Form, cwd: string): string | undefined {
  const word = /^@([\w-]+)$/.exec(context?.trim() ?? "")?.[1];
  return word && attempt(() => statSync(resolve(cwd, word)).isFile()) ? word : referencedPath(context);
}

/**
 * The form with the text of the file that its context names, as that is now, or else with the reason why not. Never
 * rejects. Kept secrets are masked, as `maskerFor` says of `since`, because a comment quotes its lines to the model.
 */
export async function withContextFile(form: Form, cwd: string, data: string, since?: number): Promise<Form> {
  const written = writtenPath(form, cwd);
  if (written === undefined) return form;
  const path = resolve(cwd, expandHome(written));
  try {
    return { ...form, context: readShownFile(data, path, since), contextFile: written, contextPath: path };
  } catch (error) {
    return { ...form, contextError: `${brief(written, 200)} is not shown: ${brief(errorText(error), 400)}.` };
  }
}

/**
 * For a host that cannot see the reply's other calls, one of which may be writing the file that the form shows. Resolves
 * once that file is there and has been left alone for a moment, or after two seconds. Never rejects.
 */
export async function untilFileSettles(form: Form, cwd: string): Promise<void> {
  const written = writtenPath(form, cwd);
  if (written === undefined) return;
  const changedAt = (): number | undefined => attempt(() => statSync(resolve(cwd, expandHome(written))).ctimeMs);
  for (let waited = 0; waited < SETTLE_LIMIT_MS; waited += QUIET_MS) {
    const before = changedAt();
    await pause(QUIET_MS);
    if (before !== undefined && before === changedAt()) return;
  }
}
