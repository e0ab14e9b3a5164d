// A call of the tool from an MCP client. Nothing can wake that client's model, so every answer goes in a call's result.

import { askAndWait, resultOfWait, waitsForAnswer, withdraw } from "../../asking/asker.ts";
import type { WaitEnd } from "../../asking/waiters.ts";
import { isBlank } from "../../core/call/fields.ts";
import { type Call, readCall } from "../../core/call/read.ts";
import { isObject } from "../../core/json.ts";
import { pendingResult, withId } from "../../core/result.ts";
import type { Form, Request, Result } from "../../core/types.ts";
import { expireSecrets } from "../../secrets/files.ts";
import type { RequestState } from "../../store/requests.ts";
import { withContextFile } from "../shared/context-file.ts";
import type { Caller } from "./caller.ts";
import { renderError, renderResults, type ToolResult } from "./dialect.ts";
import type { Client, McpHost } from "./host.ts";
import { type Session, Sessions } from "./sessions.ts";

const HEARTBEAT_MS = 5000;

interface Asked {
  session: Session;
  item: RequestState;
}

/** A call that asks nothing, and so comes for earlier answers. */
function isFetch(args: unknown): boolean {
  return isObject(args) && isBlank({ ...args, wait: undefined });
}

function ours(sessions: Sessions, list: (session: Session) => RequestState[]): Asked[] {
  return sessions.all.flatMap((session) =>
    list(session)
      .filter(session.isOurs)
      .map((item) => ({ session, item })),
  );
}

const owed = (sessions: Sessions): Asked[] => ours(sessions, ({ store }) => store.outbox());
const open = (sessions: Sessions): Asked[] => ours(sessions, ({ store }) => store.open());

export class Calls {
  readonly #host: McpHost;
  readonly #client: Client;
  readonly #conversations = new Map<string | undefined, Sessions>();

  constructor(host: McpHost, client: Client) {
    [this.#host, this.#client] = [host, client];
    void expireSecrets(host.data);
  }

  async call(args: unknown, conversation: string | undefined, caller: Caller): Promise<ToolResult> {
    try {
      const read = isFetch(args) ? undefined : readCall(args);
      const sessions = this.#conversations.get(conversation) ?? new Sessions(this.#host, this.#client, conversation);
      this.#conversations.set(conversation, sessions);
      const own = await (read ? this.#ask(sessions, read, caller) : this.#fetch(sessions, args, caller));
      const late = owed(sessions).map((asked) => withId(this.#handOver(asked, caller), asked.item.request.id));
      return await renderResults([...own, ...late], this.#host);
    } catch (error) {
      return renderError(error);
    }
  }

  async close(): Promise<void> {
    await Promise.all([...this.#conversations.values()].flatMap(({ all }) => all.map((session) => session.close())));
  }

  async #ask(sessions: Sessions, call: Call, caller: Caller): Promise<Result[]> {
    const { cwd, data, settings } = this.#host;
    const { withdraw: withdrawn } = call;
    if (withdrawn !== undefined) {
      const { store } = sessions.all.find((each) => each.store.get(withdrawn)) ?? sessions.all[0];
      const isAnswered = owed(sessions).some(({ item }) => item.request.id === withdrawn);
      const result = isAnswered ? [] : [withdraw(store, withdrawn, !call.form)];
      if (!call.form) return result;
    }
    if (!call.form) return [];
    const form = await withContextFile(call.form, cwd, data);
    const session = sessions.for(form);
    const waits = waitsForAnswer(settings.values.wait, call.wait);
    return this.#wait([{ session, form }], waits, caller);
  }

  /** With nothing to fetch, the call is refused like any that has no question. */
  async #fetch(sessions: Sessions, args: unknown, caller: Caller): Promise<Result[]> {
    if (owed(sessions).length > 0) return [];
    const waiting = open(sessions).map(({ session, item }) => ({ session, form: item.request }));
    if (waiting.length === 0) readCall(args);
    const results = await this.#wait(waiting, !isObject(args) || args.wait !== false, caller);
    return results.map((result, index) => withId(result, waiting[index]?.form.id ?? ""));
  }

  /** Asks or joins each form, and waits until one is settled, the time is up, or the client cancels. */
  async #wait(forms: { session: Session; form: Form }[], waits: boolean, caller: Caller): Promise<Result[]> {
    const stop = new AbortController();
    const signal = AbortSignal.any([stop.signal, caller.signal]);
    const asked = forms.map(({ session, form }) => ({
      session,
      ...askAndWait(session.store, form, undefined, signal),
    }));
    const timer = setTimeout(() => stop.abort(), waits ? this.#host.waitMs : 0);
    const beat = (): void => caller.progress("Waiting for the user. To answer, run ask-anywhere in a terminal.");
    const heartbeat = setInterval(beat, HEARTBEAT_MS);
    if (waits) beat();
    await Promise.race(asked.map(({ end }) => end));
    stop.abort();
    clearTimeout(timer);
    clearInterval(heartbeat);
    const resultOf = (session: Session, request: Request, end: WaitEnd): Result => {
      session.adopt(request.id);
      return typeof end === "string"
        ? pendingResult(request, "unfetched")
        : this.#handOver({ session, item: end }, caller);
    };
    return Promise.all(asked.map(async ({ session, request, end }) => resultOf(session, request, await end)));
  }

  /** The outcome counts as delivered only when the client has taken the result. Otherwise it is owed again. */
  #handOver({ session: { store }, item }: Asked, caller: Caller): Result {
    const { id } = item.request;
    store.markInFlight(id);
    caller.onReceipt((isTaken) => (isTaken ? store.markDelivered(id) : store.markOwed(id)));
    return resultOfWait(item.request, item);
  }
}
