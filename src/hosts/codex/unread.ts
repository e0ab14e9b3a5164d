// Our messages that a running turn has yet to take up. Codex drops them without a word if that turn is cut short.
import { randomUUID } from "node:crypto";
import type { Chat } from "../shared/relay/chat.ts";
import type { Daemon } from "./daemon.ts";
import type { Item, Turn } from "./protocol.ts";

/** The key of the notice that has what was dropped. */
const DROPPED = "dropped";

export class Unread {
  readonly #daemon: Daemon;
  readonly #chat: Chat;
  /** The person's words, by the ids that we gave their messages. */
  readonly #words = new Map<string, string>();

  constructor(daemon: Daemon, chat: Chat) {
    this.#daemon = daemon;
    this.#chat = chat;
  }

  /** As the daemon's `say`. `words` are the person's own in that text. */
  async say(text: string, words: string, turnId?: string): Promise<void> {
    const id = randomUUID();
    await this.#daemon.say({ text, pictures: [] }, turnId, id);
    this.#words.set(id, words);
  }

  /** Returns whether the message is one of these. */
  onMessage({ clientId }: Item): boolean {
    const isOurs = this.#words.delete(clientId ?? "");
    if (!isOurs) this.#chat.end(DROPPED, "handed");
    return isOurs;
  }

  async onTurnEnded({ status }: Turn): Promise<void> {
    const context = [...this.#words.values()].join("\n\n");
    this.#words.clear();
    if (context && status !== "completed")
      await this.#chat.show(DROPPED, this.#chat.notice("Codex was stopped before it read your answer", { context }));
  }
}
