// What a draft amounts to, and whether it may be sent. Every surface submits through `judge`.
import { ticks } from "./draft.ts";
import { exceeds, MAX_ANSWER_BYTES } from "./limits.ts";
import { isSearch } from "./search.ts";
import type { AnswerDraft, Draft, Form, Intent, Outcome, Question } from "./types.ts";

export interface Standing {
  /** `guess`: nothing was entered, and the model's guess fills in. `gap`: there is not even that. */
  kind: "given" | "guess" | "skipped" | "gap";
  picks: number[];
  text: string;
  images: string[];
}

/** Text of several lines may be code, so it keeps the indentation of its first line. */
function trimmed(text: string): string {
  const bare = text.trim();
  if (!bare.includes("\n")) return bare;
  return text.slice(text.lastIndexOf("\n", text.length - text.trimStart().length) + 1).trimEnd();
}

export function standing(question: Question, answer: AnswerDraft): Standing {
  if (answer.state === "skipped") return { kind: "skipped", picks: [], text: "", images: [] };
  const picks = ticks(question, answer);
  const displaced = !question.freeform || (!question.multiple && picks.length > 0) || isSearch(question, answer);
  const text = displaced ? "" : trimmed(answer.text);
  const { images } = answer;
  if (answer.picks?.length || text || images.length > 0) return { kind: "given", picks, text, images };
  const { guess } = question;
  if (guess && answer.picks === null) return { kind: "guess", picks: guess.picks, text: guess.text ?? "", images };
  return { kind: "gap", picks: [], text: "", images };
}

export function standings(form: Form, draft: Draft): Standing[] {
  return form.questions.map((question, index) => standing(question, draft.answers[index] as AnswerDraft));
}

/** Whether the person has dealt with the question. */
export function isDone({ kind }: Standing): boolean {
  return kind === "given" || kind === "skipped";
}

/** Where to go: the first question from `start` on, wrapping, that the person has not dealt with, or else the review. */
export function nextStop(form: Form, draft: Draft, start = 0): number {
  const open = standings(form, draft).flatMap((each, index) => (isDone(each) ? [] : [index]));
  return open.find((index) => index >= start) ?? open[0] ?? form.questions.length;
}

/** For an Enter that follows the removal of the last tick. */
export const NOTHING_TICKED = "Nothing is ticked. Tick an option, type, or skip.";

export interface Problem {
  message: string;
  /** The question to go to. */
  q?: number;
}

export type Verdict = { ok: true; status: Outcome["status"] } | ({ ok: false } & Problem);

function oversized(form: Form, draft: Draft): Problem | undefined {
  const tooLong = (text: string): boolean => exceeds(text, MAX_ANSWER_BYTES);
  const q = standings(form, draft).findIndex(
    ({ text }, index) => tooLong(text) || tooLong(draft.answers[index]?.note ?? ""),
  );
  const advice = "is over the limit of 1 MB. Shorten it, or save it to a file and give the path.";
  if (q >= 0) return { q, message: `The text for “${form.questions[q]?.header}” ${advice}` };
  return tooLong(draft.note) || tooLong(draft.askBack) ? { message: `The note ${advice}` } : undefined;
}

export function judge(form: Form, draft: Draft, intent: Intent): Verdict {
  if (intent === "cancel") return { ok: true, status: "cancelled" };
  const problem = oversized(form, draft);
  if (problem) return { ok: false, ...problem };
  if (intent === "clarify") {
    return draft.askBack.trim()
      ? { ok: true, status: "clarify" }
      : { ok: false, message: "Type what you want to ask." };
  }
  const all = standings(form, draft);
  for (const [q, { header, required }] of form.questions.entries()) {
    const kind = all[q]?.kind;
    if (required && (kind === "gap" || kind === "skipped"))
      return { ok: false, q, message: `“${header}” needs an answer.` };
    if (kind === "gap") return { ok: false, q, message: `Answer “${header}”, or skip it.` };
  }
  return { ok: true, status: all.every(({ kind }) => kind === "skipped") ? "skipped" : "answered" };
}
