// The page's state, and what the person can do with the request as a whole.
import { judge, nextStop, type Problem, standing } from "../../../../core/answers.ts";
import { type Edit, focusedQuestion, hasEntries, isTouched } from "../../../../core/draft.ts";
import { exceeds, MAX_ANSWER_BYTES } from "../../../../core/limits.ts";
import { errorText } from "../../../../core/text.ts";
import type { Draft, Form, Intent } from "../../../../core/types.ts";
import { address, IS_NATIVE, post } from "./api.ts";
import { Appearance } from "./appearance.ts";
import { Connection } from "./connection.ts";
import { Field } from "./field.ts";
import { isGuarded } from "./guard.ts";
import type { Look, Snapshot } from "./protocol.ts";

/** Text past the limit of an answer is kept while the person shortens it, up to this size. */
const MAX_FIELD_BYTES = 2 * MAX_ANSWER_BYTES;

/** What only this page knows. */
interface View {
  notice?: Problem & { calm?: true };
  dialog?: "menu" | "cancel";
  askingBack?: boolean;
  noteOpen?: boolean;
}

export class Page {
  readonly form: Form;
  readonly session?: string;
  readonly connection: Connection;
  readonly appearance: Appearance;
  readonly fields: Field[];
  view: View = {};
  /** Uploads and removals of pictures, in order. A submission waits for them. */
  transfers = Promise.resolve();
  readonly #draw: () => void;
  #scheduled = false;
  #failed = false;
  #wantedFocus?: string;
  /** The last place in the draft that the keyboard was brought to. */
  #place = "";

  constructor(snapshot: Snapshot, draw: () => void) {
    this.form = snapshot.form;
    this.session = snapshot.session;
    this.#draw = draw;
    this.appearance = new Appearance(snapshot.look, () => this.changed());
    this.connection = new Connection(snapshot, {
      changed: () => this.changed(),
      look: (look) => this.appearance.receive(look),
      refused: (message) => this.show({ notice: { message } }),
    });
    this.fields = this.form.questions.map((question, q) => new Field(this, question, q));
  }

  get draft(): Draft {
    return this.connection.draft;
  }

  get isQuestionnaire(): boolean {
    return this.fields.length > 1;
  }

  /** The focused question. Undefined on a questionnaire's Submit button. */
  get field(): Field | undefined {
    return this.fields[focusedQuestion(this.form, this.draft)];
  }

  /** False once the question is off the screen, when no key may answer it unseen. */
  get isShowing(): boolean {
    return !this.#failed && !this.connection.ended;
  }

  fail(): void {
    this.#failed = true;
  }

  start(): void {
    const { field } = this;
    // Someone who comes from the panel in mid-answer goes on where they were.
    const staysPut = field && (!this.isQuestionnaire || (field.answer.state === "open" && isTouched(field.answer)));
    this.goTo(staysPut ? field.q : nextStop(this.form, this.draft));
    this.connection.start();
  }

  changed(): void {
    if (this.#scheduled) return;
    this.#scheduled = true;
    queueMicrotask(() => {
      this.#scheduled = false;
      this.#draw();
      this.#moveFocus();
    });
  }

  show(change: View): void {
    this.view = { ...this.view, ...change };
    this.changed();
  }

  edit(...edits: Edit[]): void {
    if (edits.some((edit) => "text" in edit && exceeds(edit.text, MAX_FIELD_BYTES))) {
      const message = "That text is far over the limit of 1 MB. Save it to a file and give the path.";
      this.show({ notice: { message } });
      return;
    }
    if (edits.some((edit) => edit.type !== "focus")) this.show({ notice: undefined });
    this.connection.edit(...edits);
    this.#place = this.#currentPlace();
  }

  /** Moves the keyboard to the element with this id, once it is drawn. */
  focus(id: string): void {
    this.#wantedFocus = id;
    this.changed();
  }

  /** One past the last question is the Submit button. */
  goTo(q: number): void {
    if (this.draft.tab !== q) this.edit({ type: "focus", q });
    this.focus(this.fields[q]?.entrance ?? "submit");
  }

  /** Leaves a question that has been dealt with. */
  advance(q: number): void {
    if (this.isQuestionnaire) this.goTo(nextStop(this.form, this.draft, q + 1));
    else this.submit("send");
  }

  /** The Submit button. Text that is still in a search box is first shown as the own answer that it would be. */
  send(): void {
    if (this.#refuseGuarded()) return;
    const stray = this.fields.find((field) => field.hasStraySearch);
    if (stray) stray.takeSearch();
    else this.submit("send", () => this.field?.confirmAsShown());
  }

  cancel(): void {
    if (this.#refuseGuarded()) return;
    if (hasEntries(this.draft)) this.show({ dialog: "cancel" });
    else this.submit("cancel");
  }

  askBack(): void {
    this.show({ askingBack: true });
    this.focus("ask-back");
  }

  closeAskBack(): void {
    this.show({ askingBack: false });
    this.goTo(this.draft.tab);
  }

  async submit(intent: Intent, prepare?: () => void): Promise<void> {
    if (this.#refuseGuarded()) return;
    try {
      await this.transfers;
      prepare?.();
      const verdict = await this.connection.submit(intent);
      if (verdict.state !== "refused") return;
      this.show({ notice: verdict });
      if (verdict.q !== undefined) this.goTo(verdict.q);
    } catch (error) {
      this.show({ notice: { message: `Nothing was sent. ${errorText(error)}` } });
    }
  }

  /** Whether a lone multiple choice still lacks a tick or own text. */
  get lacksTick(): boolean {
    const [field] = this.fields;
    return !this.isQuestionnaire && !!field?.question.multiple && !judge(this.form, this.draft, "send").ok;
  }

  /** How many questions would be sent with the model's guess. */
  get guessCount(): number {
    return this.fields.filter(({ question, answer }) => standing(question, answer).kind === "guess").length;
  }

  /** Closes the window. The request stays open in the terminal. */
  async putAway(): Promise<void> {
    try {
      await this.transfers.catch(() => {});
      await this.connection.flush();
      if (IS_NATIVE) return await post(address("close"));
      window.close();
      this.show({ notice: { message: "Your draft is kept in Pi. You can close this tab.", calm: true } });
    } catch (error) {
      this.show({ notice: { message: errorText(error) } });
    }
  }

  setLook<Key extends keyof Look>(key: Key, value: Look[Key]): void {
    this.appearance.set(key, value).catch((error) => {
      this.show({ notice: { message: `The setting was not saved. ${errorText(error)}` } });
    });
  }

  zoom(steps: number): void {
    this.setLook("window.zoom", this.appearance.zoomed(steps));
  }

  #refuseGuarded(): boolean {
    if (isGuarded()) this.show({ notice: { message: "The window had only just appeared. Try again.", calm: true } });
    return isGuarded();
  }

  #currentPlace(): string {
    const { field } = this;
    return field ? field.id(field.row) : "submit";
  }

  /** Follows a move made on another surface too, unless that would take the keyboard out of a text being typed. */
  #moveFocus(): void {
    const place = this.#currentPlace();
    const busy =
      this.view.dialog || (document.hasFocus() && document.activeElement?.matches("textarea, [type=search]"));
    const id = this.#wantedFocus ?? (place !== this.#place && !busy ? place : undefined);
    this.#place = place;
    this.#wantedFocus = undefined;
    const element = id === undefined ? null : document.getElementById(id);
    if (!element) return;
    const card = element.closest(".card");
    const entering = !card?.contains(document.activeElement);
    if (element instanceof HTMLTextAreaElement && element !== document.activeElement)
      element.setSelectionRange(element.value.length, element.value.length);
    element.focus({ preventScroll: true });
    if (entering) card?.scrollIntoView({ block: "nearest" });
    (element.closest(".row") ?? element).scrollIntoView({ block: "nearest" });
  }
}
