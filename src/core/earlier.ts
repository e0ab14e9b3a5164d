// A question and the project's decisions, as every surface shows them: what was chosen before, and the pin.
import { plainText } from "./inline.ts";
import { distinctLabels } from "./labels.ts";
import type { ReceiptEntry } from "./receipt.ts";
import { brief } from "./text.ts";
import type { AnswerDraft, Draft, Earlier, Form, Question } from "./types.ts";
import { WORDS } from "./words.ts";

/** As "2026-06-30", in the reader's time zone. */
export function dayOf(at: string): string {
  const time = new Date(at);
  return [time.getFullYear(), time.getMonth() + 1, time.getDate()].map((part) => `${part}`.padStart(2, "0")).join("-");
}

export function earlierChoice({ selected = [], text }: Earlier): string {
  return [brief(plainText(selected.join(", ")), 120), text && `“${brief(text, 120)}”`].filter(Boolean).join(" + ");
}

/** What the person chose when they were last asked the same, or undefined if they never were. */
export function earlierText({ earlier }: Question): string | undefined {
  if (!earlier) return undefined;
  const note = earlier.note ? ` ${WORDS.note}: ${brief(earlier.note, 120)}` : "";
  return `On ${dayOf(earlier.at)} you chose ${earlierChoice(earlier)}.${note}`;
}

export function repeatsEarlier(question: Question, { picks, text }: ReceiptEntry): boolean {
  const { selected = [], text: said = "" } = question.earlier ?? {};
  const labels = distinctLabels(question, picks);
  return text === said && labels.length === selected.length && labels.every((label) => selected.includes(label));
}

export function canPin({ isRecorded }: Form, { secret }: Question): boolean {
  return Boolean(isRecorded) && !secret;
}

/** An earlier answer's pin goes to the new one, so that a new session never gets a choice that was reversed. */
export function isPinned({ earlier }: Question, { pinned }: AnswerDraft): boolean {
  return pinned ?? earlier?.pinned ?? false;
}

/** The lines about question `q`, or else about every question. */
export function decisionLines(form: Form, draft: Draft, q?: number): string[] {
  return form.questions.flatMap((question, index) => {
    if (q !== undefined && q !== index) return [];
    const pin = canPin(form, question) && isPinned(question, draft.answers[index] as AnswerDraft) && WORDS.pinned;
    const lead = q === undefined && form.questions.length > 1 ? `${plainText(question.header)}: ` : "";
    return [earlierText(question), pin].flatMap((line) => (line ? lead + line : []));
  });
}
