// One HTTP request and its response, with bodies read in bounded memory.
import type { IncomingMessage, ServerResponse } from "node:http";
import { promisify } from "node:util";
import { gzip } from "node:zlib";
import * as v from "valibot";
import { brief, errorText } from "../../../core/text.ts";

/** Room for an answer that is well over its own limit, so that it is kept while the person shortens it. */
export const MAX_MESSAGE_BYTES = 16 * 1024 * 1024;
/** All bodies in memory at once. */
const MAX_BUFFERED_BYTES = 64 * 1024 * 1024;
/** A shorter text fits one packet as it is. */
const ZIP_FROM_LENGTH = 1000;

export class HttpError extends Error {
  readonly status: number;

  constructor(status: number, message: string) {
    super(message);
    this.status = status;
  }
}

/** For a task that fails with a message for the person, and through no fault of the server's. */
export async function refusing<Value>(status: number, task: () => Value | Promise<Value>): Promise<Value> {
  try {
    return await task();
  } catch (error) {
    throw new HttpError(status, errorText(error));
  }
}

function sizeText(bytes: number): string {
  return bytes < 1024 * 1024 ? `${bytes / 1024} KB` : `${bytes / 1024 / 1024} MB`;
}

export class HttpCall {
  readonly request: IncomingMessage;
  readonly response: ServerResponse;
  /** Without the first slash. */
  readonly path: string;
  readonly query: URLSearchParams;
  readonly #buffered: { bytes: number };
  #held = 0;

  constructor(request: IncomingMessage, response: ServerResponse, buffered: { bytes: number }) {
    const [, path = "", query] = /^\/?([^?]*)(?:\?(.*))?$/s.exec(request.url ?? "") ?? [];
    this.request = request;
    this.response = response;
    this.path = path;
    this.query = new URLSearchParams(query);
    this.#buffered = buffered;
  }

  get acceptsGzip(): boolean {
    return /\bgzip\b/.test(this.request.headers["accept-encoding"] ?? "");
  }

  /** The rest of a refused body is read and dropped, so that its sender gets to see the refusal. */
  async bytes(limit: number, what: string): Promise<Buffer> {
    const tooLarge = (): HttpError => new HttpError(413, `The ${what} is over the limit of ${sizeText(limit)}.`);
    if (Number(this.request.headers["content-length"]) > limit) throw tooLarge();
    const chunks: Buffer[] = [];
    try {
      for await (const chunk of this.request.iterator({ destroyOnReturn: false })) {
        this.#held += chunk.length;
        this.#buffered.bytes += chunk.length;
        if (this.#held > limit) throw tooLarge();
        if (this.#buffered.bytes > MAX_BUFFERED_BYTES) throw new HttpError(503, "Too much is being sent at once.");
        chunks.push(chunk);
      }
    } finally {
      this.request.resume();
    }
    return Buffer.concat(chunks);
  }

  /** A refusal names the field and never its value, which may be a secret. */
  async message<Schema extends v.GenericSchema>(
    schema: Schema,
    limit = MAX_MESSAGE_BYTES,
  ): Promise<v.InferOutput<Schema>> {
    const text = (await this.bytes(limit, "message")).toString();
    let value: unknown;
    try {
      value = JSON.parse(text);
    } catch {
      throw new HttpError(400, "The message is not JSON.");
    }
    const parsed = v.safeParse(schema, value, { abortEarly: true });
    if (parsed.success) return parsed.output;
    const field = v.getDotPath(parsed.issues[0]);
    const cause = field ? `has no valid "${brief(field, 60)}"` : "is not an object";
    throw new HttpError(400, `The message ${cause}.`);
  }

  send(type: string, body: string | Uint8Array): void {
    this.response.setHeader("content-type", type).end(body);
  }

  async sendText(type: string, text: string): Promise<void> {
    const isZipped = this.acceptsGzip && text.length >= ZIP_FROM_LENGTH;
    const body = isZipped ? await promisify(gzip)(text) : text;
    if (isZipped) this.response.setHeader("content-encoding", "gzip");
    this.send(type, body);
  }

  reply(value: object = {}): Promise<void> {
    return this.sendText("application/json", JSON.stringify(value));
  }

  release(): void {
    this.#buffered.bytes -= this.#held;
    this.#held = 0;
  }
}
