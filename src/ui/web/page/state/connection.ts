// The shared draft as this page sees it: the server's latest, with the edits that it has not echoed yet on top.

import { applyEdits, type Edit } from "../../../../core/draft.ts";
import { errorText } from "../../../../core/text.ts";
import type { Draft, Form, Intent, Submitted } from "../../../../core/types.ts";
import { address, post, UNREACHABLE } from "./api.ts";
import type { EditsMessage, Ended, Ending, Look, NumberedEdit, Snapshot, Update } from "./protocol.ts";

export interface Listener {
  changed(): void;
  look(look: Look): void;
  refused(message: string): void;
}

const RETRY_MS = 500;
/** Edits pile up while Pi cannot be reached, and the server takes only so many in one message. */
const BATCH = 500;

/** Whether `next` leaves nothing of `last`, as each keystroke in one field does. */
function replaces(next: Edit, last: Edit): boolean {
  const field = (edit: Edit): string | undefined =>
    "text" in edit ? `${edit.type} ${"q" in edit ? edit.q : ""}` : undefined;
  return field(next) !== undefined && field(next) === field(last);
}

export class Connection {
  draft: Draft;
  ended?: Ending;
  online = true;
  readonly #form: Form;
  readonly #listener: Listener;
  readonly #client = crypto.getRandomValues(new Uint32Array(2)).join("_");
  #unechoed: NumberedEdit[] = [];
  #count = 0;
  #acknowledged = 0;
  #sending = false;

  constructor({ form, draft }: Snapshot, listener: Listener) {
    this.#form = form;
    this.draft = draft;
    this.#listener = listener;
  }

  start(): void {
    const events = new EventSource(address("events", { client: this.#client }));
    events.onmessage = ({ data }) => {
      this.#receive(JSON.parse(data));
      if (this.ended) events.close();
    };
    events.onerror = () => {
      this.online = false;
      this.#listener.changed();
    };
    addEventListener("pagehide", () => this.flush().catch(() => {}));
  }

  edit(...edits: Edit[]): void {
    for (const edit of edits) {
      const last = this.#unechoed.at(-1);
      if (last && replaces(edit, last.edit)) this.#unechoed.pop();
      this.#unechoed.push({ n: ++this.#count, edit });
    }
    this.draft = applyEdits(this.#form, this.draft, edits);
    this.#listener.changed();
    this.#pump();
  }

  /** Resolves once the server has every edit. */
  async flush(): Promise<void> {
    if (this.#acknowledged < this.#count) await this.#post();
  }

  /** The edits that are still on their way go along, so that what is sent is what is shown. */
  submit(intent: Intent): Promise<Submitted> {
    return this.#post(intent);
  }

  async #post(intent?: Intent): Promise<Submitted> {
    const waiting = this.#unechoed.filter(({ n }) => n > this.#acknowledged);
    const rest = waiting[BATCH];
    const last = rest ? rest.n - 1 : this.#count;
    const message: EditsMessage = { client: this.#client, edits: waiting.slice(0, BATCH), ...(!rest && { intent }) };
    const verdict = await post<Submitted>(address("edits"), message);
    this.#acknowledged = Math.max(this.#acknowledged, last);
    return rest ? this.#post(intent) : verdict;
  }

  async #pump(): Promise<void> {
    if (this.#sending) return;
    this.#sending = true;
    try {
      while (!this.ended && this.#acknowledged < this.#count) await this.#post();
    } catch (error) {
      if (errorText(error) === UNREACHABLE) setTimeout(() => this.#pump(), RETRY_MS);
      else this.#listener.refused(errorText(error));
    } finally {
      this.#sending = false;
    }
  }

  #receive(update: Update | Ended): void {
    this.online = true;
    this.#listener.look(update.look);
    if ("ended" in update) this.ended = update.ended;
    else {
      this.#unechoed = this.#unechoed.filter(({ n }) => n > update.seen);
      const edits = this.#unechoed.map(({ edit }) => edit);
      this.draft = applyEdits(this.#form, update.draft, edits);
    }
    this.#listener.changed();
  }
}
