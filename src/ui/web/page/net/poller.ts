// Keeps a page in step with the server, one message at a time, so that none crosses another.
import type { Watch, Watched } from "../../protocol.ts";
import { post } from "./api.ts";
import type { SharedSettings } from "./settings.ts";

/** The server holds a reply for less than this. */
const HOLD_MS = 25_000;
/** The pause before the next message: after a save, so that typing goes on without a poll for each key. */
const AFTER_SAVE_MS = 150;
const RETRY_MS = 1000;
/** A page that nobody sees holds none of the browser's few connections. */
const HIDDEN_MS = 5000;

interface Subject<Reply> {
  /** Whether there is something to tell the server. */
  isUnsaved(): boolean;
  message(): object;
  receive(reply: Reply): void;
  /** After each reply or failure. */
  changed(): void;
}

export class Poller<Reply extends Watched> {
  /** Why the last message failed. */
  failure?: Error;
  readonly #path: string;
  readonly #settings: SharedSettings;
  readonly #subject: Subject<Reply>;
  #tag?: string;
  #isWanted = false;
  #isRunning = false;
  /** Ends a pause, or a wait for a held reply. */
  #interrupt?: () => void;
  #waiters: ((failure?: Error) => void)[] = [];

  constructor(path: string, settings: SharedSettings, subject: Subject<Reply>) {
    this.#path = path;
    this.#settings = settings;
    this.#subject = subject;
  }

  start(): void {
    this.#isWanted = true;
    if (this.#isRunning) this.hurry();
    else void this.#run();
  }

  /** Stops once nothing is unsaved. */
  stop(): void {
    this.#isWanted = false;
    this.#interrupt?.();
  }

  /** Sends the next message now, and does not let the server hold its reply. */
  readonly hurry = (): void => {
    this.#tag = undefined;
    this.#interrupt?.();
  };

  /** Resolves after the next reply, or rejects with the next failure. */
  next(): Promise<void> {
    return new Promise((resolve, reject) => {
      this.#waiters.push((failure) => (failure ? reject(failure) : resolve()));
      this.hurry();
      if (!this.#isRunning) void this.#run();
    });
  }

  async #run(): Promise<void> {
    this.#isRunning = true;
    // After a sleep or a change of network, the connection of a held reply is dead without a sign of it.
    document.addEventListener("visibilitychange", this.hurry);
    addEventListener("online", this.hurry);
    while (this.#isWanted || this.#waiters.length > 0 || this.#subject.isUnsaved()) {
      const pause = await this.#exchange();
      const isUrgent = this.#waiters.length > 0 || (!this.failure && this.#subject.isUnsaved());
      if (pause > 0 && !isUrgent) await this.#pause(pause);
    }
    document.removeEventListener("visibilitychange", this.hurry);
    removeEventListener("online", this.hurry);
    this.#isRunning = false;
  }

  /** Resolves to the pause that should follow. */
  async #exchange(): Promise<number> {
    const isSave = this.#subject.isUnsaved();
    const watch: Watch = { seen: isSave || document.hidden || this.#waiters.length > 0 ? undefined : this.#tag };
    const stop = new AbortController();
    let isInterrupted = false;
    this.#interrupt = () => {
      isInterrupted = watch.seen !== undefined;
      if (isInterrupted) stop.abort();
    };
    try {
      const message = { ...this.#subject.message(), ...watch };
      const reply = await post<Reply>(this.#path, message, { stop, holdMs: watch.seen ? HOLD_MS : 0 });
      this.#tag = reply.tag;
      this.#settings.receive(reply.settings);
      this.#subject.receive(reply);
      this.#conclude(undefined);
      if (document.hidden) return HIDDEN_MS;
      if (reply.crowded) return RETRY_MS;
      return isSave ? AFTER_SAVE_MS : 0;
    } catch (error) {
      if (isInterrupted) return 0;
      this.#tag = undefined;
      this.#conclude(error as Error);
      return RETRY_MS;
    }
  }

  #conclude(failure: Error | undefined): void {
    this.failure = failure;
    for (const waiter of this.#waiters.splice(0)) waiter(failure);
    this.#subject.changed();
  }

  #pause(ms: number): Promise<void> {
    return new Promise((resolve) => {
      this.#interrupt = resolve;
      setTimeout(resolve, ms);
    });
  }
}
