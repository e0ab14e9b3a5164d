// One person answering one request on one surface: runs the reducer, and carries out what is the same everywhere.
import { withAnswer } from "./draft.ts";
import { activeField, type Focus, focusOf } from "./focus.ts";
import { diffDrafts } from "./patch.ts";
import { type Receipt, receiptOf } from "./receipt.ts";
import { reduce } from "./reduce/index.ts";
import type { Action, Effect, Notice, Recent, Step } from "./reduce/step.ts";
import { errorText } from "./text.ts";
import type { Draft, FieldName, Form, Intent, Submitted } from "./types.ts";

interface AnsweringHost {
  readonly form: Form;
  /** The shared draft, as it is now. */
  draft(): Draft;
  edit(draft: Draft): void;
  submit(intent: Intent): Promise<Submitted>;
  /** Writes a secret's value to its file, and resolves to the path. */
  keepSecret?(value: string): Promise<string>;
  isCommand?(text: string): boolean;
  /** Something to draw has changed. */
  changed(): void;
}

/** Actions that may send, or go on from a question. A typed secret must be in its file before them. */
const KEEPS_SECRETS = new Set<Action["type"]>(["enter", "send", "clarify"]);

export class Answering {
  /** Why the last action did not do what it might have. The next one clears it. */
  notice?: Notice;
  /** Set while a submission, or a secret, is on its way. Actions are ignored meanwhile, so nothing is sent twice. */
  pending?: Promise<void>;
  readonly #host: AnsweringHost;
  #recent: Recent = {};
  /** The draft as the last action left it. With any other, `#recent` would undo another surface's work. */
  #left?: Draft;
  /** Typed secrets, by question. They are nowhere else until they are kept. */
  readonly #secrets = new Map<number, string>();

  constructor(host: AnsweringHost) {
    this.#host = host;
  }

  get form(): Form {
    return this.#host.form;
  }

  get draft(): Draft {
    return this.#host.draft();
  }

  get focus(): Focus | undefined {
    return focusOf(this.form, this.draft);
  }

  get field(): FieldName {
    return activeField(this.form, this.draft);
  }

  /** What Submit would send. */
  get receipt(): Receipt {
    return receiptOf(this.form, this.#withSecrets());
  }

  /** What would be sent if the action came now, or undefined if it would send no answer. */
  receiptAfter(action: Action): Receipt | undefined {
    const { draft, effect } = this.#reduce(action, this.#withSecrets());
    return effect?.type === "submit" && effect.intent === "send" ? receiptOf(this.form, draft) : undefined;
  }

  /** Returns the effect, where there is one for the surface to carry out. */
  act(action: Action): Exclude<Effect, { type: "submit" }> | undefined {
    if (this.pending) return undefined;
    if (KEEPS_SECRETS.has(action.type) && this.#unkept().length > 0) {
      this.#await(this.#keepSecrets(), (isKept) => isKept && this.act(action));
      return undefined;
    }
    if (action.type === "clear") this.#secrets.delete(action.q ?? this.draft.tab);
    const { draft, recent = {}, notice, effect } = this.#reduce(action, this.draft);
    if (draft !== this.draft) this.#host.edit(draft);
    [this.#left, this.#recent, this.notice] = [draft, recent, notice];
    if (effect?.type === "submit")
      this.#await(this.#host.submit(effect.intent), (submitted) => this.#onSubmitted(submitted));
    this.#host.changed();
    return effect?.type === "submit" ? undefined : effect;
  }

  /** Shows a message of the surface's own, until the next action. */
  tell(message: string, q?: number): void {
    this.notice = { message, q };
    this.#host.changed();
  }

  secret(q: number): string {
    return this.#secrets.get(q) ?? "";
  }

  /** A secret field's whole value. It replaces one that was kept before. */
  typeSecret(q: number, value: string): void {
    if (this.pending) return;
    this.#secrets.set(q, value);
    this.act({ type: "secret", q, path: "" });
  }

  #reduce(action: Action, draft: Draft): Step {
    const { form, isCommand } = this.#host;
    const [left, now] = [this.#left, this.draft];
    const isUndisturbed = left === now || (left !== undefined && Object.keys(diffDrafts(left, now)).length === 0);
    return reduce({ form, draft, recent: isUndisturbed ? this.#recent : {}, now: Date.now(), isCommand }, action);
  }

  #unkept(): [q: number, value: string][] {
    const { answers } = this.draft;
    return [...this.#secrets].filter(
      ([q, value]) => value !== "" && !answers[q]?.secret && answers[q]?.state !== "skipped",
    );
  }

  /** The draft as it will be once the typed secrets are kept. */
  #withSecrets(): Draft {
    return this.#unkept().reduce((draft, [q]) => withAnswer(draft, q, { secret: "typed" }), this.draft);
  }

  async #keepSecrets(): Promise<boolean> {
    for (const [q, value] of this.#unkept()) {
      try {
        if (!this.#host.keepSecret) throw new Error("this place cannot keep one");
        const secret = await this.#host.keepSecret(value);
        this.#host.edit(withAnswer(this.draft, q, { secret }));
      } catch (error) {
        this.notice = { q, message: `The secret was not saved, so nothing was sent: ${errorText(error)}` };
        return false;
      }
    }
    return true;
  }

  #onSubmitted(submitted: Submitted): void {
    if (submitted.state !== "refused") return;
    const { q, message } = submitted;
    if (q !== undefined) this.act({ type: "goto", q });
    this.notice = { q, message };
  }

  #await<Value>(work: Promise<Value>, then: (value: Value) => unknown): void {
    const finish = (task: () => unknown): void => {
      this.pending = undefined;
      task();
      this.#host.changed();
    };
    this.pending = work.then(
      (value) => finish(() => then(value)),
      (error) => finish(() => this.tell(errorText(error))),
    );
  }
}
