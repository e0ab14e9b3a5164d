// The questions that do not block a thread. A user message answers them, during their turn or after it.
import { attempt } from "../../core/attempt.ts";
import { messageOf } from "../../core/stops/answers.ts";
import type { Outcome } from "../../core/types.ts";
import { type RequestState, resultFor } from "../../store/requests.ts";
import { draftFrom, nativeForm } from "../shared/native.ts";
import type { Chat, Wait } from "../shared/relay/chat.ts";
import type { Daemon } from "./daemon.ts";
import { type Item, type Turn, typedIn } from "./protocol.ts";
import { type AsyncQuestion, readAsync, repliesIn, replyText } from "./questions.ts";
import type { Unread } from "./unread.ts";

function answersIn({ items }: Turn, asked: AsyncQuestion[]): boolean {
  const replies = items.flatMap((item) => (item.type === "userMessage" && repliesIn(typedIn(item))) || []);
  return replies.some((each) => asked.some(({ id }) => each.has(id)));
}

export class AsyncQuestions {
  readonly #daemon: Daemon;
  readonly #chat: Chat;
  readonly #unread: Unread;
  /** What is still unanswered of each call, by its id. */
  readonly #open = new Map<string, { turnId: string; asked: AsyncQuestion[] }>();

  constructor(daemon: Daemon, chat: Chat, unread: Unread) {
    this.#daemon = daemon;
    this.#chat = chat;
    this.#unread = unread;
  }

  hasOpenFrom(turnId: string): boolean {
    return [...this.#open.values()].some((call) => call.turnId === turnId);
  }

  async onAsked({ id, questions, text }: Item, turnId: string): Promise<void> {
    await this.#show(id, turnId, attempt(() => readAsync(id, questions)) ?? [], text ?? "");
  }

  /** Returns whether the message is a reply to questions. Any other ends those of earlier turns. */
  async onMessage(message: Item, turnId: string): Promise<boolean> {
    const replies = repliesIn(typedIn(message));
    for (const [callId, call] of [...this.#open]) {
      const rest = call.asked.filter(({ id }) => !replies?.has(id));
      if (!replies && call.turnId !== turnId) this.#end(callId, "handed");
      if (rest.length === call.asked.length) continue;
      this.#end(callId, "answered", replies);
      if (rest.length > 0) await this.#show(callId, call.turnId, rest, "");
    }
    return replies !== undefined;
  }

  /** A turn that was cut short takes its questions with it. */
  onTurnEnded({ id, status }: Turn): void {
    if (status === "completed") return;
    for (const [callId, { turnId }] of this.#open) if (turnId === id) this.#end(callId, "withdrawn");
  }

  async #show(callId: string, turnId: string, asked: AsyncQuestion[], context: string): Promise<void> {
    const wait = attempt(
      (): Wait => ({
        form: nativeForm(asked, "partial"),
        send: (item) => this.#send(callId, asked, item),
        draftOf: (replies) =>
          draftFrom(
            asked,
            asked.map(({ id }) => ({ words: [(replies as Map<string, string>).get(id) ?? []].flat() })),
          ),
      }),
    );
    this.#open.set(callId, { turnId, asked });
    await this.#chat.show(callId, wait ?? this.#chat.notice("Codex has asked a question", { context }));
  }

  async #send(callId: string, asked: AsyncQuestion[], item: RequestState): Promise<boolean> {
    if (item.outcome?.status !== "cancelled") {
      const turn = await this.#daemon.lastTurn();
      if (turn && answersIn(turn, asked)) return false;
      // The daemon adds it to a turn that runs.
      await this.#unread.say(replyText(asked, item), messageOf(resultFor(item), true));
    }
    this.#open.delete(callId);
    return true;
  }

  #end(callId: string, status: Outcome["status"], replies?: Map<string, string>): void {
    this.#open.delete(callId);
    this.#chat.end(callId, status, replies);
  }
}
