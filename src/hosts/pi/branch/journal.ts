// A Pi session as a store's journal: our entries are custom entries, and Pi's own messages prove delivery.
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import {
  type ExtensionAPI,
  type ExtensionContext,
  parseSessionEntries,
  type SessionEntry,
  type SessionHeader,
} from "@earendil-works/pi-coding-agent";
import { readDraftFiles, withDraftFiles } from "../../../asking/draft-files.ts";
import type { Journal } from "../../../store/journal.ts";
import { JOURNAL_TYPE, readBranch } from "./read.ts";
import { appendWhole, flushToDisk } from "./session-file.ts";
import { withShownFiles, withShownTexts } from "./shown-files.ts";

function draftFolder(data: string, sessionId: string): string {
  return join(data, "drafts", `id-${encodeURIComponent(sessionId)}`);
}

/** `data` is our folder in the agent directory. */
export function sessionJournal(pi: ExtensionAPI, { sessionManager }: ExtensionContext, data: string): Journal {
  const file = sessionManager.getSessionFile();
  const journal: Journal = {
    append(entry) {
      appendWhole(file, () => pi.appendEntry(JOURNAL_TYPE, entry));
      // Other copies of an answer are let go next, so this one must outlast a power cut.
      if (file && entry.op === "settled") flushToDisk(file);
    },
    read: () => readBranch(sessionManager.getBranch()),
  };
  // A session that Pi does not save leaves no draft or shown file on disk either.
  if (!file) return journal;
  return withDraftFiles(withShownFiles(journal, data, file), draftFolder(data, sessionManager.getSessionId()), file);
}

/** The ids of the sessions that this one was forked from, nearest first. */
export function ancestorsOf(header: SessionHeader | null | undefined): string[] {
  const ids = new Set<string>();
  for (let file = header?.parentSession; file && existsSync(file); ) {
    const [parent] = parseSessionEntries(readFileSync(file, "utf8").split("\n", 1).join("")) as SessionHeader[];
    if (!parent || ids.has(parent.id)) break;
    ids.add(parent.id);
    file = parent.parentSession;
  }
  return [...ids];
}

/** The journal of the session that a fork was made from, which knows what happened after the fork's point. */
export function readParentJournal(file: string, data: string): unknown[] {
  if (!existsSync(file)) return [];
  const [header, ...entries] = parseSessionEntries(readFileSync(file, "utf8"));
  const byId = new Map((entries as SessionEntry[]).map((entry) => [entry.id, entry]));
  const branch: SessionEntry[] = [];
  let entry = byId.get(entries.at(-1)?.id ?? "");
  for (; entry && byId.delete(entry.id); entry = byId.get(entry.parentId ?? "")) branch.push(entry);
  return [
    ...withShownTexts(readBranch(branch.reverse()), data, file),
    ...readDraftFiles(draftFolder(data, header?.id ?? "")),
  ];
}
