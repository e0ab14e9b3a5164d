// One connection to the far side of a link, from its start until the first fault.
import { errorText } from "../core/text.ts";
import { farReader } from "./reader.ts";
import { type CallResult, type FarMessage, type FarState, type LinkCall, lineOf } from "./wire.ts";

interface Pipe {
  write(text: string): void;
  close(): void;
}

/** Opens a line. It calls neither listener before it has returned. */
export type Dial = (listeners: { onText(chunk: string): void; onEnd(cause: string): void }) => Pipe;

interface ConnectionHost {
  /** May throw, which ends the connection with that cause. */
  onState(state: FarState, size: number): void;
  onListed(): void;
  /** Called once, also after `end`. */
  onEnd(cause: string): void;
}

/** For the list, and for a result. The far side itself waits five seconds for an asker. */
const PATIENCE_MS = 15_000;
/** The slowest line that is waited for. */
const BYTES_PER_MS = 50;
/** A line that has died silently, as when a laptop slept, is noticed by a call. */
const CHECK_EVERY_MS = 30_000;

export class Connection {
  readonly #host: ConnectionHost;
  readonly #line: Pipe;
  readonly #calls = new Map<number, PromiseWithResolvers<CallResult> & { size: number }>();
  #timer: NodeJS.Timeout;
  #lastCall = 0;
  #isListed = false;
  #cause?: string;

  constructor(dial: Dial, host: ConnectionHost) {
    this.#host = host;
    const read = farReader((message, size) => this.#onMessage(message, size));
    this.#line = dial({
      onText: (chunk) => {
        try {
          if (!this.#cause) read(chunk);
        } catch (error) {
          this.end(errorText(error));
        }
      },
      onEnd: (cause) => this.end(cause),
    });
    this.#timer = this.#endAfter(PATIENCE_MS);
  }

  /** Rejects with the cause if the connection ends first. The far side may have done it all the same. */
  async call(message: LinkCall): Promise<CallResult> {
    if (this.#cause) throw new Error(this.#cause);
    const call = ++this.#lastCall;
    const text = lineOf({ call, ...message });
    const pending = { ...Promise.withResolvers<CallResult>(), size: text.length };
    this.#calls.set(call, pending);
    const ahead = [...this.#calls.values()].reduce((sum, { size }) => sum + size, 0);
    const timer = this.#endAfter(PATIENCE_MS + ahead / BYTES_PER_MS);
    this.#line.write(text);
    return pending.promise.finally(() => clearTimeout(timer));
  }

  refresh(): void {
    if (this.#isListed && this.#calls.size === 0) this.call({ type: "refresh" }).catch(() => {});
  }

  end(cause: string): void {
    if (this.#cause) return;
    this.#cause = cause;
    clearTimeout(this.#timer);
    this.#line.close();
    for (const { reject } of this.#calls.values()) reject(new Error(cause));
    this.#host.onEnd(cause);
  }

  #endAfter(ms: number): NodeJS.Timeout {
    return setTimeout(() => this.end(`it did not answer within ${Math.round(ms / 1000)} seconds.`), ms);
  }

  #onMessage(message: FarMessage, size: number): void {
    if (this.#cause) return;
    if (message.type === "state") {
      this.#host.onState(message, size);
    } else if (message.type === "result") {
      this.#calls.get(message.call)?.resolve(message);
      this.#calls.delete(message.call);
    } else if (!this.#isListed) {
      this.#isListed = true;
      clearTimeout(this.#timer);
      this.#timer = setInterval(() => this.refresh(), CHECK_EVERY_MS).unref();
      this.#host.onListed();
    }
  }
}
