// The only ways to change a draft. Every surface edits through `applyEdit`.
import { isIndex, isObject } from "./json.ts";
import { OWN_ROW, SKIP_ROW } from "./rows.ts";
import { isSearch } from "./search.ts";
import type { AnswerDraft, Draft, Form, Question } from "./types.ts";

/** `q` is a question's position. */
export type Edit =
  /** Sets the picks. In a single choice that is the person's answer; ticks still want a `confirm`. */
  | { type: "picks"; q: number; picks: number[] }
  /** Sets the own answer, which displaces a single choice's pick unless the text is only a `search` so far. */
  | { type: "text"; q: number; text: string; search?: boolean }
  | { type: "images"; q: number; images: string[] }
  /** Takes the answer as it stands: the guess if nothing was entered, or a skip if a free text is blank. */
  | { type: "confirm"; q: number }
  | { type: "skip"; q: number; skipped: boolean }
  /** Without `q`, the note on the whole request. */
  | { type: "note"; q?: number; text: string }
  | { type: "askBack"; text: string }
  | { type: "focus"; q: number; row?: number }
  /** Puts back an earlier state of one answer. */
  | { type: "restore"; q: number; answer: AnswerDraft };

export const BLANK_ANSWER: AnswerDraft = {
  picks: null,
  text: "",
  aside: false,
  search: "",
  note: "",
  images: [],
  secret: "",
  state: "open",
  row: null,
  unticked: null,
};

export function emptyDraft(form: Form): Draft {
  return {
    answers: form.questions.map(() => BLANK_ANSWER),
    note: "",
    askBack: "",
    askBackAside: false,
    comments: [],
    tab: 0,
    field: "rows",
    comment: 0,
  };
}

export function withAnswer(draft: Draft, q: number, change: Partial<AnswerDraft>): Draft {
  return { ...draft, answers: draft.answers.with(q, { ...(draft.answers[q] as AnswerDraft), ...change }) };
}

/** Whether a draft from another process is one for this form. */
export function fitsForm({ questions }: Form, { answers, tab }: Draft): boolean {
  return (
    tab <= questions.length &&
    answers.length === questions.length &&
    questions.every((question, q) => {
      const { picks, row } = answers[q] as AnswerDraft;
      return (picks === null || isPicks(question, picks)) && (row === null || isRow(question, row));
    })
  );
}

/** The options shown as chosen. In a multiple choice the guess starts ticked. */
export function ticks(question: Question, answer: AnswerDraft): number[] {
  return answer.picks ?? (question.multiple ? (question.guess?.picks ?? []) : []);
}

export function toggled(question: Question, answer: AnswerDraft, option: number): number[] {
  const current = ticks(question, answer);
  return current.includes(option)
    ? current.filter((pick) => pick !== option)
    : [...current, option].sort((a, b) => a - b);
}

/** The focused question's position, or one past the last for the review. A lone question has no review. */
export function focusedQuestion(form: Form, draft: Draft): number {
  return form.questions.length === 1 ? 0 : draft.tab;
}

export function focusedRow(question: Question, answer: AnswerDraft): number {
  if (answer.row !== null) return answer.row;
  if (question.options.length === 0) return OWN_ROW;
  return answer.picks?.[0] ?? question.guess?.picks[0] ?? (question.guess?.text ? OWN_ROW : 0);
}

/** Whether the person has picked, typed, attached or skipped here. */
export function isTouched(answer: AnswerDraft): boolean {
  return Boolean(
    answer.picks?.length ||
      answer.text ||
      answer.search ||
      answer.secret ||
      answer.note ||
      answer.images.length ||
      answer.state !== "open",
  );
}

export function hasEntries(draft: Draft): boolean {
  return Boolean(draft.note || draft.askBack || draft.comments.length) || draft.answers.some(isTouched);
}

function confirmed(question: Question, answer: AnswerDraft): AnswerDraft {
  const picks = ticks(question, answer);
  const written =
    (question.freeform && answer.text.trim() !== "" && !isSearch(question, answer)) || answer.images.length > 0;
  // Ticks that only stood there while the person typed are still the guess.
  if (written) return { ...answer, state: "confirmed" };
  if (picks.length > 0) return { ...answer, picks, state: "confirmed" };
  const { guess } = question;
  if (guess?.text) return { ...answer, text: guess.text, state: "confirmed" };
  if (guess && answer.picks === null) return { ...answer, picks: guess.picks, state: "confirmed" };
  return question.options.length === 0 && !question.required ? { ...answer, state: "skipped" } : answer;
}

function editAnswer(question: Question, answer: AnswerDraft, edit: Exclude<Edit, { type: "askBack" }>): AnswerDraft {
  switch (edit.type) {
    case "picks":
      return {
        ...answer,
        picks: edit.picks,
        state: !question.multiple && edit.picks.length > 0 ? "confirmed" : "open",
      };
    case "text":
      if (edit.search || !question.freeform) return { ...answer, text: edit.text };
      return { ...answer, text: edit.text, picks: question.multiple ? answer.picks : null, state: "open" };
    case "images":
      return { ...answer, images: edit.images, state: answer.state === "skipped" ? "open" : answer.state };
    case "confirm":
      return confirmed(question, answer);
    case "skip":
      return question.required ? answer : { ...answer, state: edit.skipped ? "skipped" : "open" };
    case "note":
      return { ...answer, note: edit.text };
    case "focus":
      return edit.row === undefined ? answer : { ...answer, row: edit.row };
    case "restore":
      return edit.answer;
  }
}

export function applyEdit(form: Form, draft: Draft, edit: Edit): Draft {
  if (edit.type === "askBack") return { ...draft, askBack: edit.text };
  if (edit.q === undefined) return edit.type === "note" ? { ...draft, note: edit.text } : draft;
  const moved = edit.type === "focus" ? { ...draft, tab: edit.q } : draft;
  const question = form.questions[edit.q];
  const answer = draft.answers[edit.q];
  if (!question || !answer) return moved;
  return { ...moved, answers: draft.answers.with(edit.q, editAnswer(question, answer, edit)) };
}

export function applyEdits(form: Form, draft: Draft, edits: Edit[]): Draft {
  return edits.reduce((current, edit) => applyEdit(form, current, edit), draft);
}

export function isPicks(question: Question, value: unknown): value is number[] {
  return (
    Array.isArray(value) &&
    value.length <= (question.multiple ? question.options.length : 1) &&
    value.every((pick) => isIndex(pick, question.options.length)) &&
    new Set(value).size === value.length
  );
}

export function isRow(question: Question, value: unknown): value is number {
  return value === OWN_ROW || value === SKIP_ROW || isIndex(value, question.options.length);
}

/** An edit from another process, if it fits the form. `images` names local files, so it is never taken from there. */
export function parseEdit(form: Form, value: unknown): Edit | undefined {
  if (!isObject(value)) return undefined;
  const { type, q, text, picks, row } = value;
  if (typeof text === "string" && q === undefined && (type === "askBack" || type === "note")) return { type, text };
  if (type === "focus" && row === undefined && isIndex(q, form.questions.length + 1)) return { type, q };
  if (!isIndex(q, form.questions.length)) return undefined;
  const question = form.questions[q] as Question;
  if (type === "picks" && isPicks(question, picks)) return { type, q, picks };
  if ((type === "text" || type === "note") && typeof text === "string") return { type, q, text };
  if (type === "confirm") return { type, q };
  if (type === "skip" && typeof value.skipped === "boolean") return { type, q, skipped: value.skipped };
  return type === "focus" && isRow(question, row) ? { type, q, row } : undefined;
}
