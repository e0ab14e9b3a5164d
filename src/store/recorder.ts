// Writes to a journal that can fail. What must go on without it is kept, in order, and written once it can be.
import { errorText } from "../core/text.ts";
import type { Draft } from "../core/types.ts";
import { FORMAT, type Journal, type JournalEntry, requestIdOf } from "./journal.ts";

export interface RecorderHost {
  journal: Journal;
  /** Tells the person that the journal fails: once, until it has worked again. */
  warn(message: string): void;
  /** Runs `task` later, and returns the way to call it off. */
  after(ms: number, task: () => void): () => void;
}

/** A crash costs at most this much typing. */
const SAVE_DELAY_MS = 1000;

export class Recorder {
  readonly #host: RecorderHost;
  readonly #backlog: JournalEntry[] = [];
  readonly #drafts = new Map<string, Draft>();
  #cancelFlush?: () => void;
  #isFailing = false;

  constructor(host: RecorderHost) {
    this.#host = host;
  }

  /** Writes the entry now, after all earlier ones. Throws, and forgets the entry, if that fails. */
  writeNow(entry: JournalEntry): void {
    this.#writeBacklog();
    this.#append(entry);
  }

  /** Writes the entry now, or else as soon as the journal takes it. A draft that fails holds up nothing else. */
  write(entry: JournalEntry): void {
    if (entry.op === "draft") this.#drafts.set(entry.id, entry.draft);
    else this.#backlog.push(entry);
    this.flush();
  }

  /** Writes the draft within a second, unless a newer one or the outcome comes first. */
  writeDraft(id: string, draft: Draft): void {
    this.#drafts.set(id, draft);
    this.#flushSoon();
  }

  /** Whether an entry about the request, other than a draft, is still unwritten. */
  isBehind(id: string): boolean {
    return this.#backlog.some((entry) => requestIdOf(entry) === id);
  }

  /** Writes all that waits. After a failure it tries again each second. */
  flush(): void {
    this.#cancelFlush?.();
    this.#cancelFlush = undefined;
    const steps = [(): void => this.#writeBacklog(), (): void => this.#writeDrafts()];
    // Drafts may have a place of their own, which can work while the rest fails.
    const errors = steps.flatMap((step) => {
      try {
        step();
        return [];
      } catch (error) {
        return [errorText(error)];
      }
    });
    if (errors.length > 0) this.#flushSoon();
    if (errors.length > 0 && !this.#isFailing)
      this.#host.warn(`Questions and drafts cannot be saved just now, so a crash would lose them: ${errors[0]}.`);
    this.#isFailing = errors.length > 0;
  }

  /** Forgets what is unwritten, because the journal has moved on or is closed. */
  clear(): void {
    this.#cancelFlush?.();
    this.#cancelFlush = undefined;
    this.#backlog.length = 0;
    this.#drafts.clear();
  }

  #flushSoon(): void {
    this.#cancelFlush ??= this.#host.after(SAVE_DELAY_MS, () => this.flush());
  }

  #writeBacklog(): void {
    for (let entry = this.#backlog[0]; entry; entry = this.#backlog[0]) {
      this.#append(entry);
      this.#backlog.shift();
    }
  }

  #writeDrafts(): void {
    for (const [id, draft] of this.#drafts) this.#append({ op: "draft", id, draft });
  }

  #append(entry: JournalEntry): void {
    this.#host.journal.append({ v: FORMAT, ...entry });
    if (entry.op === "draft" || entry.op === "settled") this.#drafts.delete(entry.id);
  }
}
