// What a request has of an earlier one, as every surface shows it: entries that were filled in, or that are offered.
import { hasEntries, isTouched } from "./draft.ts";
import { entryText, isDone, type ReceiptEntry, receiptOf } from "./receipt.ts";
import { brief, plural } from "./text.ts";
import type { AnswerDraft, Draft, Form } from "./types.ts";
import { WORDS } from "./words.ts";

/** The entries on offer. The offer is gone once taking it would replace anything that has been entered here. */
export function offerOf({ before }: Form, draft: Draft): Draft | undefined {
  const offered = before?.offered;
  if (offered?.answers.length !== draft.answers.length) return undefined;
  const clashes =
    offered.answers.some((answer, q) => isTouched(answer) && isTouched(draft.answers[q] as AnswerDraft)) ||
    (offered.note && draft.note) ||
    (offered.askBack && draft.askBack) ||
    (offered.comments.length > 0 && draft.comments.length > 0);
  return clashes ? undefined : offered;
}

export function withOffer(form: Form, draft: Draft): Draft {
  const offered = offerOf(form, draft);
  if (!offered) return draft;
  return {
    ...draft,
    // Without a row of its own, the focus goes to the answer, so that Enter sends that.
    answers: offered.answers.map((answer, q) =>
      isTouched(answer) ? { ...answer, row: null, search: "" } : (draft.answers[q] as AnswerDraft),
    ),
    note: draft.note || offered.note,
    askBack: draft.askBack || offered.askBack,
    comments: [...draft.comments, ...offered.comments],
  };
}

function offerText(form: Form, offered: Draft): string {
  const { entries, note, askBack, comments } = receiptOf(form, offered);
  const noted = (label: string, text: string): string => text && `${label}: ${brief(text, 80)}`;
  const answers = form.questions.flatMap((question, q) => {
    const entry = entries[q] as ReceiptEntry;
    const said = isDone(entry) ? entryText(question, entry, 80) : entry.unsent && `“${brief(entry.unsent, 80)}”`;
    const pictures = !isDone(entry) && entry.images.length > 0 && plural(entry.images.length, "picture");
    return [said, pictures, noted(WORDS.note, entry.note)];
  });
  const whole = [
    noted(WORDS.note, note),
    noted(WORDS.askBack, askBack),
    comments.length > 0 && plural(comments.length, "comment"),
  ];
  return [...answers, ...whole].filter(Boolean).join("; ");
}

/** One line that marks what is from before, or undefined if nothing is. */
export function beforeText(form: Form, draft: Draft): string | undefined {
  const offered = offerOf(form, draft);
  if (!offered) return form.before && !form.before.offered && hasEntries(draft) ? "Filled in from before." : undefined;
  const lead =
    form.before?.why === "undelivered"
      ? "Another session asked this, and never got your answer"
      : "Entered for an earlier question";
  return `${lead}: ${offerText(form, offered)}`;
}
