// What the person typed and the model did not get, so that a surface can give it back.

import { commentText } from "./document/comments.ts";
import { isOwnWords, withSearch } from "./receipt.ts";
import { answersOf } from "./result.ts";
import type { AnswerDraft, Draft, Form, Outcome } from "./types.ts";
import { unmergedTexts } from "./unmerged.ts";
import { WORDS } from "./words.ts";

/** Each such text, with the place where it was typed. */
export function unsentTexts(form: Form, local: Draft, outcome?: Outcome): { label: string; text: string }[] {
  const sent = outcome ? answersOf(form, local, outcome) : [];
  const whole = outcome && ["answered", "skipped", "clarify"].includes(outcome.status);
  const final = outcome?.replacement ?? local;
  const unsent = form.questions.flatMap((question, index) => {
    const { header } = question;
    const answer = local.answers[index] as AnswerDraft;
    const { note } = answer;
    const text = isOwnWords(question, answer) ? withSearch(answer) : answer.text;
    return [
      { label: header, text, sent: sent[index]?.text },
      { label: `${header}, note`, text: note, sent: sent[index]?.note },
    ];
  });
  unsent.push({ label: WORDS.note, text: local.note, sent: whole ? final.note : "" });
  unsent.push({ label: WORDS.askBack, text: local.askBack, sent: outcome?.status === "clarify" ? final.askBack : "" });
  const sentComments = new Set(whole || outcome?.status === "cancelled" ? final.comments.map(commentText) : []);
  for (const comment of local.comments) {
    const text = commentText(comment);
    unsent.push({ label: `Line ${comment.from}`, text, sent: sentComments.has(text) ? text : "" });
  }
  for (const { label, text } of unmergedTexts(form, local)) unsent.push({ label, text, sent: "" });
  return unsent.flatMap(({ label, text, sent = "" }) =>
    text.trim() && text.trim() !== sent.trim() ? [{ label, text }] : [],
  );
}

/** Whether an answer went without some text that was marked "not sent". A window then stays, so that it can be copied. */
export function leavesText(form: Form, draft: Draft, status: string | undefined): boolean {
  return (status === "answered" || status === "skipped") && unsentTexts(form, draft, { status, via: "" }).length > 0;
}
