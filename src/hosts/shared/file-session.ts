// A session for a host that has none of Pi's: a store on a journal file, published in the inbox.

import { readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { fileJournal } from "../../inbox/file-journal.ts";
import type { Asker } from "../../inbox/format.ts";
import { groupOf } from "../../inbox/group.ts";
import { Publisher, type PublisherOptions } from "../../inbox/publisher.ts";
import { secretsIn } from "../../secrets/files.ts";
import { isForModel } from "../../store/audience.ts";
import { passedOverText, replay } from "../../store/replay.ts";
import type { RequestState } from "../../store/requests.ts";
import { Store } from "../../store/store.ts";
import { makePrivateFolder } from "../../system/files.ts";
import { tryLock } from "../../system/lock.ts";
import { withDraftFiles } from "./draft-files.ts";

export interface FileSessionOptions extends Omit<PublisherOptions, "store" | "asker"> {
  /** A process that starts with the same key rejoins what an ended one left. Running ones never share a session. */
  key: string;
  /** Narrows that to processes with the same owner. Those with another rejoin only through `rejoinFileSession`. */
  owner?: string;
  asker: Omit<Asker, "session" | "file">;
}

export interface FileSession {
  store: Store;
  publisher: Publisher;
  /** Keeps the journal only if a request is open, or an outcome has not been marked as delivered. */
  close(): Promise<void>;
}

const JOURNAL = ".jsonl";

function journalsIn(data: string, group: string): { folder: string; names: string[] } {
  const folder = join(data, "journals");
  makePrivateFolder(folder);
  const files = readdirSync(folder).filter((name) => name.startsWith(group) && name.endsWith(JOURNAL));
  return { folder, names: files.map((name) => name.slice(0, -JOURNAL.length)) };
}

/**
 * Opens a journal that an ended process left, or else the first name that nobody uses. It has taken the queued replies
 * when it returns. Throws if our folder cannot be written.
 */
export function openFileSession(options: FileSessionOptions): FileSession {
  const group = groupOf(options.key) + (options.owner ? groupOf(options.owner) : "");
  const { folder, names } = journalsIn(options.data, group);
  for (let next = 0; ; ) {
    const session = tryOpen(options, folder, names.shift() ?? `${group}${next++}`);
    if (session) return session;
  }
}

/** Opens a journal that an ended process of any owner left, if its unfinished requests are the wanted ones. */
export function rejoinFileSession(
  options: FileSessionOptions,
  isWanted: (items: RequestState[]) => boolean,
): FileSession | undefined {
  const { folder, names } = journalsIn(options.data, groupOf(options.key));
  for (const name of names) {
    const { items } = replay(fileJournal(join(folder, name + JOURNAL)).read());
    const session = isWanted([...items.values()].filter(isUnfinished)) && tryOpen(options, folder, name);
    if (session) return session;
  }
  return undefined;
}

function isUnfinished(item: RequestState): boolean {
  return !item.outcome || (!item.delivered && isForModel(item));
}

/** Undefined if a running process has the journal. */
function tryOpen(
  { key, owner, asker, ...options }: FileSessionOptions,
  folder: string,
  name: string,
): FileSession | undefined {
  const release = tryLock(join(folder, `${name}.lock`));
  if (!release) return undefined;
  const { data, warn } = options;
  const file = join(folder, name + JOURNAL);
  const drafts = join(folder, `${name}.drafts`);
  const store = new Store({ journal: withDraftFiles(fileJournal(file), drafts), secrets: secretsIn(data), warn });
  const restored = store.restore();
  const warning = passedOverText(restored, file);
  if (warning) warn(warning);
  const publisher = new Publisher({ ...options, store, asker: { ...asker, session: name, file } });
  publisher.start();
  return {
    store,
    publisher,
    async close() {
      store.close();
      const ringing = publisher.close();
      const isDone = !store.all().some(isUnfinished);
      if (isDone && restored.newer === 0)
        for (const path of [drafts, file]) rmSync(path, { recursive: true, force: true });
      release();
      await ringing;
    },
  };
}
