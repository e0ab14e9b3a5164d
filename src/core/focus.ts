// Where the person is in a draft. Focus is never an answer.
import { entryOf, type ReceiptEntry } from "./receipt.ts";
import { OWN_ROW, SKIP_ROW } from "./rows.ts";
import { isSearchable } from "./search.ts";
import type { AnswerDraft, Draft, FieldName, Form, Question } from "./types.ts";

export interface Focus {
  q: number;
  question: Question;
  answer: AnswerDraft;
  entry: ReceiptEntry;
  row: number;
}

/** Until the person moves it, the focus is on what would be sent, so that Enter changes nothing. */
function focusedRow(question: Question, answer: AnswerDraft, { kind, text, picks }: ReceiptEntry): number {
  if (answer.row !== null) return answer.row;
  if (kind === "skipped" && !question.required) return SKIP_ROW;
  return (text && question.freeform) || question.options.length === 0 ? OWN_ROW : (picks[0] ?? 0);
}

/** A question as it stands, by default the focused one. The review has none, and a lone question has no review. */
export function focusOf(form: Form, draft: Draft, q = form.questions.length === 1 ? 0 : draft.tab): Focus | undefined {
  const [question, answer] = [form.questions[q], draft.answers[q]];
  if (!question || !answer) return undefined;
  const entry = entryOf(question, answer);
  return { q, question, answer, entry, row: focusedRow(question, answer, entry) };
}

/** Where typing goes now. Read this rather than `draft.field`, which may name a field that the question lacks. */
export function activeField(form: Form, draft: Draft): FieldName {
  const { field } = draft;
  if (field === "askBack" || field === "requestNote") return field;
  if (field === "comment" && draft.comments[draft.comment]) return field;
  const focus = focusOf(form, draft);
  if (!focus) return "rows";
  const { question, answer, row } = focus;
  if (field === "note") return field;
  if (isSearchable(question) && (answer.search !== "" || field === "search")) return "search";
  return row === OWN_ROW && question.freeform && (field === "text" || question.options.length === 0) ? "text" : "rows";
}

/** The text that a field holds. */
export function fieldText(form: Form, draft: Draft, field: FieldName): string {
  if (field === "rows") return "";
  if (field === "askBack") return draft.askBack;
  if (field === "requestNote") return draft.note;
  if (field === "comment") return draft.comments[draft.comment]?.text ?? "";
  return focusOf(form, draft)?.answer[field] ?? "";
}
