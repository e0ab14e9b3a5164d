// One HTTP request and its response, with bodies read in bounded memory.
import type { IncomingMessage, ServerResponse } from "node:http";
import { isObject, type JsonObject } from "../../../core/json.ts";

/** Room for an answer that is well over its own limit, so that it is kept while the person shortens it. */
export const MAX_MESSAGE_BYTES = 16 * 1024 * 1024;
/** All bodies in memory at once. */
export const MAX_BUFFERED_BYTES = 64 * 1024 * 1024;

export class Refusal extends Error {
  readonly status: number;

  constructor(status: number, message: string) {
    super(message);
    this.status = status;
  }
}

export class Exchange {
  readonly request: IncomingMessage;
  readonly response: ServerResponse;
  /** What follows the token. */
  readonly path: string;
  readonly query: URLSearchParams;
  readonly #buffered: { bytes: number };
  #held = 0;

  constructor(
    request: IncomingMessage,
    response: ServerResponse,
    path: string,
    query: URLSearchParams,
    buffered: { bytes: number },
  ) {
    this.request = request;
    this.response = response;
    this.path = path;
    this.query = query;
    this.#buffered = buffered;
  }

  /** The rest of a refused body is read and dropped, so that its sender gets to see the refusal. */
  async bytes(limit: number, what: string): Promise<Buffer> {
    const tooLarge = new Refusal(413, `The ${what} is over the limit of ${limit / 1024 / 1024} MB.`);
    if (Number(this.request.headers["content-length"]) > limit) throw tooLarge;
    const chunks: Buffer[] = [];
    try {
      for await (const chunk of this.request.iterator({ destroyOnReturn: false })) {
        this.#held += chunk.length;
        this.#buffered.bytes += chunk.length;
        if (this.#held > limit) throw tooLarge;
        if (this.#buffered.bytes > MAX_BUFFERED_BYTES) throw new Refusal(503, "Too much is being sent at once.");
        chunks.push(chunk);
      }
    } finally {
      this.request.resume();
    }
    return Buffer.concat(chunks);
  }

  async json(): Promise<JsonObject> {
    const text = (await this.bytes(MAX_MESSAGE_BYTES, "message")).toString();
    let value: unknown;
    try {
      value = JSON.parse(text);
    } catch {
      throw new Refusal(400, "The message is not JSON.");
    }
    if (!isObject(value)) throw new Refusal(400, "The message is not an object.");
    return value;
  }

  send(type: string, body: string | Uint8Array): void {
    this.response.setHeader("content-type", type).end(body);
  }

  reply(value: object = {}): void {
    this.send("application/json", JSON.stringify(value));
  }

  release(): void {
    this.#buffered.bytes -= this.#held;
    this.#held = 0;
  }
}
