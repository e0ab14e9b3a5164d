// JSON-RPC with an MCP client, a message to a line. Nothing else may be written to stdout.
// The official SDK takes longer to load than all of Node, and the server needs six of its messages.
import { createInterface } from "node:readline";
import {
  createJSONRPCErrorResponse,
  createJSONRPCRequest,
  createJSONRPCSuccessResponse,
  JSONRPCClient,
  JSONRPCErrorCode,
  type JSONRPCID,
  type JSONRPCResponse,
  JSONRPCServer,
  JSONRPCServerAndClient,
} from "json-rpc-2.0";
import { isObject, type JsonObject } from "../../core/json.ts";
import { errorText } from "../../core/text.ts";
import type { Caller } from "./caller.ts";

type Handler = (params: JsonObject, caller: Caller) => object | Promise<object>;

/** The parameters do not fit the method. */
export class InvalidParams extends Error {}

const CANCELLED = "notifications/cancelled";

export class Connection {
  /** The client cancels each call once it has used the result, so a cancellation after a result says nothing. */
  cancelsEveryCall = false;
  readonly #rpc: JSONRPCServerAndClient;
  readonly #warn: (message: string) => void;
  readonly #cancels = new Map<unknown, AbortController>();
  /** Concludes each result that was written and not yet confirmed. */
  readonly #unconfirmed = new Set<() => void>();
  #requests = 0;

  constructor(warn: (message: string) => void) {
    const options = { errorListener: (): void => {} };
    this.#warn = warn;
    const client = new JSONRPCClient((message) => this.#write(message));
    this.#rpc = new JSONRPCServerAndClient(new JSONRPCServer(options), client, options);
    this.#rpc.addMethod(CANCELLED, (params) => this.#cancels.get(params?.requestId)?.abort());
  }

  handle(method: string, handler: Handler): void {
    this.#rpc.addMethodAdvanced(method, async ({ id, params }) =>
      id === undefined ? null : this.#serve(id, isObject(params) ? params : {}, handler),
    );
  }

  /** Counts the written results as taken, without waiting for the replies to their pings. */
  confirmAll(): void {
    for (const conclude of this.#unconfirmed) conclude();
  }

  /** Asks the client. An abort takes the request back. */
  async request(method: string, params: object, signal?: AbortSignal): Promise<unknown> {
    const id = ++this.#requests;
    const takeBack = (): void => this.#rpc.notify(CANCELLED, { requestId: id });
    signal?.addEventListener("abort", takeBack);
    const { result, error } = await this.#rpc.requestAdvanced(createJSONRPCRequest(id, method, params));
    signal?.removeEventListener("abort", takeBack);
    if (error) throw new Error(error.message);
    return result;
  }

  /** Resolves when the client has gone. */
  async listen(): Promise<void> {
    for await (const line of createInterface({ input: process.stdin })) {
      if (line.trim() === "") continue;
      try {
        this.#rpc.receiveAndSend(JSON.parse(line)).catch((error) => this.#warn(errorText(error)));
      } catch (error) {
        this.#write(createJSONRPCErrorResponse(null, JSONRPCErrorCode.ParseError, errorText(error)));
      }
    }
  }

  #write(message: object): void {
    process.stdout.write(`${JSON.stringify(message)}\n`);
  }

  async #serve(id: JSONRPCID, params: JsonObject, handler: Handler): Promise<JSONRPCResponse> {
    const cancel = new AbortController();
    const { signal } = cancel;
    this.#cancels.set(id, cancel);
    const progressToken = isObject(params._meta) ? params._meta.progressToken : undefined;
    let beats = 0;
    const listeners: ((isTaken: boolean) => void)[] = [];
    const conclude = (): void => {
      this.#unconfirmed.delete(conclude);
      this.#cancels.delete(id);
      for (const listener of listeners.splice(0)) listener(!signal.aborted);
    };
    try {
      const result = await handler(params, {
        signal,
        progress: (message) => {
          if (progressToken !== undefined)
            this.#rpc.notify("notifications/progress", { progressToken, progress: ++beats, message });
        },
        onReceipt: (listener) => void listeners.push(listener),
      });
      if (this.cancelsEveryCall) this.#cancels.delete(id);
      if (signal.aborted || listeners.length === 0) conclude();
      else this.#confirm(conclude);
      // A cancelled request gets no response.
      return signal.aborted ? new Promise(() => {}) : createJSONRPCSuccessResponse(id, result);
    } catch (error) {
      cancel.abort();
      conclude();
      const code = error instanceof InvalidParams ? JSONRPCErrorCode.InvalidParams : JSONRPCErrorCode.InternalError;
      return createJSONRPCErrorResponse(id, code, errorText(error));
    }
  }

  /**
   * MCP acknowledges no result. But a client reads in order, so any reply to a ping that follows the result shows that
   * it has read that too, and a cancellation that crossed the result comes before the reply.
   */
  #confirm(conclude: () => void): void {
    setImmediate(() => {
      this.#unconfirmed.add(conclude);
      this.request("ping", {}).then(conclude, conclude);
    });
  }
}
