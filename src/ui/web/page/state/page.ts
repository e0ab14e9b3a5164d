// One request on the page: hands actions to the reducer, carries out their effects, and keeps the keyboard with the draft.

import { Answering } from "../../../../core/answering.ts";
import { exceeds, MAX_ANSWER_BYTES } from "../../../../core/limits.ts";
import { Listeners } from "../../../../core/listeners.ts";
import type { Action } from "../../../../core/reduce/step.ts";
import { errorText } from "../../../../core/text.ts";
import type { Draft, FieldName, Form } from "../../../../core/types.ts";
import type { PageSettings } from "../../protocol.ts";
import { IS_NATIVE } from "../net/api.ts";
import { type PageConnection, UNTIL_KNOWN } from "../net/connection.ts";
import { type Appearance, IS_TOUCH } from "./appearance.ts";
import { isGuarded } from "./guard.ts";
import { Pictures } from "./pictures.ts";
import { arrivalAt, focusOn, placeOf, reveal, TEXT_BOXES } from "./place.ts";

/** Text past the limit of an answer is kept while the person shortens it, up to this size. */
const MAX_FIELD_BYTES = 2 * MAX_ANSWER_BYTES;
const MAY_SEND = new Set<Action["type"]>(["enter", "send", "clarify"]);
const ON_ROWS = new Set<FieldName>(["rows", "search"]);
/** On a touch screen only these put the cursor in a field, since that raises a keyboard over half the page. */
const STARTS_TYPING = new Set<Action["type"]>(["open", "comment", "editGuess", "char", "paste"]);

/** What only this page knows. */
interface LocalState {
  dialog?: "menu" | "cancel";
  /** A message that reports no fault. The next action clears it. */
  remark?: string;
}

export class Page extends Listeners {
  readonly connection: PageConnection;
  readonly appearance: Appearance;
  readonly answering: Answering;
  readonly pictures = new Pictures(this);
  /** Goes back to the list, where there is one. */
  readonly back?: () => void;
  local: LocalState = {};
  hasFailed = false;
  /** The last action that moved, picked or searched among options. */
  lastOnRows?: Action;
  /** The action that waits for an upload. Any later one takes its place. */
  #waiting?: Action;
  /** The action since the last drawing. */
  #acted?: Action;
  /** Where the draft's focus was at the last drawing. */
  #drawn?: { place: string; tab: number };
  #isMovingFocus = false;
  #hasWarnedOfSecret = false;

  constructor(connection: PageConnection, appearance: Appearance, back?: () => void) {
    super();
    this.connection = connection;
    this.appearance = appearance;
    this.back = back;
    this.answering = new Answering({
      form: connection.form,
      draft: () => connection.draft,
      edit: (draft) => connection.edit(draft),
      submit: (intent) => connection.submit(intent),
      keepSecret: (value) => connection.keepSecret(value),
      changed: () => this.emit(),
    });
    connection.subscribe(() => {
      const { answering } = this;
      // A request that is taken back starts without what was said before its end.
      if (connection.ending) answering.notice = undefined;
      else if (!connection.warning && answering.notice?.message.endsWith(UNTIL_KNOWN))
        answering.tell("It did not arrive, and the question is still open. Send it again.");
    });
  }

  get form(): Form {
    return this.connection.form;
  }

  get draft(): Draft {
    return this.answering.draft;
  }

  get isQuestionnaire(): boolean {
    return this.form.questions.length > 1;
  }

  /** False once the question is off the screen, when no key may answer it unseen. */
  get isShowing(): boolean {
    return !this.hasFailed && !this.connection.ending;
  }

  /** The request comes on screen, for the first time or again. */
  willShow(): void {
    this.local = {};
    this.#drawn = undefined;
  }

  show(change: LocalState = {}): void {
    this.local = { ...this.local, ...change };
    this.emit();
  }

  /** Returns whether the key behind the action is left to the text box that has the cursor. */
  act(action: Action): boolean {
    this.#waiting = undefined;
    this.show({ remark: undefined });
    if (!this.isShowing || this.#holdsBack(action)) return false;
    this.#acted = action;
    const wasOnRows = ON_ROWS.has(this.answering.field);
    const effect = this.answering.act(action);
    if (ON_ROWS.has(this.answering.field) && (wasOnRows || "row" in action)) this.lastOnRows = action;
    if (effect?.type === "later") void this.later();
    if (effect?.type === "confirmCancel") this.show({ dialog: "cancel" });
    return effect?.type === "passOn";
  }

  /** The person brought the keyboard to a control, so the draft's focus follows it. */
  arriveAt(id: string): void {
    const action = !this.#isMovingFocus && id !== placeOf(this.answering) && arrivalAt(id, this.answering);
    if (action) this.actInPlace(action);
  }

  /** Acts, and leaves the keyboard where it is. */
  actInPlace(action: Action): void {
    this.act(action);
    this.#acted = undefined;
    this.#drawn = { place: placeOf(this.answering), tab: this.draft.tab };
  }

  /** After each drawing: the keyboard follows the cursor. */
  followDraft(): void {
    const [before, acted] = [this.#drawn, this.#acted];
    if (this.local.dialog) return;
    const place = placeOf(this.answering);
    this.#drawn = this.isShowing ? { place, tab: this.draft.tab } : undefined;
    this.#acted = undefined;
    const element = acted || place !== before?.place ? document.getElementById(place) : null;
    if (!element) return;
    this.#isMovingFocus = true;
    if (!IS_TOUCH || !element.matches(TEXT_BOXES) || (acted && STARTS_TYPING.has(acted.type))) focusOn(element);
    this.#isMovingFocus = false;
    // A phone is read from its top, and has no Enter that could pick what is out of sight.
    if (before || !IS_TOUCH || this.draft.tab > 0) reveal(element, this.draft.tab !== (before?.tab ?? 0));
  }

  /** Brings the keyboard back to the draft's focus. */
  refocus(): void {
    if (this.#drawn) this.#drawn = { ...this.#drawn, place: "" };
    this.emit();
  }

  /** Puts the request away. It stays open, with its draft. */
  async later(): Promise<void> {
    try {
      await this.pictures.settled();
      if (this.answering.hasUnkeptSecret && this.isShowing && !this.#hasWarnedOfSecret) {
        this.#hasWarnedOfSecret = true;
        return this.answering.tell("The secret is not saved, and goes when this page closes. Do that again to leave.");
      }
      this.#hasWarnedOfSecret = false;
      if (this.back) return this.back();
      await this.connection.leave();
      if (IS_NATIVE) return;
      window.close();
      this.show({ remark: "Your draft is kept. You can close this tab." });
    } catch (error) {
      this.answering.tell(errorText(error));
    }
  }

  changeSetting<Key extends keyof PageSettings>(key: Key, value: PageSettings[Key]): void {
    this.appearance.shared
      .set(key, value)
      .catch((error) => this.answering.tell(`The setting was not saved. ${errorText(error)}`));
  }

  zoom(steps: number): void {
    this.changeSetting("window.zoom", this.appearance.zoomed(steps));
  }

  #holdsBack(action: Action): boolean {
    if ("text" in action && exceeds(action.text, MAX_FIELD_BYTES)) {
      this.answering.tell("That text is far over the limit of 1 MB. Save it to a file and give the path.");
    } else if (isGuarded() && (MAY_SEND.has(action.type) || action.type === "cancel")) {
      this.show({ remark: "The window had only just appeared. Try again." });
    } else if (this.pictures.isBusy && MAY_SEND.has(action.type)) {
      void this.#actAfterUploads(action);
    } else return false;
    return true;
  }

  /** No answer leaves without its picture unnoticed. */
  async #actAfterUploads(action: Action): Promise<void> {
    this.#waiting = action;
    this.show({ remark: "Waiting for the picture…" });
    const failure = await this.pictures.settled();
    if (this.#waiting !== action) return;
    this.show({ remark: undefined });
    if (failure) this.answering.tell(`Nothing was sent. ${failure}`);
    else this.act(action);
  }
}
