// Keeps one request's pages in step with the store. ../page/state/protocol.ts describes the messages.
import type { ServerResponse } from "node:http";
import { applyEdit, type Edit, parseEdit } from "../../../core/draft.ts";
import { isIndex, isObject, type JsonObject } from "../../../core/json.ts";
import { clean } from "../../../core/text.ts";
import type { Draft, Form, Intent, Submitted } from "../../../core/types.ts";
import type { Item } from "../../../store/requests.ts";
import { Refusal } from "./exchange.ts";
import type { WindowHost } from "./host.ts";
import { titleOf } from "./title.ts";

export const LOOK_KEYS = ["window.theme", "window.palette", "window.animation", "window.zoom"] as const;
export const MAX_EDITS = 2000;
export const MAX_PAGES = 16;
const REMEMBERED_CLIENTS = 256;
const INTENTS: readonly Intent[] = ["send", "clarify", "cancel"];

function clientName(value: unknown): string {
  if (typeof value === "string" && /^\w{1,40}$/.test(value)) return value;
  throw new Refusal(400, "The message names no client.");
}

/** `restore` only takes picks back to untouched: the rest of it could name local files, and is not read. */
function readEdit(form: Form, draft: Draft, value: unknown): Edit | undefined {
  if (isObject(value) && value.type === "restore" && isIndex(value.q, draft.answers.length)) {
    const answer = draft.answers[value.q];
    return answer && { type: "restore", q: value.q, answer: { ...answer, picks: null, state: "open" } };
  }
  const edit = parseEdit(form, value);
  return edit && "text" in edit ? { ...edit, text: clean(edit.text) } : edit;
}

export class Channel {
  readonly id: string;
  readonly #host: WindowHost;
  /** The number of each client's last applied edit. A page may repeat edits, and its messages may cross. */
  readonly #seen = new Map<string, number>();
  readonly #streams = new Map<ServerResponse, string>();
  /** How many times a page has connected. */
  visits = 0;

  constructor(host: WindowHost, id: string) {
    this.#host = host;
    this.id = id;
  }

  get isWatched(): boolean {
    return this.#streams.size > 0;
  }

  /** The request, as long as it is open. */
  item(): Item {
    const item = this.#host.store.getOpen(this.id);
    if (!item) throw new Refusal(410, "This question is no longer open.");
    return item;
  }

  /** All that a page needs to start. */
  snapshot(): object {
    const update = this.#update("");
    if ("ended" in update) return update;
    const form = this.item().request;
    const session = this.#host.sessionName();
    return { ...update, form, session, title: titleOf(form, session) };
  }

  watch(client: unknown, stream: ServerResponse): void {
    const name = clientName(client);
    if (this.#streams.size >= MAX_PAGES) throw new Refusal(429, "This question is open in too many pages.");
    this.visits++;
    this.#streams.set(stream, name);
    stream.on("close", () => this.#streams.delete(stream));
    stream.writeHead(200, { "content-type": "text/event-stream" }).write("retry: 500\n\n");
    this.#push(stream, name);
  }

  publish(): void {
    for (const [stream, client] of this.#streams) this.#push(stream, client);
  }

  end(): void {
    for (const stream of this.#streams.keys()) stream.end();
    this.#streams.clear();
  }

  /** Applies a page's edits, all or none, and then its submission if it has one. */
  receive(message: JsonObject): Promise<Submitted> | undefined {
    const client = clientName(message.client);
    const intent = INTENTS.find((each) => each === message.intent);
    if (message.intent !== undefined && !intent) throw new Refusal(400, "The intent is not known.");
    if (!Array.isArray(message.edits)) throw new Refusal(400, "The message has no list of edits.");
    if (message.edits.length > MAX_EDITS) throw new Refusal(413, `A message holds ${MAX_EDITS} edits at most.`);

    let { request, draft } = this.item();
    let seen = this.#seen.get(client) ?? 0;
    const fresh: Edit[] = [];
    for (const entry of message.edits) {
      const edit = isObject(entry) && readEdit(request, draft, entry.edit);
      if (!edit || !isIndex(entry.n, Number.MAX_SAFE_INTEGER)) throw new Refusal(400, "An edit does not fit the form.");
      if (entry.n <= seen) continue;
      seen = entry.n;
      draft = applyEdit(request, draft, edit);
      fresh.push(edit);
    }

    this.#seen.delete(client);
    this.#seen.set(client, seen);
    if (this.#seen.size > REMEMBERED_CLIENTS) this.#seen.delete(this.#seen.keys().next().value ?? "");
    if (fresh.length > 0) this.#host.store.edit(this.id, draft);
    return intent && this.#host.store.submit(this.id, { intent, via: "window" });
  }

  #update(client: string): object {
    const item = this.#host.store.get(this.id);
    const look = Object.fromEntries(LOOK_KEYS.map((key) => [key, this.#host.settings.values[key]]));
    if (!item || item.outcome) return { look, ended: item?.outcome?.status ?? "gone" };
    return { look, draft: item.draft, seen: this.#seen.get(client) ?? 0 };
  }

  /** A page that reads slowly gets only the latest state, once it has caught up. */
  #push(stream: ServerResponse, client: string): void {
    if (!this.#streams.has(stream)) return;
    if (stream.writableNeedDrain) {
      if (stream.listenerCount("drain") === 0) stream.once("drain", () => this.#push(stream, client));
      return;
    }
    const update = this.#update(client);
    stream.write(`data: ${JSON.stringify(update)}\n\n`);
    if (!("ended" in update)) return;
    this.#streams.delete(stream);
    stream.end();
  }
}
