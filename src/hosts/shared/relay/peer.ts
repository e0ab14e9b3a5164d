// One end of JSON-RPC, without the `jsonrpc` member, over anything that carries whole messages.
import * as v from "valibot";
import { attempt } from "../../../core/attempt.ts";

const LIMIT_MS = 10_000;

export const IdSchema = v.union([v.string(), v.number()]);
const MessageSchema = v.object({
  id: v.optional(IdSchema),
  method: v.optional(v.string()),
  params: v.optional(v.unknown()),
  result: v.optional(v.unknown()),
  error: v.optional(v.object({ message: v.string() })),
});
type Message = v.InferOutput<typeof MessageSchema>;

/** A request of the other end, or without `id` a notification. */
export type Incoming = Pick<Message, "id" | "params"> & { method: string };

export class Peer {
  readonly #write: (text: string) => void;
  readonly #calls = new Map<Message["id"], (reply: Message) => void>();
  #lastId = 0;

  constructor(write: (text: string) => void) {
    this.#write = write;
  }

  send(message: Message): void {
    this.#write(JSON.stringify(message));
  }

  /** Rejects with the other end's error, or if there is no reply in ten seconds. */
  async request(method: string, params: object): Promise<unknown> {
    const id = ++this.#lastId;
    const { promise, resolve } = Promise.withResolvers<Message>();
    const timer = setTimeout(
      () => resolve({ error: { message: `there was no reply to ${method}` } }),
      LIMIT_MS,
    ).unref();
    this.#calls.set(id, resolve);
    this.send({ id, method, params });
    const { result, error } = await promise;
    clearTimeout(timer);
    this.#calls.delete(id);
    if (error) throw new Error(error.message);
    return result;
  }

  /** Returns the message, unless it is a reply or cannot be read. */
  receive(text: string): Incoming | undefined {
    const message = attempt(() => v.parse(MessageSchema, JSON.parse(text)));
    if (message?.method) return { ...message, method: message.method };
    if (message) this.#calls.get(message.id)?.(message);
    return undefined;
  }
}
