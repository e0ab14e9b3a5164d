// A draft's beginning, and the facts about one that need no receipt.
import { isIndex } from "./json.ts";
import { OWN_ROW, SKIP_ROW } from "./rows.ts";
import { type AnswerDraft, type Draft, type Form, fitsPicks, type Question } from "./types.ts";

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
export function fitsForm({ questions }: Form, { answers, tab, unmerged = [] }: Draft): boolean {
  return (
    tab <= questions.length &&
    answers.length === questions.length &&
    unmerged.every((entry) => {
      const question = questions[("q" in entry && entry.q) || 0];
      return question && (entry.part !== "answer" || fitsPicks(question, entry.picks ?? []));
    }) &&
    questions.every((question, q) => {
      const { picks, row } = answers[q] as AnswerDraft;
      return (picks === null || fitsPicks(question, picks)) && (row === null || isRow(question, row));
    })
  );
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
  return (
    Boolean(draft.note || draft.askBack || draft.comments.length || draft.unmerged?.length) ||
    draft.answers.some(isTouched)
  );
}

export function isRow(question: Question, value: unknown): value is number {
  return value === OWN_ROW || value === SKIP_ROW || isIndex(value, question.options.length);
}
