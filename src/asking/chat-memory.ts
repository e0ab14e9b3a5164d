// A conversation's ended questions, where each is asked by an asker of its own. The next one needs them for a plan's
// second round, and for the entries of an Ask back. Each has a journal file, so askers that run at once share none.
import { readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { attempt } from "../core/attempt.ts";
import { groupOf, newToken } from "../inbox/format.ts";
import type { Journal } from "../store/journal.ts";
import { makePrivateFolder, oldPathsIn, replaceFile } from "../system/files.ts";
import { fileJournal } from "./file-journal.ts";

/** How many of a conversation's newest questions are read. */
const REMEMBERED = 50;

interface ChatMemory {
  /** Reads the earlier questions, and keeps new entries in memory. */
  journal: Journal;
  /** Stores the new entries, which must be of a question that has ended. If that fails, the next one starts afresh. */
  save(): void;
}

export function chatMemory(data: string, chat: string): ChatMemory {
  const folder = join(data, "chats");
  const group = groupOf(chat);
  const file = join(folder, `${group}${Date.now()}-${newToken()}.jsonl`);
  const names = attempt(() => readdirSync(folder).sort()) ?? [];
  const lines: string[] = [];
  const earlier = names.filter((name) => name.startsWith(group) && name.endsWith(".jsonl")).slice(-REMEMBERED);
  return {
    journal: {
      // The outcome carries the draft.
      append: (entry) => void (entry.op !== "draft" && lines.push(JSON.stringify(entry))),
      read: () => earlier.flatMap((name) => attempt(() => fileJournal(join(folder, name)).read()) ?? []),
    },
    save() {
      attempt(() => {
        makePrivateFolder(folder);
        replaceFile(file, lines.join("\n"));
        for (const path of oldPathsIn(folder)) rmSync(path);
      });
    },
  };
}
