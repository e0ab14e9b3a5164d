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

const Text = v.nullish(v.string(), "");
const ParamsSchema = v.looseObject({ turnId: Text, itemId: Text, serverName: Text, message: Text, reason: Text });
type Params = v.InferOutput<typeof ParamsSchema>;

/** The daemon does not say which response won. Its record of the thread has what the model was given. */
const OutputSchema = v.object({
  payload: v.object({ type: v.literal("function_call_output"), call_id: v.string(), output: v.string() }),
});
const RECORD_TAIL_BYTES = 1024 * 1024;
/** How long Codex may take to show what it made of a response. */
const RECEIPT_MS = 1000;
const POLL_MS = 10;

const QUESTION = "item/tool/requestUserInput";

const keyOf = (id: Incoming["id"]): string => `request ${id}`;

/** The first value that `look` gives. Undefined if none comes soon. */
async function soon<Value>(look: () => Value | undefined): Promise<Value | undefined> {
  const end = Date.now() + RECEIPT_MS;
  for (; ; await pause(POLL_MS)) {
    const value = look();
    if (value !== undefined || Date.now() > end) return value;
  }
}

export class CodexDialogs {
  /** The file in which Codex records the thread. */
  record?: string;
  /** False for a subagent, to which only its parent can write. */
  takesMessages = true;
  /** The changes of the turn's edits, by their items' ids. */
  readonly edits = new Map<string, unknown>();
  readonly #daemon: Daemon;
  readonly #chat: Chat;
  readonly #open = new Map<Incoming["id"], { method: string; itemId: string }>();
  readonly #resolved = new Set<Incoming["id"]>();
  /** Whether each of the turn's commands and edits that have ended was allowed, by its item's id. */
  readonly #allowed = new Map<string, boolean>();

  constructor(daemon: Daemon, chat: Chat) {
    this.#daemon = daemon;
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
    if (type === "commandExecution" || type === "fileChange") this.#allowed.set(id, status !== "declined");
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
      send: async (item) => {
        const response = responseFor(asked, item);
        if (!(await this.#isOpen(id))) return false;
        this.#daemon.respond(id, response);
        const output = await this.#outputOf(itemId);
        return output === undefined || isDeepStrictEqual(output, response);
      },
      draftOf: (told) => (v.is(ResponseSchema, told) ? draftOfResponse(asked, told) : undefined),
    };
  }

  async #decide(id: Incoming["id"], { turnId, itemId }: Params, { isAllowed, reason }: Verdict): Promise<boolean> {
    // A decision has no place for a reason. A message that is sent before it reaches the model together with it.
    if (reason && (await this.#isOpen(id))) await this.#daemon.say({ text: reason, pictures: [] }, turnId);
    if (!(await this.#isOpen(id))) return false;
    this.#daemon.respond(id, { decision: isAllowed ? "accept" : "decline" });
    // The daemon does not say which response won. An item that was declined ends at once, and one that runs is silent.
    await this.#daemon.catchUp();
    return isAllowed === ((await soon(() => this.#allowed.get(itemId))) ?? true);
  }

  async #isOpen(id: Incoming["id"]): Promise<boolean> {
    await this.#daemon.catchUp();
    return !this.#resolved.has(id);
  }

  /** What the model was given for the call, parsed if it is JSON. Undefined if the record does not show it soon. */
  async #outputOf(callId: string): Promise<unknown> {
    if (!this.record) return undefined;
    const rows = new Rows(this.record, OutputSchema, RECORD_TAIL_BYTES);
    const output = await soon(() => rows.next().findLast(({ payload }) => payload.call_id === callId)?.payload.output);
    return output && (attempt(() => JSON.parse(output)) ?? output);
  }
}
