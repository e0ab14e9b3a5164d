// A Pi session as a store's journal: our entries are custom entries, and Pi's own messages prove delivery.
import {
  appendFileSync,
  closeSync,
  existsSync,
  openSync,
  readFileSync,
  readSync,
  statSync,
  truncateSync,
} from "node:fs";
import { join } from "node:path";
import {
  type ExtensionAPI,
  type ExtensionContext,
  parseSessionEntries,
  type SessionEntry,
} from "@earendil-works/pi-coding-agent";
import type { Journal } from "../../store/journal.ts";
import { readDraftFiles, withDraftFiles } from "../shared/draft-files.ts";
import { JOURNAL_TYPE, readBranch } from "./branch.ts";

const NEWLINE = 0x0a;

function draftFolder(data: string, sessionId: string): string {
  return join(data, "drafts", `id-${encodeURIComponent(sessionId)}`);
}

/** Ends a line that a failed write left unfinished, and returns the file's size. */
function finishLastLine(file: string): number {
  const { size } = statSync(file);
  const last = Buffer.of(NEWLINE);
  const descriptor = openSync(file, "r");
  try {
    readSync(descriptor, last, 0, 1, Math.max(0, size - 1));
  } finally {
    closeSync(descriptor);
  }
  if (last[0] === NEWLINE) return size;
  appendFileSync(file, "\n");
  return size + 1;
}

/**
 * On a full disk Pi leaves half a line in the file. The next entry would share that line and be unreadable, and every
 * later one would name a parent that is missing, which cuts off the whole conversation. So a half line is taken back.
 */
function appendWhole(file: string, append: () => void): void {
  const size = finishLastLine(file);
  try {
    append();
  } catch (error) {
    const whole = size + readFileSync(file).subarray(size).lastIndexOf(NEWLINE) + 1;
    if (whole < statSync(file).size) truncateSync(file, whole);
    throw error;
  }
}

function flushToDisk(file: string): void {
  try {
    appendFileSync(file, "", { flush: true });
  } catch {
    // Some filesystems cannot. The entry is written all the same, and Pi has it.
  }
}

/** `data` is our folder in the agent directory. */
export function sessionJournal(pi: ExtensionAPI, { sessionManager }: ExtensionContext, data: string): Journal {
  const file = sessionManager.getSessionFile();
  const journal: Journal = {
    append(entry) {
      const append = (): void => pi.appendEntry(JOURNAL_TYPE, entry);
      // Pi makes the file with the first message.
      if (!file || !existsSync(file)) return append();
      appendWhole(file, append);
      // Other copies of an answer are let go next, so this one must outlast a power cut.
      if (entry.op === "settled") flushToDisk(file);
    },
    read: () => readBranch(sessionManager.getBranch()),
  };
  // A session that Pi does not save leaves no draft on disk either.
  return file ? withDraftFiles(journal, draftFolder(data, sessionManager.getSessionId()), file) : journal;
}

/** The journal of the session that a fork was made from, which knows what happened after the fork's point. */
export function readParentJournal(file: string, data: string): unknown[] {
  if (!existsSync(file)) return [];
  const [header, ...entries] = parseSessionEntries(readFileSync(file, "utf8"));
  const byId = new Map((entries as SessionEntry[]).map((entry) => [entry.id, entry]));
  const branch: SessionEntry[] = [];
  let entry = byId.get(entries.at(-1)?.id ?? "");
  for (; entry && byId.delete(entry.id); entry = byId.get(entry.parentId ?? "")) branch.push(entry);
  return [...readBranch(branch.reverse()), ...readDraftFiles(draftFolder(data, header?.id ?? ""))];
}
