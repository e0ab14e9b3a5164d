// Keeps drafts out of a journal: each open request has one private file, which every save replaces whole.
import { mkdirSync, readdirSync, readFileSync, rmdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import type { Journal } from "../../store/journal.ts";
import { replaceFile } from "./replace-file.ts";

/** The folder's draft entries. One that cannot be read is undefined, and so counts as damaged. */
export function readDraftFiles(folder: string): unknown[] {
  return (attempt(() => readdirSync(folder)) ?? [])
    .filter((name) => name.endsWith(".json"))
    .map((name) => attempt(() => JSON.parse(readFileSync(join(folder, name), "utf8"))));
}

function attempt<Value>(task: () => Value): Value | undefined {
  try {
    return task();
  } catch {
    return undefined;
  }
}

/** `journal` with its drafts in `folder`, which no other journal may use. The folder exists only while it holds one. */
export function withDraftFiles(journal: Journal, folder: string): Journal {
  const fileOf = (id: string): string => join(folder, `id-${encodeURIComponent(id)}.json`);
  return {
    append(entry) {
      if (entry.op === "draft") {
        mkdirSync(folder, { recursive: true, mode: 0o700 });
        replaceFile(fileOf(entry.id), JSON.stringify(entry), { mode: 0o600 });
        return;
      }
      journal.append(entry);
      if (entry.op !== "settled") return;
      // The outcome carries the draft now. A file that stays is passed over, and a folder that stays holds others.
      attempt(() => {
        rmSync(fileOf(entry.id));
        rmdirSync(folder);
      });
    },
    read: () => [...journal.read(), ...readDraftFiles(folder)],
  };
}
