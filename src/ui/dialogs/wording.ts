// A request as the plain text that dialogs can carry.

import { background } from "../../core/background.ts";
import { earlierText } from "../../core/earlier.ts";
import type { Focus } from "../../core/focus.ts";
import { entryText, isDone, markedOptions, progressText, type Receipt } from "../../core/receipt.ts";
import { brief, oneLine, plural } from "../../core/text.ts";
import type { Form, Question } from "../../core/types.ts";
import { WORDS } from "../../core/words.ts";
import { SECRET_ELSEWHERE } from "../../core/written.ts";

/** The way to a request without the host's dialogs. An address ends the sentence, so that no full stop joins the link. */
export function wayElsewhere(address: string | undefined): string {
  return address ? `open ${address}` : "run ask-anywhere in a terminal.";
}

export function paragraphs(...texts: (string | undefined | false)[]): string {
  return texts.filter(Boolean).join("\n\n");
}

export function questionTitle(form: Form, { q, question, entry }: Focus): string {
  const { detail, guess, multiple, secret } = question;
  const { length } = form.questions;
  return paragraphs(
    (length > 1 ? `(${q + 1}/${length}) ` : "") + question.question,
    detail,
    guess?.text && `Suggested: ${guess.text}${guess.reason ? ` (${guess.reason})` : ""}`,
    earlierText(question),
    form.title,
    background(form),
    secret && !entry.secret && `This asks for a secret: ${SECRET_ELSEWHERE}.`,
    (isDone(entry) || (multiple && entry.picks.length > 0)) && `${WORDS.sends}: ${entryText(question, entry)}`,
  );
}

/** The number keeps every row distinct, since a host answers with a row's text. */
export function optionRows({ question, entry }: Focus): string[] {
  const ticked = new Set(markedOptions(question, entry));
  const { guess } = question;
  return question.options.map(({ label, description }, index) => {
    const box = question.multiple ? (ticked.has(index) ? "[x] " : "[ ] ") : "";
    const reason = guess?.reason && guess.picks[0] === index ? `: ${guess.reason}` : "";
    const badge = guess?.picks.includes(index) ? ` (${WORDS.recommended}${reason})` : "";
    const mark = !question.multiple && ticked.has(index) ? " ✓" : "";
    return oneLine(`${box}${index + 1}. ${label}${mark}${badge}${description ? ` — ${description}` : ""}`);
  });
}

export function previewsText(question: Question): string {
  return paragraphs(...question.options.map(({ label, preview }) => preview && `${label}:\n${preview}`));
}

export function reviewTitle(form: Form, receipt: Receipt): string {
  const { entries, note, comments } = receipt;
  const lines = entries.map((entry, q) => {
    const question = form.questions[q] as Question;
    const noted = entry.note && ` (${WORDS.note}: ${brief(entry.note, 300)})`;
    const unsent = entry.unsent && ` (${WORDS.notSent}: ${brief(entry.unsent, 80)})`;
    return `${question.header}: ${entryText(question, entry)}${noted}${unsent}`;
  });
  return paragraphs(
    `${WORDS.review} (${progressText(receipt)})`,
    lines.join("\n"),
    note && `${WORDS.requestNote}: ${brief(note, 300)}`,
    comments.length > 0 && plural(comments.length, "comment"),
  );
}
