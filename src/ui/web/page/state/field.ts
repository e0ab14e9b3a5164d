// One question on the page, and what the person can do with it.
import { isDone, NOTHING_TICKED, standing } from "../../../../core/answers.ts";
import { optionForKey } from "../../../../core/digits.ts";
import { BLANK_ANSWER, type Edit, focusedRow, ticks, toggled } from "../../../../core/draft.ts";
import { OWN_ROW, SKIP_ROW } from "../../../../core/rows.ts";
import { isSearchable, type Matches, searchOptions } from "../../../../core/search.ts";
import type { AnswerDraft, Question } from "../../../../core/types.ts";
import type { Page } from "./page.ts";

/** What only this page knows. */
interface FieldView {
  query: string;
  noteOpen: boolean;
  uploads: number;
  /** Why a picture was not attached. */
  pictureError?: string;
}

export class Field {
  readonly page: Page;
  readonly question: Question;
  readonly q: number;
  view: FieldView;
  matches: Matches;
  /** Digits that were taken as shortcuts, and the picks before them. Typing on turns them into text. */
  #shortcut?: { keys: string; picks: number[] | null };
  /** The pick or skip that the own answer was typed over. It comes back if all of that is deleted. */
  #displaced?: Edit;
  /** The option that has just lost its tick, which Enter must not put back. */
  #unticked?: number;

  constructor(page: Page, question: Question, q: number) {
    this.page = page;
    this.question = question;
    this.q = q;
    this.view = { query: "", noteOpen: !!question.noteOpen, uploads: 0 };
    this.matches = { options: [...question.options.keys()] };
  }

  get answer(): AnswerDraft {
    return this.page.draft.answers[this.q] ?? BLANK_ANSWER;
  }

  get row(): number {
    return focusedRow(this.question, this.answer);
  }

  /** The row that Enter takes from the search box. */
  get searchTarget(): number | undefined {
    if (this.view.query.trim()) return this.matches.best;
    return this.row >= 0 ? this.row : undefined;
  }

  /** The element that takes the keyboard when the question does. */
  get entrance(): string {
    const searching = isSearchable(this.question) && (this.row >= 0 || this.view.query);
    return this.id(searching ? "search" : this.row);
  }

  id(part: number | string): string {
    return `q${this.q}-${part === OWN_ROW ? "own" : part === SKIP_ROW ? "skip" : part}`;
  }

  show(change: Partial<FieldView>): void {
    this.view = { ...this.view, ...change };
    this.page.changed();
  }

  /** Tells the draft where the keyboard is. */
  focused(row = this.row): void {
    if (row !== this.#unticked) this.#unticked = undefined;
    if (this.page.draft.tab === this.q && row === this.row) return;
    this.page.edit({ type: "focus", q: this.q, ...(row !== this.row && { row }) });
  }

  goToRow(row: number): void {
    this.focused(row);
    this.page.focus(this.id(row));
  }

  /** Moves up or down from a row, or from the search box, and on into the next question. */
  move(from: number | "search", step: 1 | -1): void {
    const rows: (number | "search")[] = [
      ...(isSearchable(this.question) ? ["search" as const] : []),
      ...this.matches.options,
      ...(this.question.freeform ? [OWN_ROW] : []),
    ];
    const start = from === "search" && step > 0 ? (this.searchTarget ?? from) : from;
    const to = start === SKIP_ROW ? (step < 0 ? rows.at(-1) : undefined) : rows[rows.indexOf(start) + step];
    if (to === "search") this.page.focus(this.id(to));
    else if (to !== undefined) this.goToRow(to);
    else if (this.page.isQuestionnaire && this.q + step >= 0) this.page.goTo(this.q + step);
  }

  /** Picks an option, or toggles its tick. */
  choose(option: number): void {
    const picks = this.question.multiple ? toggled(this.question, this.answer, option) : [option];
    this.#unticked = picks.includes(option) ? undefined : option;
    this.setPicks(picks);
    this.goToRow(option);
  }

  setPicks(picks: number[]): void {
    this.page.edit({ type: "picks", q: this.q, picks });
  }

  get allTicked(): boolean {
    const ticked = new Set(ticks(this.question, this.answer));
    return this.matches.options.every((option) => ticked.has(option));
  }

  /** Ticks all the listed options, or none of them. */
  toggleAll(): void {
    const listed = new Set(this.matches.options);
    const others = ticks(this.question, this.answer).filter((option) => !listed.has(option));
    this.setPicks([...others, ...(this.allTicked ? [] : listed)].sort((a, b) => a - b));
  }

  clear(): void {
    this.#displaced = undefined;
    this.page.edit({ type: "picks", q: this.q, picks: [] }, { type: "text", q: this.q, text: "" });
    this.search("");
    this.page.goTo(this.q);
  }

  write(text: string): void {
    const { q, question, answer } = this;
    if (answer.state === "skipped") this.#displaced = { type: "skip", q, skipped: true };
    else if (!question.multiple && answer.picks?.length) this.#displaced = { type: "picks", q, picks: answer.picks };
    else if (!answer.text || answer.state === "confirmed") this.#displaced = undefined;
    this.page.edit({ type: "text", q, text }, ...(text === "" && this.#displaced ? [this.#displaced] : []));
  }

  search(query: string): void {
    this.matches = searchOptions(this.question, query);
    this.show({ query });
  }

  /** In a lone question the keyboard goes to Submit, since Enter on an option would send that instead. */
  toggleSkip(): void {
    const skipped = this.answer.state !== "skipped";
    this.page.edit({ type: "skip", q: this.q, skipped });
    if (!this.page.isQuestionnaire) this.page.focus(skipped ? "submit" : this.entrance);
  }

  openNote(): void {
    this.show({ noteOpen: true });
    this.page.focus(this.id("note"));
  }

  endShortcut(): void {
    this.#shortcut = undefined;
  }

  /** A character typed on an option: a digit that names one, Space to choose, or else the start of a text. */
  type(text: string, row: number): void {
    const { multiple, freeform } = this.question;
    const searchable = isSearchable(this.question);
    const shortcut = this.#shortcut;
    const option = optionForKey(this.question, text);
    if (option !== undefined && !this.view.query && (!shortcut || multiple || !(freeform || searchable))) {
      this.#shortcut = { keys: (shortcut?.keys ?? "") + text, picks: shortcut ? shortcut.picks : this.answer.picks };
      this.choose(option);
      return;
    }
    if (text === " " && !(shortcut && (freeform || searchable))) this.choose(row);
    else if (freeform || searchable) this.#startText(text);
  }

  /** Enter on an option. */
  take(option: number): void {
    const { question, answer } = this;
    const hasAnswer = ticks(question, answer).length > 0 || standing(question, answer).kind === "given";
    if (!hasAnswer && option === this.#unticked) {
      this.page.show({ notice: { q: this.q, message: NOTHING_TICKED } });
      return;
    }
    if (!question.multiple || !hasAnswer) this.setPicks([option]);
    this.#confirm();
  }

  /** Enter in the search box. Text that no label contains is offered as an own answer. */
  takeSearch(): void {
    const { query } = this.view;
    const target = this.searchTarget;
    if (target !== undefined && !(this.question.multiple && query.trim())) {
      this.focused(target);
      this.take(target);
    } else if (target !== undefined) {
      this.setPicks(toggled(this.question, this.answer, target));
      this.search("");
    } else if (this.question.freeform) {
      if (query.trim()) this.write([this.answer.text, query].filter(Boolean).join(" "));
      this.search("");
      this.goToRow(OWN_ROW);
    }
  }

  /** Enter in the own answer. While that is blank, it does not stand for an option that was guessed. */
  takeText(): void {
    const { question, answer } = this;
    const { kind, picks } = standing(question, answer);
    if (answer.text.trim()) this.write(answer.text);
    else if (question.options.length > 0 && (kind === "gap" || (kind === "guess" && picks.length > 0))) {
      this.page.show({ notice: { q: this.q, message: "Type an answer, or choose an option." } });
      return;
    } else if (kind === "skipped") {
      this.page.advance(this.q);
      return;
    }
    this.#confirm();
  }

  /** Whether all that was entered is a search that no label contains. */
  get hasStraySearch(): boolean {
    const isUnmatched = this.view.query.trim() !== "" && this.matches.best === undefined;
    return isUnmatched && this.question.freeform && !isDone(standing(this.question, this.answer));
  }

  /**
   * Before sending. An option that the person searched for, or went to in a lone question, comes before the guess.
   * A guess that nobody touched stays a guess, and a lone blank text is a skip.
   */
  confirmAsShown(): void {
    const { question, answer } = this;
    const isLone = !this.page.isQuestionnaire;
    const now = standing(question, answer);
    const shown = this.view.query.trim() ? this.matches.best : isLone ? answer.row : null;
    if (isDone(now)) return;
    if (!question.multiple && typeof shown === "number" && shown >= 0) this.setPicks([shown]);
    else if (isLone && now.kind === "gap") this.page.edit({ type: "confirm", q: this.q });
  }

  #confirm(): void {
    this.page.edit({ type: "confirm", q: this.q });
    const { kind } = standing(this.question, this.answer);
    if (kind !== "gap" || !this.page.isQuestionnaire) this.page.advance(this.q);
    else this.page.show({ notice: { q: this.q, message: `“${this.question.header}” needs an answer.` } });
  }

  #startText(text: string): void {
    const { keys = "", picks } = this.#shortcut ?? {};
    this.endShortcut();
    if (picks) this.setPicks(picks);
    if (picks === null)
      this.page.edit({ type: "restore", q: this.q, answer: { ...this.answer, picks, state: "open" } });
    if (isSearchable(this.question)) {
      this.search(this.view.query + keys + text);
      this.page.focus(this.id("search"));
    } else {
      this.write(this.answer.text + keys + text);
      this.goToRow(OWN_ROW);
    }
  }
}
