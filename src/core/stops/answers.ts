// What the answer to a reply or an approval means for its client.
import { commentText } from "../document/comments.ts";
import { isReplyBox } from "../prose/index.ts";
import { receiptOf } from "../receipt.ts";
import { answerText } from "../result.ts";
import type { Draft, Form, Outcome, Result } from "../types.ts";
import { ALLOW } from "./forms.ts";

/** The result of a reply or of /ask, as the person would have typed it. */
export function messageOf({ answers = [], comments = [], note }: Result): string {
  const lead = ({ question }: { question: string }): string =>
    isReplyBox({ questions: answers }) ? "" : `${question}\n→ `;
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
