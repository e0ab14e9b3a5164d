// What the answer to a reply or an approval means for its client.
import { commentText } from "../document/comments.ts";
import { receiptOf } from "../receipt.ts";
import { answerText } from "../result.ts";
import type { Answer, Draft, Form, Outcome, Result } from "../types.ts";
import { ALLOW } from "./forms.ts";

/** The result of a reply or of /ask, as the person would have typed it. */
export function messageOf({ answers = [], comments = [], note }: Result): string {
  // Their own words, to the only question, need no introduction.
  const lead = ({ question, selected, skipped }: Answer): string =>
    answers.length === 1 && !selected && !skipped ? "" : `${question}\n→ `;
  const lines = answers.map(
    (answer) => `${lead(answer)}${answerText(answer)}${answer.note ? `\nNote: ${answer.note}` : ""}`,
  );
  const remarks = comments.map((each) => `On ${each.on}, lines ${each.lines}: “${each.quote}”\n→ ${commentText(each)}`);
  return [...lines, ...remarks, note].filter(Boolean).join("\n\n");
}

/** Undefined unless the person decided here. A dismissal leaves the decision to the client's own dialog. */
export function verdictOf(item: {
  request: Form;
  draft: Draft;
  outcome?: Outcome;
}): { isAllowed: boolean; reason: string } | undefined {
  const { request, draft, outcome } = item;
  if (outcome?.status !== "answered" || outcome.via === "client") return undefined;
  const { entries, note } = receiptOf(request, outcome.replacement ?? draft);
  return { isAllowed: entries[0]?.picks[0] === ALLOW, reason: [entries[0]?.note, note].filter(Boolean).join("\n\n") };
}
