// Tells pages over a WebSocket that something has changed, so that they ask for it.
import { type WebSocket, WebSocketServer } from "ws";
import { attempt } from "../../../core/attempt.ts";
import { type HttpCall, HttpError } from "./http-call.ts";

/** Changes within this time make one ring. */
const GATHER_MS = 50;
/** How soon the system looks for a phone that has vanished. */
const KEEP_ALIVE_MS = 30_000;

interface Listener {
  /** The request that the page shows, or undefined for the list. */
  id?: string;
  isRevoked?(): boolean;
}

export class Bell {
  readonly #server = new WebSocketServer({ noServer: true, maxPayload: 1 });
  readonly #listeners = new Map<WebSocket, Listener>();
  readonly #due = new Set<WebSocket>();

  /** Takes over the connection of a call that has passed the guards. */
  accept({ request }: HttpCall, listener: Listener): void {
    if (!request.headers.upgrade) throw new HttpError(426, "This address is for a WebSocket.");
    this.#server.handleUpgrade(request, request.socket.setKeepAlive(true, KEEP_ALIVE_MS), Buffer.alloc(0), (socket) => {
      this.#listeners.set(socket, listener);
      socket.on("error", () => socket.terminate()).on("close", () => this.#listeners.delete(socket));
    });
  }

  /** A page listens only while it is in view. */
  isListenedFor(id: string): boolean {
    return [...this.#listeners.values()].some((listener) => listener.id === id);
  }

  /** Rings the list and that request's pages, or without `id` every page. */
  ring(id?: string): void {
    const wasIdle = this.#due.size === 0;
    for (const [socket, { id: shown = id }] of this.#listeners) if (!id || shown === id) this.#due.add(socket);
    if (wasIdle && this.#due.size > 0) setTimeout(() => this.#ringDue(), GATHER_MS).unref();
  }

  close(): void {
    for (const socket of this.#listeners.keys()) socket.terminate();
  }

  #ringDue(): void {
    for (const socket of this.#due) {
      // Where that cannot be told, the page hears the cause when it asks.
      if (attempt(() => this.#listeners.get(socket)?.isRevoked?.())) socket.terminate();
      else socket.send("");
    }
    this.#due.clear();
  }
}
