// Others may read a session file, so the text of a file shown with "@PATH" is kept in our private folder instead.
import { randomBytes } from "node:crypto";
import { existsSync, rmSync, utimesSync } from "node:fs";
import { join } from "node:path";
import * as v from "valibot";
import { attempt } from "../../../core/attempt.ts";
import type { Journal } from "../../../store/journal.ts";
import { oldPathsIn, readStored, writeStored } from "../../../system/files.ts";

/** `sessions` are the session files that name the text: the one that asked, and its forks. */
const KeptTextSchema = v.object({ v: v.literal(1), sessions: v.array(v.string()), text: v.string() });
type KeptText = v.InferOutput<typeof KeptTextSchema>;

const NamingEntry = v.looseObject({
  shown: v.pipe(v.string(), v.regex(/^[0-9a-f]{24}$/)),
  request: v.looseObject({ contextFile: v.string() }),
});

function write(data: string, name: string, shown: KeptText): void {
  writeStored(join(data, "shown", `${name}.json`), shown, true);
}

function removeOrphans(folder: string): void {
  for (const path of oldPathsIn(folder)) {
    const sessions = readStored(KeptTextSchema, path)?.sessions;
    if (sessions && !sessions.some((file) => existsSync(file))) rmSync(path);
    else utimesSync(path, new Date(), new Date());
  }
}

/** The entries of the session in `file`, each request with its kept text, or else with the reason why that is missing. */
export function withShownTexts(entries: readonly unknown[], data: string, file: string): unknown[] {
  return entries.map((entry) => {
    if (!v.is(NamingEntry, entry)) return entry;
    const { request } = entry;
    const shown = readStored(KeptTextSchema, join(data, "shown", `${entry.shown}.json`));
    if (!shown) {
      const contextError = `${request.contextFile} is not shown: the copy that was kept for this question is gone.`;
      return { ...entry, request: { ...request, contextError } };
    }
    if (!shown.sessions.includes(file))
      attempt(() => write(data, entry.shown, { ...shown, sessions: [...shown.sessions, file] }));
    return { ...entry, request: { ...request, context: shown.text } };
  });
}

/** `journal`, which is stored in `file`, with the name of a kept text in the place of each shown file's text. */
export function withShownFiles(journal: Journal, data: string, file: string): Journal {
  /** An entry that the journal refuses is tried again, and must not leave a copy each time. */
  const names = new WeakMap<object, string>();
  return {
    append(entry) {
      if (entry.op !== "asked" || !entry.request.contextFile || entry.request.context === undefined)
        return journal.append(entry);
      const shown = names.get(entry.request) ?? randomBytes(12).toString("hex");
      names.set(entry.request, shown);
      write(data, shown, { v: 1, sessions: [file], text: entry.request.context });
      journal.append({ ...entry, shown, request: { ...entry.request, context: undefined } });
      attempt(() => removeOrphans(join(data, "shown")));
    },
    read: () => withShownTexts(journal.read(), data, file),
  };
}
