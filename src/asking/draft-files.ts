// Keeps drafts out of a journal: each open request has one private file, which every save replaces whole.
// In Pi this also means that typing in a second Pi never moves the first one's branch.

import { existsSync, readFileSync, rmSync } from "node:fs";
import { dirname, join } from "node:path";
import { attempt } from "../core/attempt.ts";
import { isObject } from "../core/json.ts";
import type { Journal } from "../store/journal.ts";
import { oldPathsIn, pathsIn, writeStored } from "../system/files.ts";

/** The folder's draft entries. One that cannot be read is undefined, and so counts as damaged. */
export function readDraftFiles(folder: string): unknown[] {
  const paths = attempt(() => pathsIn(folder, ".json")) ?? [];
  return paths.map((path) => attempt(() => JSON.parse(readFileSync(path, "utf8"))));
}

function removeOrphans(parent: string): void {
  for (const folder of oldPathsIn(parent)) {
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
        if (pathsIn(folder, ".json").length === 0) rmSync(folder, { recursive: true });
      });
    },
    read: () => [...journal.read(), ...readDraftFiles(folder)],
  };
}
