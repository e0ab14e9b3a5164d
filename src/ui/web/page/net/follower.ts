// Keeps a page in step with the server, one message at a time, so that none crosses another.
import { openSocket } from "./api.ts";

/** A line can die without a sign, and a proxy may pass no WebSocket. */
const HEARTBEAT_MS = 2000;
const RETRY_MS = 1000;

interface Subject {
  /** The request that is followed in the inbox. */
  id?: string;
  /** Whether there is something to tell the server. */
  isUnsaved?(): boolean;
  /** Sends one message, and takes its reply. */
  exchange(): Promise<void>;
  /** After each reply or failure. */
  changed(): void;
}

export class Follower {
  /** Why the last message failed. */
  failure?: Error;
  readonly #subject: Subject;
  #following?: AbortController;
  #socket?: WebSocket;
  #timer?: ReturnType<typeof setTimeout>;
  #last = Promise.resolve();
  #next?: Promise<void>;

  constructor(subject: Subject) {
    this.#subject = subject;
  }

  start(): void {
    this.#following = new AbortController();
    const { signal } = this.#following;
    document.addEventListener("visibilitychange", this.sync, { signal });
    addEventListener("online", this.sync, { signal });
    void this.sync();
  }

  /** What is unsaved is still saved. */
  stop(): void {
    this.#following?.abort();
    this.#following = undefined;
    this.#listen();
  }

  /** Resolves once a message that leaves after now has had its reply, or has failed. */
  readonly sync = (): Promise<void> => {
    this.#next ??= this.#last.then(() => this.#exchange());
    this.#last = this.#next;
    return this.#next;
  };

  async #exchange(): Promise<void> {
    this.#next = undefined;
    clearTimeout(this.#timer);
    this.failure = await this.#subject.exchange().then(
      () => undefined,
      (error) => error,
    );
    this.#listen();
    this.#subject.changed();
    const isUnsaved = this.#subject.isUnsaved?.();
    const pause = this.failure ? RETRY_MS : isUnsaved ? 0 : HEARTBEAT_MS;
    if (this.#following || isUnsaved) this.#timer = setTimeout(this.sync, pause);
  }

  /** The socket is open while the page is in view and the server answers. Whatever happens on it means "ask again". */
  #listen(): void {
    if (!this.#following || this.failure || document.hidden) {
      this.#socket?.close();
      this.#socket = undefined;
    } else if (!this.#socket || this.#socket.readyState === WebSocket.CLOSED) {
      const socket = openSocket(this.#subject.id);
      socket.onmessage = this.sync;
      socket.onopen = (): void => {
        socket.onclose = this.sync;
        void this.sync();
      };
      this.#socket = socket;
    }
  }
}
