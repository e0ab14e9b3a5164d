// A journal in a file of its own, one JSON entry a line, for a host that has no Pi session.

import { appendFileSync, statSync, truncateSync } from "node:fs";
import { attempt } from "../core/attempt.ts";
import { type Journal, type JournalEntry, requestIdOf } from "../store/journal.ts";
import { PRIVATE_FILE, readIfThere, replaceFile } from "../system/files.ts";

function sizeOf(path: string): number {
  return statSync(path, { throwIfNoEntry: false })?.size ?? 0;
}

/** Removes the entries of all other requests, and those that are damaged. */
export function keepOnly(path: string, ids: Set<string>): void {
  const kept = fileJournal(path)
    .read()
    .filter((entry) => attempt(() => ids.has(requestIdOf(entry as JournalEntry))));
  replaceFile(path, kept.map((entry) => JSON.stringify(entry)).join("\n"));
}

/** One process at a time may use the file. */
export function fileJournal(path: string): Journal {
  return {
    append(entry) {
      const size = sizeOf(path);
      try {
        // The line break comes first, so a line that a crash tore cannot spoil this one.
        appendFileSync(path, `\n${JSON.stringify(entry)}`, { mode: PRIVATE_FILE, flush: true });
      } catch (error) {
        if (sizeOf(path) > size) truncateSync(path, size);
        throw error;
      }
    },
    read() {
      const lines = readIfThere(path)?.toString().split("\n") ?? [];
      return lines.filter(Boolean).map((line) => attempt(() => JSON.parse(line)));
    },
  };
}
