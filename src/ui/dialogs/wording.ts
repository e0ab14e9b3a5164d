// A request as the plain text that dialogs can carry.
import { standings } from "../../core/answers.ts";
import { background } from "../../core/background.ts";
import { ticks } from "../../core/draft.ts";
import { distinctLabels } from "../../core/result.ts";
import { brief, oneLine } from "../../core/text.ts";
import type { AnswerDraft, Draft, Form, Question } from "../../core/types.ts";

function paragraphs(...texts: (string | undefined | false)[]): string {
  return texts.filter(Boolean).join("\n\n");
}

export function questionTitle(form: Form, q: number): string {
  const { question, detail, guess } = form.questions[q] as Question;
  const { length } = form.questions;
  const place = length > 1 ? `(${q + 1}/${length}) ` : "";
  return paragraphs(place + question, detail, guess?.text && `Suggested: ${guess.text}`, form.title, background(form));
}

/** The number keeps every row distinct, since a host answers with a row's text. */
export function optionRows(question: Question, answer: AnswerDraft): string[] {
  const ticked = new Set(ticks(question, answer));
  const { guess } = question;
  return question.options.map(({ label, description }, index) => {
    const box = question.multiple ? (ticked.has(index) ? "[x] " : "[ ] ") : "";
    const reason = guess?.reason && guess.picks[0] === index ? `: ${guess.reason}` : "";
    const badge = guess?.picks.includes(index) ? ` (Recommended${reason})` : "";
    const mark = !question.multiple && ticked.has(index) ? " ✓" : "";
    return oneLine(`${box}${index + 1}. ${label}${mark}${badge}${description ? ` — ${description}` : ""}`);
  });
}

export function previewsText(question: Question): string {
  return paragraphs(...question.options.map(({ label, preview }) => preview && `${label}:\n${preview}`));
}

export function reviewTitle(form: Form, draft: Draft): string {
  const lines = standings(form, draft).map(({ kind, picks, text }, q) => {
    const question = form.questions[q] as Question;
    const given = brief([...distinctLabels(question, picks), text].filter(Boolean).join(", "), 300);
    const answer = { given: given || "a picture", guess: `${given} (guess)`, skipped: "skipped", gap: "not answered" }[
      kind
    ];
    const note = brief(draft.answers[q]?.note ?? "", 300);
    return `${question.header}: ${answer}${note && ` (note: ${note})`}`;
  });
  return paragraphs("Send these answers?", lines.join("\n"), draft.note && `Note: ${brief(draft.note, 300)}`);
}
