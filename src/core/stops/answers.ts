// What the answer to a reply or an approval means for its client.
import { commentText } from "../document/comments.ts";
import { emptyDraft, withAnswer } from "../draft.ts";
import { receiptOf } from "../receipt.ts";
import { answerText } from "../result.ts";
import type { Answer, Draft, Form, Outcome, Result } from "../types.ts";
import { ALLOW, DENY } from "./forms.ts";

/** The result of a reply or of /ask, as the person would have typed it. `isLate`: the model has said more since. */
export function messageOf({ answers = [], comments = [], note }: Result, isLate = false): string {
  // Their own words, to the only question, need no introduction.
  const lead = ({ question, selected, skipped }: Answer): string =>
    answers.length === 1 && !selected && !skipped && !isLate ? "" : `${question}\n→ `;
  const lines = answers.map(
    (answer) => `${lead(answer)}${answerText(answer)}${answer.note ? `\nNote: ${answer.note}` : ""}`,
  );
  const remarks = comments.map((each) => `On ${each.on}, lines ${each.lines}: “${each.quote}”\n→ ${commentText(each)}`);
  return [...lines, ...remarks, note].filter(Boolean).join("\n\n");
}

export interface Verdict {
  isAllowed: boolean;
  reason: string;
}

/** Undefined unless the person decided here. A dismissal leaves the decision to the client's own dialog. */
export function verdictOf(item: { request: Form; draft: Draft; outcome?: Outcome }): Verdict | undefined {
  const { request, draft, outcome } = item;
  if (outcome?.status !== "answered" || outcome.via === "client") return undefined;
  const { entries, note } = receiptOf(request, outcome.replacement ?? draft);
  return { isAllowed: entries[0]?.picks[0] === ALLOW, reason: [entries[0]?.note, note].filter(Boolean).join("\n\n") };
}

/** An approval's draft for what the person decided in the client's own dialog. */
export function verdictDraft(form: Form, isAllowed: boolean): Draft {
  return withAnswer(emptyDraft(form), 0, { picks: [isAllowed ? ALLOW : DENY], state: "confirmed" });
}
