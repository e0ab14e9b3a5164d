// A conversation's ended questions, where each is asked by an asker of its own. The next one needs them for a plan's
// second round, and for the entries of an Ask back. Each has a journal file, so askers that run at once share none.
import { rmSync } from "node:fs";
import { dirname, join } from "node:path";
import { attempt } from "../core/attempt.ts";
import { groupOf, newToken } from "../inbox/format.ts";
import type { Journal } from "../store/journal.ts";
import { makePrivateFolder, oldPathsIn, pathsIn, replaceFile } from "../system/files.ts";
import { fileJournal } from "./file-journal.ts";

/** How many of a conversation's newest questions are kept. */
const REMEMBERED = 50;

interface ChatMemory {
  /** Reads the earlier questions, and keeps new entries in memory. */
  journal: Journal;
  /** Stores the new entries, which must be of a question that has ended. If that fails, the next one starts afresh. */
  save(): void;
}

/** The conversation's files, oldest first, and the start of their paths. */
function filesOf(data: string, agent: string, chat: string): { start: string; files: string[] } {
  const start = join(data, "chats", groupOf(JSON.stringify([agent, chat])));
  const all = attempt(() => pathsIn(dirname(start), ".jsonl")) ?? [];
  return { start, files: all.filter((path) => path.startsWith(start)).sort() };
}

export function forgetChat(data: string, agent: string, chat: string): void {
  for (const file of filesOf(data, agent, chat).files) rmSync(file, { force: true });
}

/** An earlier choice is a copy of another conversation's decision, which could not be forgotten here. */
const withoutEarlier = (key: string, value: unknown): unknown => (key === "earlier" ? undefined : value);

export function chatMemory(data: string, agent: string, chat: string): ChatMemory {
  const { start, files } = filesOf(data, agent, chat);
  const folder = dirname(start);
  const file = `${start}${Date.now()}-${newToken()}.jsonl`;
  const lines: string[] = [];
  return {
    journal: {
      // The outcome carries the draft.
      append: (entry) => void (entry.op !== "draft" && lines.push(JSON.stringify(entry, withoutEarlier))),
      read: () => files.flatMap((path) => attempt(() => fileJournal(path).read()) ?? []),
    },
    save() {
      attempt(() => {
        makePrivateFolder(folder);
        replaceFile(file, lines.join("\n"));
        for (const path of [...files.slice(0, 1 - REMEMBERED), ...oldPathsIn(folder)]) rmSync(path, { force: true });
      });
    },
  };
}
