// The requests with which Codex waits for a person. Each goes to all of the daemon's clients, and the first response wins.
import { setTimeout as pause } from "node:timers/promises";
import { isDeepStrictEqual } from "node:util";
import * as v from "valibot";
import { attempt } from "../../core/attempt.ts";
import type { Verdict } from "../../core/stops/answers.ts";
import { Rows } from "../shared/hooks/rows.ts";
import { nativeForm } from "../shared/native.ts";
import type { Chat, Wait } from "../shared/relay/chat.ts";
import type { Incoming } from "../shared/relay/peer.ts";
import { type Permission, permissionWait } from "../shared/relay/permission.ts";
import { SERVER } from "../shared/setup.ts";
import { readCommand, readEdit } from "./approvals.ts";
import type { Daemon } from "./daemon.ts";
import type { Item } from "./protocol.ts";
import { draftOfResponse, ResponseSchema, readBlocking, responseFor } from "./questions.ts";
import type { Unread } from "./unread.ts";

const Text = v.nullish(v.string(), "");
const ParamsSchema = v.looseObject({ turnId: Text, itemId: Text, serverName: Text, message: Text, reason: Text });
type Params = v.InferOutput<typeof ParamsSchema>;

/** The daemon's record of the thread has what the model was given. */
const OutputSchema = v.object({
  payload: v.object({ type: v.literal("function_call_output"), call_id: v.string(), output: v.string() }),
});
const RECORD_TAIL_BYTES = 1024 * 1024;
/** How long Codex may take to show what it made of a response. A sender waits for five seconds. */
const RECEIPT_MS = 3000;
const POLL_MS = 10;

const QUESTION = "item/tool/requestUserInput";

const keyOf = (id: Incoming["id"]): string => `request ${id}`;

/** The first value that `look` gives. Undefined if none comes soon. */
async function soon<Value>(look: () => Value | undefined | Promise<Value | undefined>): Promise<Value | undefined> {
  const end = Date.now() + RECEIPT_MS;
  for (; ; await pause(POLL_MS)) {
    const value = await look();
    if (value !== undefined || Date.now() > end) return value;
  }
}

export class CodexDialogs {
  /** The file in which Codex records the thread. */
  record?: string;
  /** False for a subagent, to which only its parent can write. */
  takesMessages = true;
  /** The id of the last turn that has ended. Set this as soon as the daemon says so, like `onResolved`. */
  endedTurn?: string;
  /** The changes of the turn's edits, by their items' ids. */
  readonly edits = new Map<string, unknown>();
  readonly #daemon: Daemon;
  readonly #chat: Chat;
  readonly #unread: Unread;
  readonly #open = new Map<Incoming["id"], { method: string; itemId: string }>();
  readonly #resolved = new Set<Incoming["id"]>();
  /** Whether each of the turn's commands and edits was allowed, by its item's id, once that is known. */
  readonly #allowed = new Map<string, boolean>();
  /** The requests to which we have responded, with no sign of what came of it. A notice has taken the place of each. */
  readonly #unconfirmed = new Set<Incoming["id"]>();
  /** The item of the decision that is being sent, and who waits to hear if it was allowed. */
  #awaited?: { itemId: string; resolve(wasAllowed: boolean): void };

  constructor(daemon: Daemon, chat: Chat, unread: Unread) {
    this.#daemon = daemon;
    this.#unread = unread;
    this.#chat = chat;
  }

  get isAnyOpen(): boolean {
    return this.#open.size > 0;
  }

  /** A request that is not for a person, or that we do not know, is left to the other clients. */
  async onRequest({ id, method, params: given }: Incoming): Promise<void> {
    const params = v.parse(ParamsSchema, given);
    const wait = this.#open.has(id) ? undefined : this.#waitFor(id, method, params);
    if (!wait) return;
    this.#open.set(id, { method, itemId: params.itemId });
    // What our own MCP server asks is in the inbox already.
    if (params.serverName !== SERVER) await this.#chat.show(keyOf(id), wait);
  }

  /** Call this as soon as the daemon says so, since an answer that is being sent must know. */
  onResolved(id: Incoming["id"]): void {
    this.#resolved.add(id);
    this.#chat.inTurn(async () => {
      const { method, itemId = "" } = this.#open.get(id) ?? {};
      this.#open.delete(id);
      if (this.#unconfirmed.has(id)) return;
      if (method !== QUESTION) return this.#chat.end(keyOf(id), "answered", this.#allowed.get(itemId));
      this.#chat.about.messages = [];
      const output = await this.#outputOf(itemId);
      // After Esc, the model is given a sentence in the place of the answers.
      const isDismissed = output !== undefined && !v.is(ResponseSchema, output);
      this.#chat.end(keyOf(id), isDismissed ? "cancelled" : "answered", output);
    });
  }

  /** Call this as soon as the daemon says so, like `onResolved`. */
  onEnded({ id, type, status }: Item): void {
    if (type !== "commandExecution" && type !== "fileChange") return;
    const wasAllowed = status !== "declined";
    this.#allowed.set(id, wasAllowed);
    if (this.#awaited?.itemId === id) this.#awaited.resolve(wasAllowed);
  }

  /** The person has been back in the conversation, and has seen how it went on. */
  onPrompt(): void {
    for (const id of this.#unconfirmed) this.#chat.end(keyOf(id), "withdrawn");
    this.#unconfirmed.clear();
  }

  /** No request outlives its turn. */
  onTurnEnded(): void {
    for (const id of this.#open.keys()) this.#chat.end(keyOf(id), "withdrawn");
    for (const each of [this.#open, this.#resolved, this.#allowed, this.edits]) each.clear();
  }

  #waitFor(id: Incoming["id"], method: string, params: Params): Wait | undefined {
    const chat = this.#chat;
    const permission = (read: () => Permission): Wait =>
      permissionWait(
        chat,
        attempt(() => ({ ...read(), takesReason: this.takesMessages })),
        { decide: (verdict) => this.#decide(id, params, verdict), wasAllowed: (told) => told === true },
      );
    switch (method) {
      case QUESTION:
        return attempt(() => this.#question(id, params)) ?? chat.notice("Codex waits for an answer");
      case "item/commandExecution/requestApproval":
        return permission(() => readCommand(params, chat.about.cwd));
      case "item/fileChange/requestApproval":
        return permission(() => readEdit(params, this.edits.get(params.itemId)));
      case "item/permissions/requestApproval":
        return chat.notice("Codex waits for permission", { context: params.reason });
      case "mcpServer/elicitation/request":
        return chat.notice(`Codex waits for an answer to ${params.serverName}`, { context: params.message });
    }
    return undefined;
  }

  #question(id: Incoming["id"], { questions, itemId }: Params): Wait {
    const asked = readBlocking(questions);
    return {
      form: nativeForm(asked, "partial"),
      send: (item) => {
        const response = responseFor(asked, item);
        return this.#respond(id, response, async () => {
          const output = await this.#outputOf(itemId);
          return output === undefined ? undefined : isDeepStrictEqual(output, response);
        });
      },
      draftOf: (told) => (v.is(ResponseSchema, told) ? draftOfResponse(asked, told) : undefined),
    };
  }

  #decide(id: Incoming["id"], params: Params, { isAllowed, reason }: Verdict): Promise<boolean> {
    return this.#respond(id, { decision: isAllowed ? "accept" : "decline" }, async () => {
      const ended = new Promise<boolean>((resolve) => {
        this.#awaited = { itemId: params.itemId, resolve };
      });
      const wasAllowed = await Promise.race([ended, soon(() => this.#wasAllowed(params))]);
      if (wasAllowed !== isAllowed) return wasAllowed === undefined ? undefined : false;
      // A decision has no place for a reason. Unless its message follows at once, the model takes a step without it.
      if (reason) await this.#unread.say(reason, reason, params.turnId);
      return true;
    });
  }

  /** Undefined while nothing shows it. No event tells that a command has begun, or that an edit went with its turn. */
  async #wasAllowed({ itemId, turnId }: Params): Promise<boolean | undefined> {
    if (await this.#daemon.isRunning(itemId).catch(() => false)) this.#allowed.set(itemId, true);
    return this.#allowed.get(itemId) ?? (this.endedTurn === turnId ? false : undefined);
  }

  /**
   * As a wait's `send`. The daemon does not say which response won, so `hasWon` looks at what came of it. That gives
   * undefined if nothing shows it.
   */
  async #respond(id: Incoming["id"], result: object, hasWon: () => Promise<boolean | undefined>): Promise<boolean> {
    await this.#daemon.catchUp();
    if (this.#resolved.has(id)) return false;
    this.#daemon.respond(id, result);
    this.#unconfirmed.add(id);
    const isWinner = await hasWon();
    if (isWinner === undefined) throw new Error("Codex has not shown which answer it took");
    this.#unconfirmed.delete(id);
    return isWinner;
  }

  /** What the model was given for the call, parsed if it is JSON. Undefined if the record does not show it soon. */
  async #outputOf(callId: string): Promise<unknown> {
    if (!this.record) return undefined;
    const rows = new Rows(this.record, OutputSchema, RECORD_TAIL_BYTES);
    const output = await soon(() => rows.next().findLast(({ payload }) => payload.call_id === callId)?.payload.output);
    return output && (attempt(() => JSON.parse(output)) ?? output);
  }
}
