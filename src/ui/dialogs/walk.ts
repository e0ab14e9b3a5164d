// Takes a person through one request, a dialog at a time. Where they are and what they entered is all in the draft.
import { isDone, nextStop, standing } from "../../core/answers.ts";
import { applyEdits, type Edit, focusedQuestion, toggled } from "../../core/draft.ts";
import { brief } from "../../core/text.ts";
import type { AnswerDraft, Intent, Question } from "../../core/types.ts";
import type { Item, Requests } from "../../store/requests.ts";
import type { Dialogs } from "./host.ts";
import { optionRows, previewsText, questionTitle, reviewTitle } from "./wording.ts";

type Row = [text: string, act: () => unknown] | false;

export class Walk {
  readonly #store: Requests;
  readonly #id: string;
  readonly #dialogs: Dialogs;
  #isPutOff = false;
  /** The free-text question whose box was just backed out of, which now shows its other choices. */
  #backedOut?: number;

  constructor(store: Requests, id: string, dialogs: Dialogs) {
    this.#store = store;
    this.#id = id;
    this.#dialogs = dialogs;
  }

  /** Resolves when the request is settled or put off. */
  async run(): Promise<void> {
    while (!this.#item.outcome && !this.#isPutOff) {
      const { request, draft } = this.#item;
      const q = focusedQuestion(request, draft);
      const [question, answer] = [request.questions[q], draft.answers[q]];
      if (!question || !answer) await this.#review();
      else if (question.options.length === 0 && this.#backedOut !== q) await this.#ownAnswer(q, question, answer);
      else await this.#question(q, question, answer);
    }
  }

  get #item(): Item {
    return this.#store.get(this.#id) as Item;
  }

  #edit(...edits: Edit[]): void {
    this.#store.edit(this.#id, applyEdits(this.#item.request, this.#item.draft, edits));
  }

  #goTo(q: number): void {
    this.#backedOut = undefined;
    this.#edit({ type: "focus", q });
  }

  async #submit(intent: Intent): Promise<void> {
    const verdict = await this.#store.submit(this.#id, { intent, via: "dialogs" });
    if (verdict.state !== "refused") return;
    this.#dialogs.warn(verdict.message);
    if (verdict.q !== undefined) this.#goTo(verdict.q);
  }

  #advance(q: number, ...edits: Edit[]): void {
    this.#edit(...edits);
    const { request, draft } = this.#item;
    const question = request.questions[q] as Question;
    if (!isDone(standing(question, draft.answers[q] as AnswerDraft))) {
      this.#backedOut = q;
      this.#dialogs.warn(
        question.required ? "This question needs an answer." : "Tick an option, type an answer, or skip.",
      );
    } else if (request.questions.length === 1) this.#submit("send");
    else this.#goTo(nextStop(request, draft, q + 1));
  }

  async #menu(title: string, offered: Row[]): Promise<void> {
    const rows = offered.filter((row) => row !== false);
    const value = await this.#dialogs.select(
      title,
      rows.map(([text]) => text),
    );
    if (value === undefined) return this.#submit("cancel");
    const row = rows.find(([text]) => text === value);
    if (row) return void (await row[1]());
    // Showing the same rows again to a host that ignores them would never end.
    this.#dialogs.warn(
      `“${brief(value, 60)}” is not one of the choices. The question stays open: /question shows it again.`,
    );
    this.#isPutOff = true;
  }

  async #ownAnswer(q: number, question: Question, answer: AnswerDraft): Promise<void> {
    const text = await this.#dialogs.text(
      questionTitle(this.#item.request, q),
      answer.text,
      question.placeholder ?? question.guess?.text,
    );
    this.#backedOut = q;
    const isBlankChoice = question.options.length > 0 && !text?.trim();
    if (text === undefined || (isBlankChoice && !answer.text)) return;
    this.#edit({ type: "text", q, text });
    if (!question.multiple && !isBlankChoice) this.#advance(q, { type: "confirm", q });
  }

  #commonRows(q: number | undefined, note: string): Row[] {
    const editNote = async (): Promise<void> => {
      const text = await this.#dialogs.text(
        q === undefined ? "Note on the whole request" : "Note on this answer",
        note,
      );
      if (text !== undefined) this.#edit({ type: "note", q, text });
    };
    const askBack = async (): Promise<void> => {
      const text = await this.#dialogs.text("What do you need to know first?", this.#item.draft.askBack);
      if (!text?.trim()) return;
      this.#edit({ type: "askBack", text });
      this.#submit("clarify");
    };
    const putOff = (): void => {
      this.#isPutOff = true;
    };
    return [
      [note ? `Edit the note: ${brief(note, 60)}` : "Add a note…", editNote],
      ["Ask back…", askBack],
      ["Answer later", putOff],
    ];
  }

  #question(q: number, question: Question, answer: AnswerDraft): Promise<void> {
    const { multiple, guess } = question;
    const previews = previewsText(question);
    const choose = (index: number): void =>
      multiple
        ? this.#edit({ type: "picks", q, picks: toggled(question, answer, index) })
        : this.#advance(q, { type: "picks", q, picks: [index] });
    const takeGuess = (): void =>
      this.#advance(q, { type: "text", q, text: guess?.text ?? "" }, { type: "confirm", q });
    return this.#menu(questionTitle(this.#item.request, q), [
      ...optionRows(question, answer).map((text, index): Row => [text, () => choose(index)]),
      guess?.text !== undefined && !answer.text && [`Use “${brief(guess.text, 200)}” (Recommended)`, takeGuess],
      question.freeform && [
        answer.text ? `Edit your answer: ${brief(answer.text, 60)}` : "Type something…",
        () => this.#ownAnswer(q, question, answer),
      ],
      multiple && ["Done", () => this.#advance(q, { type: "confirm", q })],
      !question.required && ["Skip", () => this.#advance(q, { type: "skip", q, skipped: true })],
      previews !== "" && ["Show the previews…", () => this.#dialogs.select(previews, ["Back"])],
      q > 0 && ["Back", () => this.#goTo(q - 1)],
      ...this.#commonRows(q, answer.note),
    ]);
  }

  #review(): Promise<void> {
    const { request, draft } = this.#item;
    return this.#menu(reviewTitle(request, draft), [
      ["Submit", () => this.#submit("send")],
      ...request.questions.map(({ header }, q): Row => [`Change ${q + 1}. ${header}`, () => this.#goTo(q)]),
      ...this.#commonRows(undefined, draft.note),
    ]);
  }
}
