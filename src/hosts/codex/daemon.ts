// The calls to Codex's daemon about one thread.
import * as v from "valibot";
import type { UserMessage } from "../shared/relay/chat.ts";
import type { Incoming, Peer } from "../shared/relay/peer.ts";
import { ThreadSchema, type Turn, TurnSchema } from "./protocol.ts";

const RunningSchema = v.object({ data: v.array(v.object({ itemId: v.string() })) });

export class Daemon {
  readonly #peer: Peer;
  readonly #threadId: string;

  constructor(peer: Peer, threadId: string) {
    this.#peer = peer;
    this.#threadId = threadId;
  }

  /** The daemon then sends the thread's items, and its open requests again. */
  async subscribe(): Promise<v.InferOutput<typeof ThreadSchema>> {
    return v.parse(v.object({ thread: ThreadSchema }), await this.#call("thread/resume", { excludeTurns: true }))
      .thread;
  }

  async unsubscribe(): Promise<void> {
    await this.#call("thread/unsubscribe");
  }

  async lastTurn(): Promise<Turn | undefined> {
    const turns = await this.#call("thread/turns/list", { limit: 1, itemsView: "full" });
    return v.parse(v.object({ data: v.array(TurnSchema) }), turns).data[0];
  }

  /** Resolves once all that the daemon had sent before has been received. */
  async catchUp(): Promise<void> {
    await this.#peer.request("thread/loaded/list", {});
  }

  respond(id: Incoming["id"], result: object): void {
    this.#peer.send({ id, result });
  }

  /** Whether the command of this item has begun, and has not ended. */
  async isRunning(itemId: string): Promise<boolean> {
    const { data } = v.parse(RunningSchema, await this.#call("thread/backgroundTerminals/list"));
    return data.some((each) => each.itemId === itemId);
  }

  /** Adds a user message to the turn that runs, if `turnId` names one, or else starts a turn with it. */
  async say({ text, pictures }: UserMessage, turnId?: string, clientUserMessageId?: string): Promise<void> {
    const input = [{ type: "text", text, text_elements: [] }, ...pictures.map(({ url }) => ({ type: "image", url }))];
    if (turnId) await this.#call("turn/steer", { input, clientUserMessageId, expectedTurnId: turnId });
    else await this.#call("turn/start", { input, clientUserMessageId });
  }

  #call(method: string, params = {}): Promise<unknown> {
    return this.#peer.request(method, { threadId: this.#threadId, ...params });
  }
}
