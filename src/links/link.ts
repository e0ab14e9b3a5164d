// Another machine's inbox, behind the interface that surfaces know. While the link is down, its requests stay as they were.
import { Listeners } from "../core/listeners.ts";
import { errorText } from "../core/text.ts";
import type { Draft, Submitted } from "../core/types.ts";
import { WORDS } from "../core/words.ts";
import { labelsOf } from "../inbox/labels.ts";
import { type Change, inQueueOrder, type RequestState, type Requests, type Submission } from "../store/requests.ts";
import { Connection, type Dial } from "./connection.ts";
import { LinkedRequest, type RequestHost } from "./request.ts";
import { linkFolder } from "./stored.ts";
import type { FarState } from "./wire.ts";

interface LinkOptions {
  name: string;
  /** Our folder in the agent directory. */
  data: string;
  dial: Dial;
  warn(message: string): void;
  /** It only finds out whether the link works, and leaves unsent drafts alone. */
  isTrial?: boolean;
}

const MAX_REQUESTS = 1000;
const MAX_SIZE = 64 * 2 ** 20;
/** How many ended requests are remembered, so that a surface can say how they ended. */
const REMEMBERED = 200;
/** The wait before the next try doubles between these. */
const RETRY_MS = { least: 500, most: 60_000 };

export class Link implements Requests {
  readonly name: string;
  /** Why the link is down. Undefined while it is up, and until its first try has failed. */
  cause?: string;
  readonly #dial: Dial;
  readonly #host: RequestHost;
  /** By their ids here, which are NAME-ID. */
  readonly #requests = new Map<string, LinkedRequest>();
  /** What each request and its last state took on the wire. */
  readonly #sizes = new Map<string, { request: number; state: number }>();
  readonly #listeners = new Listeners<Change>();
  #connection?: Connection;
  /** Until the far side has listed all: the requests that it has yet to name. Listeners hear nothing meanwhile. */
  #unlisted?: Set<string>;
  #labels?: Map<string, string>;
  #tried?: PromiseWithResolvers<void>;
  #isWatched = false;
  #retry = { ms: RETRY_MS.least, timer: undefined as NodeJS.Timeout | undefined };

  constructor({ name, data, dial, warn, isTrial }: LinkOptions) {
    this.name = name;
    this.#dial = dial;
    this.#host = {
      name,
      data,
      warn,
      folder: isTrial ? undefined : linkFolder(data, name),
      reconnect: async () => (this.#isWatched ? this.connect() : undefined),
      connection: () => this.#whileUp(),
      onChange: (change) => this.#emit(change),
    };
  }

  /** Tries once. Resolves when the requests are listed, or the link is down. */
  connect(): Promise<void> {
    if (this.#connection && this.#tried) return this.#tried.promise;
    clearTimeout(this.#retry.timer);
    const startedAt = Date.now();
    const tried = Promise.withResolvers<void>();
    this.#tried = tried;
    this.#unlisted = new Set(this.#requests.keys());
    try {
      this.#connection = new Connection(this.#dial, {
        onState: (state, size) => this.#onState(state, size),
        onListed: () => this.#onListed(),
        onEnd: (cause) => this.#onEnd(cause, Date.now() - startedAt),
      });
    } catch (error) {
      this.#onEnd(`${errorText(error)}.`, 0);
    }
    return tried.promise;
  }

  /** Connects in a later turn, and again whenever the link is down, until `close`. */
  watch(): void {
    this.#isWatched = true;
    this.#retry.timer = setTimeout(() => this.connect()).unref();
  }

  /** Connects, and resolves once a call has gone there and back, or the link is down. */
  async check(): Promise<void> {
    await this.connect();
    await this.#connection?.call({ type: "refresh" }).catch(() => {});
  }

  refresh(): void {
    this.#connection?.refresh();
  }

  close(cause = "it was closed."): void {
    this.#isWatched = false;
    clearTimeout(this.#retry.timer);
    for (const request of this.#requests.values()) request.close();
    this.#connection?.end(cause);
  }

  get(id: string): RequestState | undefined {
    return this.#requests.get(id)?.item;
  }

  getOpen(id: string): RequestState | undefined {
    const item = this.get(id);
    return item?.outcome ? undefined : item;
  }

  /** The open, the queued and the recently ended, in no order. */
  all(): RequestState[] {
    return [...this.#requests.values()].map(({ item }) => item);
  }

  open(): RequestState[] {
    return inQueueOrder(this.all(), (id) => this.isAwaited(id)).filter(({ outcome }) => !outcome);
  }

  isAwaited(id: string): boolean {
    return this.#requests.get(id)?.isAwaited ?? false;
  }

  labelOf(id: string): string {
    this.#labels ??= labelsOf(this.all());
    return `${this.#labels.get(id) ?? this.name}${this.cause ? " (link down)" : ""}`;
  }

  edit(id: string, draft: Draft): void {
    this.#requests.get(id)?.edit(draft);
  }

  async submit(id: string, submission: Submission): Promise<Submitted> {
    return this.#requests.get(id)?.submit(submission) ?? { state: "refused", message: WORDS.notOpen };
  }

  async takeBack(id: string): Promise<string | undefined> {
    const request = this.#requests.get(id);
    return request ? request.takeBack() : WORDS.notQueued;
  }

  /** A link that goes down or comes back says `restored`. */
  subscribe(listener: (change: Change) => void): () => void {
    return this.#listeners.subscribe(listener);
  }

  #whileUp(): Connection {
    if (!this.#connection || this.#unlisted) throw new Error(this.cause ?? "it is still connecting.");
    return this.#connection;
  }

  #onState(state: FarState, size: number): void {
    const id = `${this.name}-${state.id}`;
    const known = this.#requests.get(id);
    // What was asked never changes, so a request that is sent again is passed over.
    if (known) {
      this.#unlisted?.delete(id);
      this.#makeRoom(id, { request: this.#sizes.get(id)?.request ?? 0, state: state.request ? 0 : size });
      known.update(state);
    } else if (state.request) {
      const request = new LinkedRequest(this.#host, state.request, state);
      this.#makeRoom(id, { request: size, state: 0 });
      this.#requests.set(id, request);
      this.#emit({ type: request.item.outcome ? "settled" : "asked", id });
    }
  }

  /** Forgets the oldest requests that have ended. Throws if the others and this one pass a limit. */
  #makeRoom(id: string, size: { request: number; state: number }): void {
    const others = [...this.#sizes].filter(([each]) => each !== id);
    let total = others.reduce((sum, [, { request, state }]) => sum + request + state, size.request + size.state);
    const ended = others.filter(([each]) => this.get(each)?.outcome && !this.get(each)?.queued);
    for (const [index, [each, { request, state }]] of ended.entries()) {
      if (ended.length - index <= REMEMBERED && total <= MAX_SIZE) break;
      total -= request + state;
      this.#requests.delete(each);
      this.#sizes.delete(each);
    }
    // Those that have yet to be listed again may have ended.
    const count = others.length - ended.length - (this.#unlisted?.size ?? 0);
    if (count >= MAX_REQUESTS || others.length >= 3 * MAX_REQUESTS)
      throw new Error(`it has over ${MAX_REQUESTS} requests open.`);
    if (total > MAX_SIZE) throw new Error("its requests take over 64 MB.");
    this.#sizes.set(id, size);
  }

  #onListed(): void {
    for (const id of this.#unlisted ?? []) this.#requests.get(id)?.vanish();
    this.#unlisted = undefined;
    this.cause = undefined;
    this.#emit({ type: "restored" });
    this.#tried?.resolve();
  }

  #onEnd(cause: string, lastedMs: number): void {
    this.#connection = undefined;
    this.#unlisted = undefined;
    this.cause = cause;
    this.#tried?.resolve();
    if (!this.#isWatched) return;
    const ms = lastedMs > RETRY_MS.most ? RETRY_MS.least : this.#retry.ms;
    this.#retry = { ms: Math.min(2 * ms, RETRY_MS.most), timer: setTimeout(() => this.connect(), ms).unref() };
    this.#emit({ type: "restored" });
  }

  #emit(change: Change): void {
    if (change.type !== "edited") this.#labels = undefined;
    if (!this.#unlisted || change.type === "edited") this.#listeners.emit(change);
  }
}

/** Undefined unless the link is down. */
export function downText({ name, cause }: Link): string | undefined {
  return cause && `The link to ${name} is down: ${cause}`;
}
