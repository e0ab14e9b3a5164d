// The calls to opencode, which our plugin makes for the relay.
import * as v from "valibot";
import { type Moment, saidSince } from "../../asking/reason.ts";
import type { About, UserMessage } from "../shared/relay/chat.ts";
import type { Peer } from "../shared/relay/peer.ts";

const Text = v.optional(v.string());
const ReplySchema = v.object({ data: v.optional(v.unknown()), error: v.optional(v.unknown()) });
/** The error for a question or a permission that is no longer open. */
const GoneSchema = v.object({ _tag: v.picklist(["QuestionNotFoundError", "PermissionNotFoundError"]) });
const SessionSchema = v.object({
  directory: v.string(),
  title: v.string(),
  parentID: Text,
  revert: v.optional(v.unknown()),
});
const MessageSchema = v.object({
  info: v.looseObject({
    id: v.string(),
    role: v.string(),
    parentID: Text,
    time: v.object({ created: v.number(), completed: v.optional(v.number()) }),
  }),
  parts: v.array(
    v.object({
      type: v.string(),
      text: Text,
      synthetic: v.optional(v.boolean()),
      auto: v.optional(v.boolean()),
      tool: Text,
      callID: Text,
      state: v.optional(v.object({ status: Text, input: v.record(v.string(), v.unknown()) })),
    }),
  ),
});
type Message = v.InferOutput<typeof MessageSchema>;

/** How many of a session's last messages are searched for the model's last words. */
const RECENT = 4;

/** opencode ends the turn at a denial without a reason, and so at any while a second prompt is open, which it denies too. */
const STOPPED = "Your denial has stopped opencode, so what should it do instead?";

/** Where a session stands. */
export interface Standing {
  /** It has no prompt once opencode has gone on by itself after a compaction. */
  about: About;
  /** The inputs of the recent tool calls, by their ids. */
  inputs: Map<string | undefined, Record<string, unknown> | undefined>;
  /** Where the person's own session has ended its turn by itself: the last message, and the prompt that it answers. */
  ending?: { id: string; said: string; prompt: Message["info"] };
}

function textOf({ parts }: Message): string {
  return parts.flatMap(({ type, text = "", synthetic }) => (type === "text" && !synthetic ? text : [])).join("\n\n");
}

/** The request for a summary, or the summary. */
function isCompaction({ info, parts }: Message): boolean {
  return info.summary === true || parts.some(({ type }) => type === "compaction");
}

function promptIn(message: Message): Pick<About, "prompt" | "promptedAt"> {
  return { prompt: textOf(message), promptedAt: new Date(message.info.time.created).toISOString() };
}

/** Whether an answer was an Ask back is known to the relay, which sent it. */
function momentsOf(message: Message): Moment[] {
  const isAnswered = message.parts.some(({ tool, state }) => tool === "question" && state?.status === "completed");
  const isAsking = message.parts.some(({ state }) => state?.status === "running");
  return isAnswered && !isAsking ? [{ isAskBack: false }] : [{ said: textOf(message) }];
}

export class Api {
  /** The ids of the messages that have a call which was denied in the inbox. */
  readonly denied = new Set<string | undefined>();
  readonly #peer: Peer;

  constructor(peer: Peer) {
    this.#peer = peer;
  }

  /** Answers a question or a permission. Resolves to false if it is no longer open. */
  async answer(url: string, body?: object): Promise<boolean> {
    const { data, error } = v.parse(ReplySchema, await this.#peer.request("post", { url, body }));
    if (data === true || v.is(GoneSchema, error)) return data === true;
    throw new Error(error ? JSON.stringify(error) : `${url} is unknown`);
  }

  async standing(id: string): Promise<Standing> {
    const [session, messages] = await Promise.all([this.#session(id), this.#messages(id, RECENT)]);
    const { directory, title, parentID: parent } = session;
    const messageID = messages.findLast(({ info }) => info.role === "assistant")?.info.parentID;
    const prompt = messageID
      ? v.parse(MessageSchema, await this.#call("message", { path: { id, messageID } }))
      : undefined;
    const replies = messages.filter(({ info }) => messageID && info.parentID === messageID);
    const last = messages.at(-1);
    const isStopped = last !== undefined && this.denied.has(last.info.id);
    const isOver = isStopped || last?.info.finish === "stop";
    const hasEnded = prompt && !parent && last && isOver && !last.info.error && !last.info.summary;
    return {
      about: {
        cwd: directory,
        // Until the model has named a session, its title is the time of its start.
        name: title.startsWith("New session - ") ? undefined : title,
        messages: saidSince(replies.flatMap(momentsOf)).messages,
        ...(prompt && textOf(prompt) ? promptIn(prompt) : {}),
      },
      inputs: new Map(replies.flatMap(({ parts }) => parts).map(({ callID, state }) => [callID, state?.input])),
      ending: hasEnded
        ? { id: last.info.id, said: isStopped ? STOPPED : textOf(last), prompt: prompt.info }
        : undefined,
    };
  }

  /** The prompt of a turn that has just begun. Undefined for /compact. */
  async newPrompt(id: string): Promise<Partial<About> | undefined> {
    const messages = (await this.#messages(id, RECENT)).filter(({ info }) => info.role === "user");
    if (messages.at(-1)?.parts.some(({ type, auto }) => type === "compaction" && !auto)) return undefined;
    const prompt = messages.findLast((message) => !isCompaction(message));
    return prompt ? promptIn(prompt) : {};
  }

  /** When the last reply that the session still has was complete, as an ISO time. */
  async repliedAt(id: string): Promise<string | undefined> {
    const messages = await this.#messages(id, RECENT);
    const time = messages.findLast(({ info }) => info.time.completed)?.info.time.completed;
    return time || messages.length < RECENT ? new Date(time ?? 0).toISOString() : undefined;
  }

  /** Replies to a turn, with its agent and its model. Resolves to false if it was undone, or a message has followed. */
  async reply(id: string, ending: NonNullable<Standing["ending"]>, { text, pictures }: UserMessage): Promise<boolean> {
    const [session, messages] = await Promise.all([this.#session(id), this.#messages(id, RECENT)]);
    const last = messages.findLast((message) => !isCompaction(message));
    if (session.revert || last?.info.id !== ending.id) return false;
    const { agent, model } = ending.prompt;
    const { variant } = v.parse(v.object({ variant: Text }), model);
    const parts = [{ type: "text", text }, ...pictures.map(({ url, mimeType: mime }) => ({ type: "file", url, mime }))];
    await this.#call("promptAsync", { path: { id }, body: { agent, model, variant, parts } });
    return true;
  }

  async #session(id: string): Promise<v.InferOutput<typeof SessionSchema>> {
    return v.parse(SessionSchema, await this.#call("get", { path: { id } }));
  }

  async #messages(id: string, limit: number): Promise<Message[]> {
    return v.parse(v.array(MessageSchema), await this.#call("messages", { path: { id }, query: { limit } }));
  }

  /** A method of the plugin's `client.session`. */
  async #call(method: string, params: object): Promise<unknown> {
    const { data, error } = v.parse(ReplySchema, await this.#peer.request(method, params));
    if (error) throw new Error(JSON.stringify(error));
    return data;
  }
}
