// Keeps drafts out of a journal: each open request has one private file, which every save replaces whole.

import { existsSync, readdirSync, readFileSync, rmSync, statSync } from "node:fs";
import { dirname, join } from "node:path";
import { attempt } from "../core/attempt.ts";
import { isObject } from "../core/json.ts";
import type { Journal } from "../store/journal.ts";
import { writeStored } from "../system/files.ts";

/** How long drafts outlast their journal's file, which may only have been moved. */
const ORPHAN_MS = 30 * 24 * 60 * 60 * 1000;

/** The folder's draft entries. One that cannot be read is undefined, and so counts as damaged. */
export function readDraftFiles(folder: string): unknown[] {
  if (!existsSync(folder)) return [];
  return (attempt(() => readdirSync(folder)) ?? [])
    .filter((name) => name.endsWith(".json"))
    .map((name) => attempt(() => JSON.parse(readFileSync(join(folder, name), "utf8"))));
}

function removeOrphans(parent: string): void {
  for (const name of readdirSync(parent)) {
    const folder = join(parent, name);
    if (Date.now() - statSync(folder).mtimeMs < ORPHAN_MS) continue;
    const isOrphan = (entry: unknown): boolean =>
      isObject(entry) && typeof entry.journal === "string" && !existsSync(entry.journal);
    if (readDraftFiles(folder).every(isOrphan)) rmSync(folder, { recursive: true, force: true });
  }
}

/**
 * `journal` with its drafts in `folder`, which no other journal may use and which exists only while it holds one.
 * With the journal's `file`, folders beside it whose own file is long gone are removed.
 */
export function withDraftFiles(journal: Journal, folder: string, file?: string): Journal {
  const fileOf = (id: string): string => join(folder, `id-${encodeURIComponent(id)}.json`);
  let hasSwept = file === undefined;
  return {
    append(entry) {
      if (entry.op === "draft") {
        writeStored(fileOf(entry.id), { ...entry, journal: file });
        if (!hasSwept) attempt(() => removeOrphans(dirname(folder)));
        hasSwept = true;
        return;
      }
      journal.append(entry);
      if (entry.op !== "settled") return;
      // The outcome carries the draft now. A file that cannot be removed is passed over when it is read.
      attempt(() => {
        rmSync(fileOf(entry.id), { force: true });
        if (!readdirSync(folder).some((name) => name.endsWith(".json"))) rmSync(folder, { recursive: true });
      });
    },
    read: () => [...journal.read(), ...readDraftFiles(folder)],
  };
}
