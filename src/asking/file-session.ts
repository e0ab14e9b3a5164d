// An asker for a host that has no session of its own to write in, published in the inbox.
import { readdirSync, rmSync } from "node:fs";
import { basename, join } from "node:path";
import { attempt } from "../core/attempt.ts";
import { Folder } from "../inbox/folder.ts";
import { groupOf, newToken, type Who } from "../inbox/format.ts";
import type { PublisherOptions } from "../inbox/publisher.ts";
import { secretsIn } from "../secrets/files.ts";
import { readChangedFile } from "../secrets/shown-file.ts";
import type { Journal } from "../store/journal.ts";
import { passedOverText } from "../store/replay.ts";
import { makePrivateFolder, oldPathsIn } from "../system/files.ts";
import { tryLock } from "../system/lock.ts";
import { Asker, type AskerOptions } from "./asker.ts";
import { withDraftFiles } from "./draft-files.ts";
import { fileJournal, keepOnly } from "./file-journal.ts";
import type { Keeping } from "./keeper.ts";
import { lastReadingIds } from "./rounds.ts";

export interface FileSessionOptions
  extends Omit<PublisherOptions, "store" | "who">,
    Pick<AskerOptions, "until" | "isShared" | "isBeforeMessage"> {
  /**
   * Names the session: a later process with the same names takes up what an ended one left. Running ones never share
   * a session. Without names nothing is stored, and the requests end with this process.
   */
  names?: string[];
  /** Without `names`: holds earlier requests, all of which have ended and been delivered. */
  journal?: Journal;
  /** The folder whose project has the decisions, if that is not `who.cwd`. */
  projectDir?: string;
  /** The conversation that an answer is recorded for, if that may no longer be `who.chat`. */
  chatNow?(): string | undefined;
  who: Omit<Who, "session" | "file">;
}

export interface FileSession {
  asker: Asker;
  /** Keeps the journal if a request is open or an outcome is undelivered, and otherwise only what a next round needs. */
  close(): Promise<void>;
}

const JOURNAL = ".jsonl";

/** Locks a journal that an ended process left, or else the first name that nobody uses. */
function claim(folder: string, group: string): { name: string; release(): void } {
  makePrivateFolder(folder);
  const left = readdirSync(folder).filter((name) => name.startsWith(group) && name.endsWith(JOURNAL));
  for (let next = 0; ; ) {
    const name = left.shift()?.slice(0, -JOURNAL.length) ?? `${group}${next++}`;
    const release = tryLock(join(folder, `${name}.lock`));
    if (release) return { name, release };
  }
}

function removeJournal(folder: string, name: string): void {
  for (const ending of [".drafts", JOURNAL]) rmSync(join(folder, name + ending), { recursive: true, force: true });
}

/** Removes old journals that no process has and that have nothing in the inbox, as those of clients that have ended. */
function removeForsaken(folder: string, inbox: Folder): void {
  for (const file of oldPathsIn(folder, JOURNAL)) {
    const name = basename(file, JOURNAL);
    if (inbox.stems(groupOf(name)).size > 0) continue;
    const release = tryLock(join(folder, `${name}.lock`));
    if (release) removeJournal(folder, name);
    release?.();
  }
}

/** It has taken the queued replies when it returns. With `names`, it throws if our folder cannot be written. */
export function openFileSession(given: FileSessionOptions): FileSession {
  const {
    names,
    journal = { append() {}, read: () => [] },
    who,
    until,
    isShared,
    isBeforeMessage,
    projectDir,
    chatNow,
    ...inbox
  } = given;
  const { data, warn } = inbox;
  const options = {
    secrets: secretsIn(data),
    readChange: readChangedFile.bind(null, data),
    warn,
    until,
    isShared,
    isBeforeMessage,
    keeping: (): Keeping => ({
      data,
      who: { ...who, cwd: projectDir ?? who.cwd, chat: chatNow?.() ?? who.chat },
      settings: inbox.settings,
    }),
  };
  if (!names) {
    const asker = new Asker({ ...options, journal });
    asker.load();
    asker.publish({ ...inbox, who: { ...who, session: newToken() } });
    return {
      asker,
      close() {
        asker.close();
        return asker.unpublish();
      },
    };
  }
  const folder = join(data, "journals");
  const { name, release } = claim(folder, names.map(groupOf).join(""));
  const [file, drafts] = [join(folder, name + JOURNAL), join(folder, `${name}.drafts`)];
  const asker = new Asker({ ...options, journal: withDraftFiles(fileJournal(file), drafts) });
  const loaded = asker.load();
  const warning = passedOverText(loaded, file);
  if (warning) warn(warning);
  asker.publish({ ...inbox, who: { ...who, session: name, file, until } });
  attempt(() => removeForsaken(folder, new Folder(data, warn)));
  return {
    asker,
    async close() {
      const { store, outbox } = asker;
      for (const { request } of outbox.list("in flight")) outbox.giveBack(request.id);
      asker.close();
      const ringing = asker.unpublish();
      if (store.open().length + outbox.waiting().length + loaded.newer === 0) {
        // A client that names no session cannot come back to it.
        const kept = lastReadingIds(isShared ? [] : store.all());
        if (kept.size > 0) attempt(() => keepOnly(file, kept));
        else removeJournal(folder, name);
      }
      release();
      await ringing;
    },
  };
}
