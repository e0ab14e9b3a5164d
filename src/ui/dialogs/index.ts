// The dialogs surface: requests go through an RPC host's own dialogs, one at a time.
import type { Change, Requests } from "../../store/requests.ts";
import { Dialogs, Interruption, type RpcHost } from "./host.ts";
import { Walk } from "./walk.ts";
import { wayElsewhere } from "./wording.ts";

interface DialogsHost extends RpcHost {
  store: Requests;
  /** The address of the request's page, for what the host cannot show. Undefined if it cannot be served. */
  pageOf(id: string): Promise<string | undefined>;
  /** The request stays open with no dialog on screen, so no call may go on waiting for it. */
  onLeft(id: string, reason: "later" | "unseen"): void;
}

export class DialogsSurface {
  readonly #host: DialogsHost;
  readonly #unsubscribe: () => void;
  /** Requests that are shown again only when the person or a call asks for them. */
  readonly #left = new Set<string>();
  #current?: { id: string; abort: AbortController };

  constructor(host: DialogsHost) {
    this.#host = host;
    this.#unsubscribe = host.store.subscribe((change) => this.#onChange(change));
    this.#showNext();
  }

  open(id = this.#host.store.open()[0]?.request.id): void {
    if (id === undefined) return;
    this.#left.delete(id);
    this.#current?.abort.abort();
    void this.#show(id);
  }

  dispose(): void {
    this.#unsubscribe();
    this.#current?.abort.abort();
    this.#current = undefined;
  }

  #onChange(change: Change): void {
    const { store } = this.#host;
    if (change.type === "waiting" && store.isAwaited(change.id)) this.#left.delete(change.id);
    const current = this.#current;
    if (current && !store.getOpen(current.id)) current.abort.abort();
    this.#showNext();
  }

  #showNext(): void {
    const next = this.#host.store.open().find((item) => !this.#left.has(item.request.id));
    if (next && !this.#current) void this.#show(next.request.id);
  }

  async #show(id: string): Promise<void> {
    const { store, pageOf, onLeft } = this.#host;
    const current = { id, abort: new AbortController() };
    this.#current = current;
    const dialogs = new Dialogs(this.#host, current.abort.signal);
    let reason: "later" | "unseen" = "later";
    let wasStopped = false;
    try {
      await new Walk(store, id, dialogs, () => pageOf(id)).run();
    } catch (error) {
      if (!(error instanceof Interruption) || error.reason === "unseen") reason = "unseen";
      else wasStopped = error.reason === "stopped";
    }
    if (this.#current !== current) return;
    this.#current = undefined;
    if (!current.abort.signal.aborted) {
      this.#left.add(id);
      onLeft(id, reason);
    }
    this.#showNext();
    if (!wasStopped) return;
    // Not /question: the ACP adapter waits for a run after any command, and an answer does not restart a stopped one.
    const way = wayElsewhere(await pageOf(id));
    if (store.getOpen(id)) dialogs.tell(`The question stays open. To answer it, ${way}`, "info");
  }
}
