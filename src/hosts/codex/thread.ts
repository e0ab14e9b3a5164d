// One of the daemon's threads. We subscribe only while a turn runs, since a subscriber keeps a thread from closing.
import { homedir } from "node:os";
import * as v from "valibot";
import { Chat, type RelayHost, TURN, type UserMessage } from "../shared/relay/chat.ts";
import { IdSchema, type Incoming, type Peer } from "../shared/relay/peer.ts";
import { AsyncQuestions } from "./async-questions.ts";
import { Daemon } from "./daemon.ts";
import { CodexDialogs } from "./dialogs.ts";
import { type Item, ItemSchema, SpawnedSchema, StatusSchema, type Turn, TurnSchema, typedIn } from "./protocol.ts";
import { Unread } from "./unread.ts";

export const CLIENT = { agent: "codex", title: "Codex" };
/** The key of the notice for a wait that we cannot read. */
const UNKNOWN = "unknown";
/** How long after a thread's status its request may come. */
const REQUEST_MS = 1000;

const isMessage = ({ type }: Item): boolean => ["userMessage", "agentMessage", "plan"].includes(type);

export class Thread {
  readonly #daemon: Daemon;
  readonly #chat: Chat;
  readonly #unread: Unread;
  readonly #dialogs: CodexDialogs;
  readonly #questions: AsyncQuestions;
  /** The ids of the items and the turns that were handled. One may come both in a list and as an event. */
  readonly #seen = new Set<string>();
  #isSubscribed = false;
  /** A person talks to it: it is neither a subagent nor a helper of Codex's own. */
  #isOwn = false;
  /** The turn's last message or plan. */
  #last?: Item;
  /** A turn that was listed as ended while the thread was active: the one before, or one that ended just then. */
  #listed?: Turn;
  #unknown?: NodeJS.Timeout;

  constructor(host: RelayHost, peer: Peer, id: string) {
    this.#daemon = new Daemon(peer, id);
    this.#chat = new Chat(host, CLIENT, id, homedir());
    this.#unread = new Unread(this.#daemon, this.#chat);
    this.#dialogs = new CodexDialogs(this.#daemon, this.#chat, this.#unread);
    this.#questions = new AsyncQuestions(this.#daemon, this.#chat, this.#unread);
  }

  /** For a thread that was there before the relay. */
  join(): void {
    this.#chat.inTurn(() => this.#subscribe());
  }

  receive(message: Incoming): void {
    const { method, params } = message;
    if (method === "item/completed" && v.is(v.object({ item: ItemSchema }), params)) this.#dialogs.onEnded(params.item);
    if (method === "turn/completed" && v.is(v.object({ turn: TurnSchema }), params))
      this.#dialogs.endedTurn = params.turn.id;
    if (method === "serverRequest/resolved" && v.is(v.object({ requestId: IdSchema }), params))
      this.#dialogs.onResolved(params.requestId);
    else this.#chat.inTurn(() => this.#handle(message));
  }

  /** Resolves when the last notification is out. */
  close(): Promise<void> {
    clearTimeout(this.#unknown);
    return this.#chat.withdraw();
  }

  async #handle(message: Incoming): Promise<void> {
    const { id, method, params } = message;
    const read = <Entries extends v.ObjectEntries>(entries: Entries) => v.parse(v.object(entries), params);
    if (id !== undefined) return this.#dialogs.onRequest(message);
    if (method === "thread/status/changed") return this.#onStatus(read({ status: StatusSchema }).status);
    if (method === "turn/completed") return this.#onTurnEnded(read({ turn: TurnSchema }).turn);
    if (method === "thread/closed" || method === "thread/reverted") return this.close();
    if (method === "thread/name/updated")
      this.#chat.about.name = read({ threadName: v.optional(v.string()) }).threadName;
    if (method !== "item/started" && method !== "item/completed") return;
    const { item, turnId } = read({ item: ItemSchema, turnId: v.string() });
    await this.#readListed(turnId);
    if (item.type === "fileChange") this.#dialogs.edits.set(item.id, item.changes);
    else if (method === "item/completed") await this.#onItem(item, turnId);
  }

  async #onStatus(status: v.InferOutput<typeof StatusSchema>): Promise<void> {
    this.#watchForUnknown(status);
    if (status.type === "active") await this.#subscribe();
  }

  /** The status alone says that a thread waits, whatever else has changed in the protocol. */
  #watchForUnknown({ activeFlags }: v.InferOutput<typeof StatusSchema>): void {
    const chat = this.#chat;
    clearTimeout(this.#unknown);
    chat.end(UNKNOWN, "answered");
    if (!activeFlags.some((flag) => flag.startsWith("waitingOn"))) return;
    const show = (): unknown => this.#dialogs.isAnyOpen || chat.show(UNKNOWN, chat.notice("Codex waits for you"));
    this.#unknown = setTimeout(() => chat.inTurn(show), REQUEST_MS);
  }

  async #subscribe(): Promise<void> {
    if (this.#isSubscribed) return;
    const { cwd, name, agentNickname, source, path, parentThreadId, ephemeral, status } =
      await this.#daemon.subscribe();
    this.#isSubscribed = true;
    this.#isOwn = !parentThreadId && !ephemeral;
    this.#dialogs.record = path ?? undefined;
    this.#dialogs.takesMessages = !parentThreadId;
    this.#watchForUnknown(status);
    const subagent = v.is(SpawnedSchema, source) ? source.subAgent.thread_spawn.agent_path : agentNickname;
    Object.assign(this.#chat.about, { cwd, name: subagent ? `subagent ${subagent}` : (name ?? undefined) });
    // The turn began before we subscribed, and may have ended. One that has just begun may not be listed yet.
    const turn = await this.#daemon.lastTurn().catch(() => undefined);
    const isRunning = turn?.status === "inProgress";
    if (!isRunning && status.type === "active") {
      this.#listed = turn;
      return;
    }
    if (!turn) return this.#unsubscribe();
    for (const item of turn.items) await this.#onItem(item, turn.id);
    if (!isRunning) await this.#onTurnEnded(turn);
  }

  /** An event of the listed turn shows that it was the active one, whose start we have missed. */
  async #readListed(turnId: string): Promise<void> {
    const items = this.#listed?.id === turnId ? this.#listed.items : [];
    this.#listed = undefined;
    for (const item of items) await this.#onItem(item, turnId);
  }

  async #unsubscribe(): Promise<void> {
    this.#isSubscribed = false;
    await this.#daemon.unsubscribe();
  }

  async #onItem(item: Item, turnId: string): Promise<void> {
    const { about } = this.#chat;
    if (!isMessage(item) || this.#seen.has(item.id)) return;
    this.#seen.add(item.id);
    this.#chat.end(TURN, "handed");
    if (item.questions) return this.#questions.onAsked(item, turnId);
    this.#last = item.type === "userMessage" ? undefined : item;
    about.messages = this.#last ? [...about.messages, item.text ?? ""].filter(Boolean) : [];
    if (item.type !== "userMessage") return;
    // An answer, or the reason for a denial, is no new prompt.
    if (this.#unread.onMessage(item) || (await this.#questions.onMessage(item, turnId))) return;
    Object.assign(about, { prompt: typedIn(item), promptedAt: new Date().toISOString() });
    this.#dialogs.onPrompt();
  }

  async #onTurnEnded(turn: Turn): Promise<void> {
    await this.#readListed(turn.id);
    if (!this.#seen.has(turn.id)) {
      this.#seen.add(turn.id);
      this.#dialogs.onTurnEnded();
      this.#questions.onTurnEnded(turn);
      await this.#unread.onTurnEnded(turn);
      await this.#showTurn(turn);
      this.#last = undefined;
    }
    await this.#unsubscribe();
  }

  async #showTurn({ id, status }: Turn): Promise<void> {
    const [chat, daemon, said] = [this.#chat, this.#daemon, this.#last?.text ?? ""];
    if (status !== "completed" || !this.#isOwn) return chat.endTurn();
    if (this.#last?.type === "plan") {
      await chat.endTurn();
      // The terminal asks about it by itself, and tells the daemon nothing of Esc. The plan waits for the next message.
      return chat.show(TURN, chat.notice("Codex has proposed a plan", { context: said }));
    }
    const send = async (message: UserMessage): Promise<boolean> => {
      const last = await daemon.lastTurn();
      // A turn without a message, such as that of /compact, answers nothing.
      if (last?.id !== id && (last?.status === "inProgress" || last?.items.some(isMessage))) return false;
      await daemon.say(message);
      return true;
    };
    return chat.endTurn({ said, send, hasAsked: this.#questions.hasOpenFrom(id) });
  }
}
