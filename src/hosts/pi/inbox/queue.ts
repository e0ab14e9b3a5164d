// The requests that this Pi's surfaces show: the session's own, its subagents', and one that was chosen in /inbox.

import type { SessionStartEvent } from "@earendil-works/pi-coding-agent";
import { Listeners } from "../../../core/listeners.ts";
import type { Draft, Submitted } from "../../../core/types.ts";
import type { Change, RequestState, Requests, Submission } from "../../../store/requests.ts";
import { awaitedFirst } from "../../../store/requests.ts";
import type { Runtime } from "../runtime.ts";
import { Viewer } from "./viewer.ts";

export class Queue implements Requests {
  /** For windows, which go on with their request when it has left the queue but is still open in the inbox. */
  readonly withInbox: Requests = {
    get: (id) => this.get(id),
    getOpen: (id) => this.#holder(id).getOpen(id),
    open: () => [...this.#runtime.store.open(), ...(this.#viewer?.inbox.open() ?? [])],
    isAwaited: (id) => this.isAwaited(id),
    edit: (id, draft) => this.edit(id, draft),
    submit: (id, submission) => this.submit(id, submission),
    takeBack: (id) => this.takeBack(id),
    subscribe: (listener) => this.#windowListeners.subscribe(listener),
  };
  readonly #runtime: Runtime;
  readonly #listeners = new Listeners<Change>();
  readonly #windowListeners = new Listeners<Change>();
  readonly #onElsewhere = new Listeners();
  #viewer?: Viewer;

  constructor(runtime: Runtime) {
    this.#runtime = runtime;
    runtime.store.subscribe((change) => {
      this.#listeners.emit(change);
      this.#windowListeners.emit(change);
    });
  }

  /** Follows the inbox, once Pi's start is no longer waiting. */
  start(event: SessionStartEvent | undefined): void {
    setTimeout(() => this.#runtime.isOver || this.viewer().greet(event));
  }

  /** The inbox, which is first read when this is first called. */
  viewer(): Viewer {
    if (this.#viewer) return this.#viewer;
    this.#viewer = new Viewer(this.#runtime, {
      onGuest: (change) => this.#listeners.emit(change),
      onElsewhere: () => this.#onElsewhere.emit(),
    });
    this.#viewer.inbox.subscribe((change) => this.#windowListeners.emit(change));
    this.#viewer.start();
    return this.#viewer;
  }

  /** How many requests are open in other sessions, besides those that `ours` has. */
  get elsewhere(): number {
    return this.#viewer?.elsewhere().length ?? 0;
  }

  onElsewhere(listener: () => void): void {
    this.#onElsewhere.subscribe(listener);
  }

  /** The open requests of this session and of its subagents. */
  ours(): RequestState[] {
    return this.open().filter(({ source, request }) => !source || this.#viewer?.isFromSubagent(request.id));
  }

  /** Saves what was typed for subagents that end with this session. */
  keepUnsent(): void {
    this.#viewer?.keepUnsent();
  }

  dispose(): void {
    this.#viewer?.dispose();
  }

  get(id: string): RequestState | undefined {
    return this.#holder(id).get(id);
  }

  getOpen(id: string): RequestState | undefined {
    return this.#runtime.store.getOpen(id) ?? this.#viewer?.guests().find(({ request }) => request.id === id);
  }

  open(): RequestState[] {
    return awaitedFirst([...this.#runtime.store.open(), ...(this.#viewer?.guests() ?? [])], (id) => this.isAwaited(id));
  }

  isAwaited(id: string): boolean {
    return this.#holder(id).isAwaited(id);
  }

  edit(id: string, draft: Draft): void {
    this.#holder(id).edit(id, draft);
  }

  submit(id: string, submission: Submission): Promise<Submitted> {
    const { store } = this.#runtime;
    return (store.get(id) || !this.#viewer ? store : this.#viewer).submit(id, submission);
  }

  takeBack(id: string): Promise<string | undefined> {
    return this.#holder(id).takeBack(id);
  }

  subscribe(listener: (change: Change) => void): () => void {
    return this.#listeners.subscribe(listener);
  }

  #holder(id: string): Requests {
    const { store } = this.#runtime;
    return store.get(id) ? store : (this.#viewer?.inbox ?? store);
  }
}
