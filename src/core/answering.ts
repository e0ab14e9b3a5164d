// One person answering one request on one surface: runs the reducer, and carries out what is the same everywhere.
import { cautionsFor } from "./cautions.ts";
import { withAnswer } from "./draft.ts";
import { activeField, type Focus, focusOf } from "./focus.ts";
import { hasSameEntries, mergeDrafts } from "./merge.ts";
import { type Receipt, receiptOf } from "./receipt.ts";
import { reduce } from "./reduce/index.ts";
import type { Action, Effect, Notice, Recent, Step } from "./reduce/step.ts";
import { errorText } from "./text.ts";
import type { AnswerDraft, ChangedFile, Draft, FieldName, Form, Intent, Submitted } from "./types.ts";
import { WORDS } from "./words.ts";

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
  /** What the last refusal for that reason told of the context's file. */
  changedFile?: ChangedFile;
  /** The cautions that have stopped a sending. */
  readonly #cautioned = new Set<string>();
  readonly #host: AnsweringHost;
  #recent: Recent = {};
  /** The draft as the last action left it. With any other, `#recent` would undo another surface's work. */
  #left?: Draft;
  /** The shared draft's entries with this surface's cursor, and the shared draft that they were last taken from. */
  #view?: { draft: Draft; shared: Draft };
  /** How many tasks keep the screen from following the shared draft. */
  #holds = 0;
  /** Typed secrets, by question. They are nowhere else until they are kept, in the file at `path`. */
  readonly #secrets = new Map<number, { value: string; path?: string }>();

  constructor(host: AnsweringHost) {
    this.#host = host;
  }

  get form(): Form {
    return this.#host.form;
  }

  /** What this surface shows. Its cursor starts where the draft was last edited, and then moves only by its own actions. */
  get draft(): Draft {
    const shared = this.#host.draft();
    this.#view ??= { draft: shared, shared };
    const { draft } = this.#view;
    if (shared === this.#view.shared || this.#holds > 0) return draft;
    this.#view = { draft: mergeDrafts(this.form, [draft], draft, shared), shared };
    return this.#view.draft;
  }

  /** Whether leaving this surface for good would lose a typed secret. */
  get hasUnkeptSecret(): boolean {
    return this.#unkept().length > 0;
  }

  /**
   * Runs a task during which the person sees no change from elsewhere, as in a dialog or an external editor. Actions
   * meanwhile are edits of the draft as it was shown, and send nothing if that has changed.
   */
  async asShown<Value>(task: () => Promise<Value>): Promise<Value> {
    void this.draft;
    this.#holds++;
    try {
      return await task();
    } finally {
      this.#holds--;
    }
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
      this.#await(
        this.asShown(() => this.#keepSecrets()),
        (kept) => kept && (hasSameEntries(this.form, kept, this.draft) ? this.act(action) : this.tell(WORDS.changed)),
      );
      return undefined;
    }
    if (action.type === "clear") this.#secrets.delete(action.q ?? this.draft.tab);
    const { draft, recent = {}, notice, effect } = this.#withCautions(this.#reduce(action, this.draft));
    // The result is built from the shared draft, and an Ask back tells where the cursor was.
    if (draft !== this.draft || effect?.type === "submit") this.#edit(draft);
    [this.#left, this.#recent, this.notice] = [draft, recent, notice];
    if (effect?.type === "submit") this.#submit(effect.intent);
    this.#host.changed();
    return effect?.type === "submit" ? undefined : effect;
  }

  /** Shows a message of the surface's own, until the next action. */
  tell(message: string, q?: number): void {
    this.notice = { message, q };
    this.#host.changed();
  }

  secret(q: number): string {
    const { value = "", path } = this.#secrets.get(q) ?? {};
    const stored = this.draft.answers[q]?.secret;
    // Another surface has entered a later one.
    return path && stored && stored !== path ? "" : value;
  }

  /** A secret field's whole value. It replaces one that was kept before. */
  typeSecret(q: number, value: string): void {
    if (this.pending) return;
    this.#secrets.set(q, { value });
    this.act({ type: "secret", q, path: "" });
  }

  #edit(draft: Draft): void {
    const [before, shared] = [this.draft, this.#host.draft()];
    const merged = shared === this.#view?.shared ? draft : mergeDrafts(this.form, [before], draft, shared);
    this.#view = { draft, shared: draft };
    if (merged !== shared) this.#host.edit(merged);
  }

  #reduce(action: Action, draft: Draft): Step {
    const { form, isCommand } = this.#host;
    const recent = this.#left === this.draft ? this.#recent : {};
    return reduce({ form, draft, recent, now: Date.now(), isCommand }, action);
  }

  /** A step that would send against a new caution shows that instead, and changes nothing. */
  #withCautions(step: Step): Step {
    if (step.effect?.type !== "submit" || step.effect.intent !== "send") return step;
    const sending = { form: this.form, before: this.receipt, sent: receiptOf(this.form, step.draft) };
    const cautions = cautionsFor(sending).filter((caution) => !this.#cautioned.has(caution));
    if (cautions.length === 0) return step;
    for (const caution of cautions) this.#cautioned.add(caution);
    return {
      draft: this.draft,
      recent: this.#recent,
      notice: { message: `${cautions.join(" ")} Do that again to send it.` },
    };
  }

  #unkept(): [q: number, value: string][] {
    return [...this.#secrets].flatMap(([q, { value, path }]): [number, string][] => {
      const { secret, state } = this.draft.answers[q] as AnswerDraft;
      return this.secret(q) !== "" && secret !== path && state !== "skipped" ? [[q, value]] : [];
    });
  }

  /** The draft as it will be once the typed secrets are kept. */
  #withSecrets(): Draft {
    return this.#unkept().reduce((draft, [q]) => withAnswer(draft, q, { secret: "typed" }), this.draft);
  }

  /** Resolves to the draft that names their files, or to undefined if one could not be kept or is not the latest. */
  async #keepSecrets(): Promise<Draft | undefined> {
    for (const [q, value] of this.#unkept()) {
      try {
        if (!this.#host.keepSecret) throw new Error("this place cannot keep one");
        const secret = await this.#host.keepSecret(value);
        this.#secrets.set(q, { value, path: secret });
        // Typing emptied the draft's secret, so one that is there now was entered elsewhere since, and stands.
        const [base, mine] = ["", secret].map((each) => withAnswer(this.draft, q, { secret: each })) as [Draft, Draft];
        this.#edit(mergeDrafts(this.form, [base], mine, this.draft));
        if (this.draft.answers[q]?.secret !== secret) return void this.tell(WORDS.changed, q);
      } catch (error) {
        this.notice = { q, message: `The secret was not saved, so nothing was sent: ${errorText(error)}` };
        return undefined;
      }
    }
    return this.draft;
  }

  #submit(intent: Intent): void {
    if (!hasSameEntries(this.form, this.draft, this.#host.draft())) this.notice = { message: WORDS.changed };
    else this.#await(this.#host.submit(intent), (submitted) => this.#onSubmitted(submitted));
  }

  #onSubmitted(submitted: Submitted): void {
    if (submitted.state !== "refused") return;
    const { q, message, changedFile = this.changedFile } = submitted;
    this.changedFile = changedFile;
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
