// What was asked on the branch and how it stands now, corrections included: one decision for each question.

import { commentText } from "../core/document/comments.ts";
import { BLANK_ANSWER, emptyDraft } from "../core/draft.ts";
import { entryOf } from "../core/receipt.ts";
import { answerRemark, answersOf, answerText, commentPlace, resultOf } from "../core/result.ts";
import type { Answer, AnswerDraft, Draft, Form, Origin, Question } from "../core/types.ts";
import { WORDS } from "../core/words.ts";
import type { RequestState } from "./requests.ts";
import { sentDraft } from "./requests.ts";

export interface Decision {
  item: RequestState;
  /** The request that gave the answer: the latest correction, or else `item`. */
  last: RequestState;
  /** The question's position in its request. */
  q: number;
  question: Question;
  /** `confirmed`: an assumption that the person has since accepted. */
  state: "waiting" | "answered" | "skipped" | "assumed" | "confirmed" | "unanswered";
  answer?: Answer;
  draft: AnswerDraft;
  /** What went with the request as a whole. Its last decision that is no secret carries it. */
  remarks: string[];
}

function remarksOf({ request, draft, outcome }: RequestState): string[] {
  const { note, comments = [] } = outcome ? resultOf(request, draft, outcome) : {};
  return [
    ...(note ? [`${WORDS.requestNote}: ${note}`] : []),
    ...comments.map((comment) => `On ${commentPlace(comment)}: ${commentText(comment)}`),
  ];
}

function decide(item: RequestState): Decision[] {
  const { request, outcome } = item;
  const answers = outcome ? answersOf(request, item.draft, outcome) : [];
  const carrier = Math.max(
    0,
    request.questions.findLastIndex(({ secret }) => !secret),
  );
  return request.questions.map((question, q) => {
    const answer = answers[q];
    const draft = sentDraft(item).answers[q] ?? BLANK_ANSWER;
    let state: Decision["state"] = answer?.skipped ? "skipped" : answer ? "answered" : "unanswered";
    if (!outcome) state = "waiting";
    else if (outcome.status === "assumed") state = item.reviewed ? "confirmed" : "assumed";
    const remarks = q === carrier ? remarksOf(item) : [];
    return { item, last: item, q, question, state, answer, draft, remarks };
  });
}

/** Oldest first. A request that was asked back or withdrawn decided nothing. */
export function decisionsOf(items: RequestState[]): Decision[] {
  const decisions = new Map<string, Decision>();
  for (const item of items) {
    const { id, origin } = item.request;
    const status = item.outcome?.status;
    if (origin.kind === "sample" || status === "clarify") continue;
    // A stopped subagent's question is here only for what was typed for it.
    if (status === "withdrawn" && item.outcome?.via !== "subagent") continue;
    if (origin.kind !== "revision") {
      for (const decision of decide(item)) decisions.set(`${id} ${decision.q}`, decision);
      continue;
    }
    const key = `${origin.of} ${origin.question}`;
    const [original, [revised]] = [decisions.get(key), decide(item)];
    if (original && revised && (status === "answered" || status === "skipped")) {
      const remarks = [...original.remarks, ...revised.remarks];
      decisions.set(key, { ...revised, item: original.item, q: original.q, remarks });
    }
  }
  return [...decisions.values()];
}

export function decisionText({ state, answer, item }: Decision): string {
  if (!answer)
    return state === "waiting" ? "waiting" : item.outcome?.status === "handed" ? "answered in chat" : "not answered";
  if (state === "assumed" || state === "confirmed")
    return `${answerText(answer)} (assumed${state === "confirmed" ? ", confirmed" : ""})`;
  return answerText(answer) + answerRemark(answer);
}

/** The lines under a decision. */
export function decisionRemarks({ item: { request, outcome }, answer, draft, remarks }: Decision): string[] {
  const unsent = [draft.text, draft.note].filter(Boolean).map((text) => `Not sent: ${text}`);
  const bySubagent = outcome?.via === "subagent" ? [`Asked by ${request.title}`, ...unsent] : [];
  return [...bySubagent, ...(answer?.note ? [`Note: ${answer.note}`] : []), ...remarks];
}

/** The request that reopens one decision with its answer filled in. */
export function revisionOf(
  { item, q, question, answer, draft }: Decision,
  pinned?: boolean,
): {
  form: Form;
  origin: Origin;
  draft: Draft;
} {
  const { id, context, contextFile, html, title } = item.request;
  const form: Form = { title, questions: [{ ...question, earlier: undefined }], context, contextFile, html };
  const { picks, text } = entryOf(question, draft);
  // What was sent becomes the person's own choice, and the focus starts on it.
  const chosen = { picks: picks.length > 0 ? picks : text ? [] : draft.picks, text, aside: false, search: "" };
  const filled: AnswerDraft = { ...draft, ...chosen, row: null, pinned };
  const { earlier: _, ...was }: Answer = answer ?? { question: question.header, unanswered: true };
  return {
    form,
    origin: { kind: "revision", of: id, question: q, was },
    draft: { ...emptyDraft(form), answers: [answer ? filled : draft] },
  };
}
