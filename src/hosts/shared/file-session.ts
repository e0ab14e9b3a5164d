// A session for a host that has none of Pi's: a store on a journal file, published in the inbox.
import { mkdirSync, readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { plural } from "../../core/text.ts";
import { fileJournal } from "../../inbox/file-journal.ts";
import { PRIVATE_FOLDER } from "../../inbox/files.ts";
import { groupOf } from "../../inbox/group.ts";
import { tryLock } from "../../inbox/lock.ts";
import { type Asker, Publisher, type PublisherOptions } from "../../inbox/publisher.ts";
import { secretsIn } from "../../secrets/files.ts";
import { isForModel } from "../../store/audience.ts";
import { Store } from "../../store/store.ts";
import { withDraftFiles } from "./draft-files.ts";

export interface FileSessionOptions extends Omit<PublisherOptions, "store" | "asker"> {
  /** A process that starts with the same key rejoins what an ended one left. Running ones never share a session. */
  key: string;
  asker: Omit<Asker, "session" | "file">;
}

export interface FileSession {
  store: Store;
  publisher: Publisher;
  /** Keeps the journal only if a request is open, or an outcome has not been marked as delivered. */
  close(): Promise<void>;
}

const JOURNAL = ".jsonl";

/** Locks a journal that an ended process left under this key, or else the first name that nobody uses. */
function claim(folder: string, key: string): { name: string; release(): void } {
  const group = groupOf(key);
  const left = readdirSync(folder).filter((name) => name.startsWith(group) && name.endsWith(JOURNAL));
  for (let next = 0; ; ) {
    const name = left.shift()?.slice(0, -JOURNAL.length) ?? `${group}${next++}`;
    const release = tryLock(join(folder, `${name}.lock`));
    if (release) return { name, release };
  }
}

/** Has taken the queued replies when it returns. Throws if our folder cannot be written. */
export function openFileSession({ key, asker, ...options }: FileSessionOptions): FileSession {
  const { data, warn } = options;
  const folder = join(data, "journals");
  mkdirSync(folder, { recursive: true, mode: PRIVATE_FOLDER });
  const { name, release } = claim(folder, key);
  const file = join(folder, name + JOURNAL);
  const drafts = join(folder, `${name}.drafts`);
  const store = new Store({ journal: withDraftFiles(fileJournal(file), drafts), secrets: secretsIn(data), warn });
  const { damaged, newer } = store.restore();
  if (damaged > 0) warn(`Passed over ${plural(damaged, "damaged record")} in ${file}.`);
  if (newer > 0) warn(`Passed over ${plural(newer, "record")} from a later version of pi-ask-anywhere in ${file}.`);
  const publisher = new Publisher({ ...options, store, asker: { ...asker, session: name, file } });
  publisher.start();
  return {
    store,
    publisher,
    async close() {
      store.close();
      const ringing = publisher.close();
      const isDone = store.all().every((item) => item.outcome && (item.delivered || !isForModel(item)));
      if (isDone && newer === 0) for (const path of [drafts, file]) rmSync(path, { recursive: true, force: true });
      release();
      await ringing;
    },
  };
}
