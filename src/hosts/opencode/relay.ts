// Keeps the waits of one opencode in the inbox. Its plugin is at the other end of the streams.
import { once } from "node:events";
import type { Readable, Writable } from "node:stream";
import * as v from "valibot";
import { attempt } from "../../core/attempt.ts";
import { byLine } from "../../core/by-line.ts";
import { recallFromRecord } from "../../decisions/recall.ts";
import { recordOf } from "../../decisions/record.ts";
import { Chat, type RelayHost, TURN, type Wait } from "../shared/relay/chat.ts";
import { Peer } from "../shared/relay/peer.ts";
import { permissionWait } from "../shared/relay/permission.ts";
import { Api, type Standing } from "./api.ts";
import { deciding, questionWait, readPermission } from "./dialect.ts";

const CLIENT = { agent: "opencode", title: "opencode" };

const Id = v.optional(v.string(), "");
const EventSchema = v.object({
  type: v.string(),
  /** The plugin has found the private call that answers. */
  canAnswer: v.boolean(),
  properties: v.looseObject({
    sessionID: v.string(),
    id: Id,
    requestID: Id,
    tool: v.fallback(v.optional(v.looseObject({ messageID: v.string() })), undefined),
    status: v.optional(v.object({ type: v.string() })),
    info: v.optional(v.object({ revert: v.optional(v.unknown()) })),
  }),
});
type Event = v.InferOutput<typeof EventSchema>;

/** What the model is to be told of the project's decisions. Throws if the record cannot be read. */
function recall({ data, loadSettings }: RelayHost, params: unknown): string | undefined {
  const { compacted } = v.parse(v.object({ compacted: v.optional(v.string()) }), params);
  const lineage = compacted ? [{ session: compacted, gaps: [] }] : [];
  return loadSettings().values.decisions ? recallFromRecord(data, process.cwd(), lineage) : undefined;
}

export async function relay(
  host: RelayHost,
  input: Readable = process.stdin,
  output: Writable = process.stdout,
): Promise<void> {
  const peer = new Peer((text) => output.write(`${text}\n`));
  const api = new Api(peer);
  const chats = new Map<string, Chat>();
  /** The sessions in which a turn runs. opencode may say more than once that one has ended. */
  const busy = new Set<string>();

  function waitFor(chat: Chat, { type, canAnswer, properties }: Event, standing?: Standing): Wait {
    if (type === "question.asked") {
      const wait = canAnswer ? attempt(() => questionWait(api, properties)) : undefined;
      return (
        wait ?? chat.notice("opencode waits for an answer", { command: JSON.stringify(properties.questions, null, 2) })
      );
    }
    const permission = attempt(() => readPermission(properties, standing?.inputs));
    return permissionWait(
      chat,
      permission,
      canAnswer ? deciding(api, properties.id, properties.tool?.messageID) : undefined,
    );
  }

  async function onBusy(chat: Chat, id: string): Promise<void> {
    if (busy.has(id)) return;
    const prompt = await api.newPrompt(id).catch(() => ({}));
    // /compact answers nothing, and is no turn.
    if (!prompt) return;
    busy.add(id);
    Object.assign(chat.about, prompt);
    chat.end(TURN, "handed");
  }

  async function onIdle(chat: Chat, id: string): Promise<void> {
    if (!busy.delete(id)) return;
    // An abort leaves its question on the screen, although no answer would reach the model.
    void chat.withdraw();
    const { about, ending } = await api.standing(id);
    Object.assign(chat.about, about);
    await chat.endTurn(ending && { said: ending.said, send: (message) => api.reply(id, ending, message) });
  }

  /** What was decided since the last reply that is left belongs to the messages that were undone. */
  async function onUndo(id: string): Promise<void> {
    const from = await api.repliedAt(id);
    if (from) recordOf(host.data, process.cwd()).leave({ session: id, gaps: [{ from, to: new Date().toISOString() }] });
  }

  async function onEvent(chat: Chat, event: Event): Promise<void> {
    const { type, properties } = event;
    const { sessionID, id, requestID, status, info } = properties;
    if (type === "session.status") return (status?.type === "idle" ? onIdle : onBusy)(chat, sessionID);
    if (type === "message.removed") return onUndo(sessionID);
    // The messages stay until the next prompt, so that /redo can bring them back.
    if (type === "session.updated" && info?.revert) return chat.end(TURN, "withdrawn");
    if (type === "session.deleted") {
      chats.delete(sessionID);
      busy.delete(sessionID);
      return chat.withdraw();
    }
    if (type === "question.rejected") return chat.end(requestID, "cancelled");
    if (type === "question.replied" || type === "permission.replied")
      return chat.end(requestID, "answered", properties);
    if (type !== "question.asked" && type !== "permission.asked") return;
    busy.add(sessionID);
    const standing = await api.standing(sessionID).catch(() => undefined);
    Object.assign(chat.about, standing?.about);
    await chat.show(id, waitFor(chat, event, standing));
  }

  const onLine = (line: string): void => {
    const message = peer.receive(line);
    if (message?.method === "recall")
      peer.send({ id: message.id, result: attempt(() => recall(host, message.params)) });
    const { success, output: event } = v.safeParse(EventSchema, message?.params);
    if (!success) return;
    const id = event.properties.sessionID;
    const chat = chats.get(id) ?? new Chat(host, CLIENT, id, process.cwd());
    chats.set(id, chat);
    chat.inTurn(() => onEvent(chat, event));
  };
  input.setEncoding("utf8").on("data", byLine(onLine));
  await Promise.race([host.ended, once(input, "close").catch(() => {})]);
  await Promise.all([...chats.values()].map((chat) => chat.withdraw()));
}
