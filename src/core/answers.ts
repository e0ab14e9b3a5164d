// Whether a draft may be sent. Every submission goes through `judge`.
import { commentText } from "./document/comments.ts";
import { exceeds, MAX_ANSWER_BYTES } from "./limits.ts";
import { isDone, isOwnWords, type Receipt, type ReceiptEntry, receiptOf } from "./receipt.ts";
import { searchOptions } from "./search.ts";
import { uncarried, whereText } from "./stops/limits.ts";
import { brief } from "./text.ts";
import type { AnswerDraft, Draft, Form, Intent, Outcome, Question } from "./types.ts";
import { WORDS } from "./words.ts";

/** Where to go: the first question from `start` on, wrapping, that the person has not dealt with, or else the review. */
export function nextUnanswered(form: Form, draft: Draft, start = 0): number {
  const open = receiptOf(form, draft).entries.flatMap((entry, index) => (isDone(entry) ? [] : [index]));
  return open.find((index) => index >= start) ?? open[0] ?? form.questions.length;
}

interface Problem {
  message: string;
  /** The question to go to. */
  q?: number;
  /** The field to go to. */
  field?: "askBack";
}

type Judgement = { ok: true; status: Outcome["status"] } | ({ ok: false } & Problem);

function oversized(form: Form, { entries, note, askBack, comments }: Receipt): Problem | undefined {
  const tooLong = (text: string): boolean => exceeds(text, MAX_ANSWER_BYTES);
  const q = entries.findIndex((entry) => tooLong(entry.text) || tooLong(entry.note));
  const advice = "is over the limit of 1 MB. Shorten it, or save it to a file and give the path.";
  if (q >= 0) return { q, message: `The text for “${form.questions[q]?.header}” ${advice}` };
  if (tooLong(comments.map(commentText).join(""))) return { message: `The text of the comments ${advice}` };
  return tooLong(note) || tooLong(askBack) ? { message: `The note ${advice}` } : undefined;
}

/** Why a question cannot be sent as it stands. */
function unfinished(question: Question, answer: AnswerDraft, { kind, picks }: ReceiptEntry): string | undefined {
  if (answer.search.trim() && !isOwnWords(question, answer)) {
    // The list shows only matches, so anything else that was sent would be out of sight.
    const listed = new Set(searchOptions(question, answer.search));
    if (kind !== "given" || !picks.some((pick) => listed.has(pick)))
      return `“${brief(answer.search, 40)}” is only a search. Pick a match, or clear the search.`;
  }
  if (question.required && (kind === "gap" || kind === "skipped")) return `“${question.header}” needs an answer.`;
  return kind === "gap" ? `Answer “${question.header}”, or skip it.` : undefined;
}

/** The status that a submission ends its request with. */
export function statusOf(form: Form, draft: Draft, intent: Intent): Outcome["status"] {
  if (intent !== "send") return intent === "cancel" ? "cancelled" : "clarify";
  return receiptOf(form, draft).entries.every(({ kind }) => kind === "skipped") ? "skipped" : "answered";
}

/** `via` is the surface that sends, where that is known. */
export function judge(form: Form, draft: Draft, intent: Intent, via?: string): Judgement {
  if (form.kind === "approval" && via === "agent")
    return { ok: false, message: "Only the person can allow or deny this, never an agent." };
  if (intent === "cancel") return { ok: true, status: "cancelled" };
  const receipt = receiptOf(form, draft);
  const where = whereText(form);
  const problem = where ? { message: where } : (oversized(form, receipt) ?? uncarried(form, receipt, intent, via));
  if (problem) return { ok: false, ...problem };
  if (intent === "clarify") {
    return receipt.askBack
      ? { ok: true, status: "clarify" }
      : { ok: false, field: "askBack", message: "Type what you want to ask." };
  }
  if (receipt.askBack && !draft.askBackAside) {
    const message = `Your ${WORDS.askBack} has not been sent. Send it, or close it to answer without it.`;
    return { ok: false, field: "askBack", message };
  }
  for (const [q, entry] of receipt.entries.entries()) {
    const message = unfinished(form.questions[q] as Question, draft.answers[q] as AnswerDraft, entry);
    if (message) return { ok: false, q, message };
  }
  return { ok: true, status: statusOf(form, draft, intent) };
}
