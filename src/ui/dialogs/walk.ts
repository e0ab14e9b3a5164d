// Takes a person through one request, a dialog at a time. Each row of a dialog stands for actions of the reducer.

import { Answering } from "../../core/answering.ts";
import { beforeText, offerOf } from "../../core/before.ts";
import { canPin, isPinned } from "../../core/earlier.ts";
import type { Focus } from "../../core/focus.ts";
import { pictureName, picturePaths } from "../../core/picture-paths.ts";
import { isDone } from "../../core/receipt.ts";
import type { Action } from "../../core/reduce/step.ts";
import { OWN_ROW, SKIP_ROW } from "../../core/rows.ts";
import { brief, plural } from "../../core/text.ts";
import { unmergedTexts } from "../../core/unmerged.ts";
import { WORDS } from "../../core/words.ts";
import type { RequestState, Requests } from "../../store/requests.ts";
import { type Dialogs, NO_BOX } from "./host.ts";
import { optionRows, paragraphs, previewsText, questionTitle, reviewTitle, wayElsewhere } from "./wording.ts";

type Row = [text: string, act: () => unknown] | false;
type Field = Omit<Extract<Action, { type: "input" }>, "type" | "text">;

const GO_ON = "Go on";

/** The row that opens a text, with its start if it has one. */
function textRow(label: string, text: string, isUnsent = false): string {
  return text ? `${label}${isUnsent ? ` (${WORDS.notSent})` : ""}: ${brief(text, 60)}` : `${label}…`;
}

export class Walk {
  readonly #isOpen: () => boolean;
  readonly #dialogs: Dialogs;
  readonly #answering: Answering;
  readonly #page: () => Promise<string | undefined>;
  #isPutOff = false;
  /** Where to type. Set once the host has failed to show a text box, or a secret is asked for. */
  #elsewhere?: string;
  /** The free-text question whose box was just left, which now shows its other choices. */
  #backedOut?: number;

  constructor(store: Requests, id: string, dialogs: Dialogs, page: () => Promise<string | undefined>) {
    const item = store.get(id) as RequestState;
    this.#isOpen = (): boolean => store.getOpen(id) !== undefined;
    this.#dialogs = dialogs;
    this.#page = page;
    this.#answering = new Answering({
      form: item.request,
      draft: () => (store.get(id) ?? item).draft,
      edit: (draft) => store.edit(id, draft),
      submit: (intent) => store.submit(id, { intent, via: "dialogs" }),
      changed: () => {},
    });
  }

  /** Resolves when the request is settled or put off. */
  async run(): Promise<void> {
    // A dialog cannot be redrawn.
    while (this.#isOpen() && !this.#isPutOff) await this.#answering.asShown(() => this.#step());
  }

  async #step(): Promise<void> {
    const { form, draft, focus } = this.#answering;
    if (focus?.q !== this.#backedOut) this.#backedOut = undefined;
    if (focus?.question.secret && !this.#elsewhere) await this.#offerPage();
    if (!focus) return this.#review();
    const hasMenu =
      focus.question.options.length > 0 ||
      this.#elsewhere ||
      this.#backedOut !== undefined ||
      offerOf(form, draft) ||
      unmergedTexts(form, draft).length > 0;
    return hasMenu ? this.#question(focus) : this.#ownAnswer(focus);
  }

  async #act(...actions: Action[]): Promise<void> {
    const answering = this.#answering;
    for (const action of actions) answering.act(action);
    await answering.pending;
    if (answering.notice) this.#dialogs.tell(answering.notice.message);
  }

  async #offerPage(): Promise<void> {
    this.#elsewhere = `To type an answer, ${wayElsewhere(await this.#page())}`;
    // An editor makes a link of an address in a message, and perhaps not of one in a dialog's title.
    if (this.#isOpen()) this.#dialogs.tell(this.#elsewhere, "info");
  }

  /**
   * Enters a box's text in a field. A box cannot list the pictures that its text names, so a dialog after it does.
   * Undefined if the person backed out, or the host has no box.
   */
  async #text(field: Field, title: string, draft: string, placeholder?: string): Promise<string | undefined> {
    const text = await this.#dialogs.text(title, draft, placeholder);
    if (text === NO_BOX) return void (await this.#offerPage());
    if (text === undefined) return undefined;
    await this.#act({ type: "input", ...field, text });
    const pictures = picturePaths(text).map(pictureName);
    if (pictures.length === 0) return text;
    const listing = `${plural(pictures.length, "picture")} will go with this text: ${pictures.join(", ")}`;
    const row = await this.#dialogs.select(listing, [GO_ON, "Change the text…"]);
    return row === GO_ON ? text : this.#text(field, title, text, placeholder);
  }

  #enterOn(q: number, row: number): Promise<void> {
    return this.#act({ type: "focus", q, row }, { type: "enter" });
  }

  async #menu(title: string, offered: Row[]): Promise<void> {
    const rows = offered.filter((row) => row !== false);
    const value = await this.#dialogs.select(
      paragraphs(title, beforeText(this.#answering.form, this.#answering.draft), this.#elsewhere),
      rows.map(([text]) => text),
    );
    if (value === undefined) return this.#act({ type: "cancel", isConfirmed: true });
    const row = rows.find(([text]) => text === value);
    if (row) return void (await row[1]());
    // Showing the same rows again to a host that ignores them would never end.
    this.#dialogs.tell(
      `“${brief(value, 60)}” is not one of the choices. The question stays open: /question shows it again.`,
    );
    this.#isPutOff = true;
  }

  async #ownAnswer(focus: Focus): Promise<void> {
    const { q, question, answer } = focus;
    const hasSuggestion = question.options.length === 0 && question.guess?.text !== undefined;
    const title = paragraphs(
      questionTitle(this.#answering.form, focus),
      hasSuggestion && "An empty box takes the suggestion.",
    );
    const text = await this.#text(
      { q, field: "text" },
      title,
      answer.text,
      question.placeholder ?? question.guess?.text,
    );
    this.#backedOut = q;
    if (text === undefined) return;
    const goesOn = !question.multiple && (question.options.length === 0 || text.trim() !== "");
    if (goesOn) await this.#act({ type: "enter" });
  }

  async #askBack(): Promise<void> {
    const text = await this.#text({ field: "askBack" }, WORDS.askBackPrompt, this.#answering.draft.askBack);
    const typed: Action = { type: "input", field: "askBack", text: this.#answering.draft.askBack };
    await this.#act(typed, { type: text?.trim() ? "clarify" : "escape" });
  }

  #commonRows(focus?: Focus): Row[] {
    const { form, draft } = this.#answering;
    const note = focus ? focus.answer.note : draft.note;
    const editNote = async (): Promise<void> => {
      const field: Field = { q: focus?.q, field: focus ? "note" : "requestNote" };
      const text = await this.#text(field, focus ? WORDS.questionNote : WORDS.requestNote, note);
      if (this.#answering.field === field.field) await this.#act({ type: text === undefined ? "escape" : "enter" });
    };
    const putOff = (): void => {
      this.#isPutOff = true;
    };
    return [
      offerOf(form, draft) !== undefined && [
        `${WORDS.takeOffer}: what is from before`,
        () => this.#act({ type: "takeOffer" }),
      ],
      ...unmergedTexts(form, draft).map(
        ({ index, label, text }): Row => [
          `${WORDS.unmerged}. ${label}: ${brief(text, 200)} (${WORDS.takeOffer})`,
          () => this.#act({ type: "unmerged", index, isTaken: true }),
        ],
      ),
      [textRow(WORDS.note, note), editNote],
      [textRow(WORDS.askBack, draft.askBack, true), () => this.#askBack()],
      this.#elsewhere !== undefined && ["Show what was typed there", () => {}],
      [WORDS.later, putOff],
      // In an ACP editor, a dialog cannot be dismissed without stopping the run.
      [WORDS.cancel, () => this.#act({ type: "cancel", isConfirmed: true })],
    ];
  }

  #question(focus: Focus): Promise<void> {
    const { q, question, answer, entry } = focus;
    const { multiple, guess } = question;
    const previews = previewsText(question);
    const choose = (row: number): unknown => (multiple ? this.#act({ type: "choose", q, row }) : this.#enterOn(q, row));
    const isTypedElsewhere = this.#elsewhere !== undefined && question.options.length === 0;
    return this.#menu(questionTitle(this.#answering.form, focus), [
      ...optionRows(focus).map((text, row): Row => [text, () => choose(row)]),
      guess?.text !== undefined &&
        !answer.text && [`Use “${brief(guess.text, 200)}” (${WORDS.recommended})`, () => this.#enterOn(q, OWN_ROW)],
      question.freeform &&
        !question.secret && [textRow(WORDS.own, answer.text, entry.unsent !== ""), () => this.#ownAnswer(focus)],
      (multiple || (this.#elsewhere !== undefined && isDone(entry))) && [
        "Done",
        () => this.#act({ type: "confirm", q }),
      ],
      !question.required && [WORDS.skip, () => this.#enterOn(q, SKIP_ROW)],
      canPin(this.#answering.form, question) && [
        `${isPinned(question, answer) ? WORDS.unpin : WORDS.pin} this answer for new sessions`,
        () => this.#act({ type: "pin", q }),
      ],
      previews !== "" && ["Show the previews…", () => this.#dialogs.select(previews, ["Back"])],
      isTypedElsewhere &&
        q + 1 < this.#answering.form.questions.length && ["Next", () => this.#act({ type: "goto", q: q + 1 })],
      q > 0 && ["Back", () => this.#act({ type: "goto", q: q - 1 })],
      ...this.#commonRows(focus),
    ]);
  }

  #review(): Promise<void> {
    const { form, receipt } = this.#answering;
    return this.#menu(reviewTitle(form, receipt), [
      [WORDS.submit, () => this.#act({ type: "send" })],
      ...form.questions.map(
        ({ header }, q): Row => [`Change ${q + 1}. ${header}`, () => this.#act({ type: "goto", q })],
      ),
      ...this.#commonRows(),
    ]);
  }
}
