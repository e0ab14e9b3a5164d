// What the model is told about a request.
import { passageText } from "./document/comments.ts";
import { focusOf } from "./focus.ts";
import { distinctLabels, questionName } from "./labels.ts";
import { exceeds, MAX_ANSWER_BYTES } from "./limits.ts";
import { entryOf, isDone, type ReceiptEntry, receiptOf } from "./receipt.ts";
import { lacks } from "./stops/limits.ts";
import { clip } from "./text.ts";
import type { Answer, AnswerDraft, Draft, Form, Outcome, Question, Request, Result, SentComment } from "./types.ts";

const NEXT = {
  cancelled: "The user dismissed this: do not ask it again or take it as approval.",
  clarify: "Answer the user's note, then call ask_user again; their picks are kept.",
  assumed:
    "No user is present: proceed on your guesses, decide the rest, and state them all as assumptions in your reply.",
  earlier: "`earlier` is what the user chose when asked the same before: say so if you go against it.",
  corrected: "The user changed this answer: revisit what you based on the old one.",
  secret: "`secret` is the path of a file that holds the value: use it as in $(cat PATH), and never print it.",
};

const PENDING = {
  later: "The answer will arrive as a message, so work on what does not depend on it",
  interrupted: "The wait was interrupted and the user has not answered yet; the answer will arrive as a message",
  crashed: "This call was cut off before it returned, but the question was kept and its answer comes as a message",
  overtaken: "The user sent a message instead of answering, so attend to that; the question stays open",
  unfetched: "The user has not answered yet, and no message will bring the answer",
  unseen: "The host showed no dialog, so the user has not seen this: put it in your reply",
  filed:
    "No user is present, so this was saved to .pi/pending-questions.json: do what does not depend on it, and name what is open and what you assumed in your reply",
  unfiled:
    "No user is present and the pending file cannot be written: put these questions, and what you assumed, in your reply",
};
export type PendingReason = keyof typeof PENDING;

/** It names a context file that is not shown too, so that the model can mend the path at once. */
export function pendingResult(
  { id, contextError }: Request,
  reason: PendingReason,
  extra: Partial<Result> = {},
): Result {
  const ways = `call ask_user with {} or exactly the same to wait for it, or with {"withdraw":"${id}"} to take it back.`;
  return {
    status: "pending",
    id,
    ...extra,
    ...(contextError && { contextError }),
    next: `${PENDING[reason]}; ${ways}`,
  };
}

function toAnswer(question: Question, { kind, picks, text, images, secret, prefilled, note }: ReceiptEntry): Answer {
  return {
    question: questionName(question),
    ...(kind === "skipped" && { skipped: true }),
    ...(picks.length > 0 && { selected: distinctLabels(question, picks) }),
    ...(text && { text }),
    ...(secret && { secret }),
    ...(images.length > 0 && { images }),
    ...(prefilled && { prefilled }),
    ...(note && { note }),
  };
}

/** What stands for the answer with nobody there. */
export function assumption(question: Question): Answer {
  const { guess, earlier } = question;
  return {
    question: questionName(question),
    ...(guess ? { assumed: guess.text ?? distinctLabels(question, guess.picks) } : { unanswered: true }),
    ...(earlier && { earlier }),
  };
}

/** Whether a cancel passes the entry on: the person had finished with it. A secret is never handed over by a cancel. */
function isFinished(question: Question, answer: AnswerDraft, entry: ReceiptEntry): boolean {
  const isSettled = entry.text
    ? answer.state === "confirmed"
    : answer.state !== "open" || (!question.multiple && entry.picks.length > 0);
  return isDone(entry) && isSettled && !entry.secret && !exceeds(entry.text, MAX_ANSWER_BYTES);
}

/** Each question's answer by position; undefined where the outcome carries none for it. */
export function answersOf(form: Form, local: Draft, { status, replacement }: Outcome): (Answer | undefined)[] {
  if (status === "assumed") return form.questions.map(assumption);
  const draft = replacement ?? local;
  return form.questions.map((question, q) => {
    const answer = draft.answers[q] as AnswerDraft;
    const entry = entryOf(question, answer);
    if (status === "withdrawn" || status === "handed") return undefined;
    if (status === "cancelled")
      return isFinished(question, answer, entry) && !lacks(form, "partial")
        ? toAnswer(question, { ...entry, note: "" })
        : undefined;
    if (status !== "clarify" || isDone(entry)) return toAnswer(question, entry);
    // A guess is no answer while the person is still asking, but what they added to it goes along.
    const added = { ...entry, picks: [], text: "", prefilled: false };
    return entry.note || entry.images.length > 0 ? toAnswer(question, added) : undefined;
  });
}

const LONGEST_QUOTE = 200;

/** The comments as the model reads them. */
export function commentsOf(form: Form, draft: Draft): SentComment[] {
  return receiptOf(form, draft).comments.map((comment) => {
    const { preview, from, to, text, replace } = comment;
    const question = preview && form.questions[preview.q];
    return {
      on: (question ? distinctLabels(question, [preview.option])[0] : form.contextFile) ?? "context",
      ...(question && { question: questionName(question) }),
      lines: from === to ? `${from}` : `${from}-${to}`,
      quote: clip(passageText(form, comment).trim(), LONGEST_QUOTE),
      text: text.trim(),
      ...(replace !== undefined && { replace }),
    };
  });
}

/** Where the person was. An option is named only if they went to it or picked it. */
function aboutOf(form: Form, draft: Draft): Result["about"] {
  const focus = focusOf(form, draft);
  if (!focus) return undefined;
  const { question, answer, entry, row } = focus;
  const isTheirs = row >= 0 && (answer.row !== null || (entry.kind === "given" && entry.picks.includes(row)));
  return { question: questionName(question), ...(isTheirs && { option: distinctLabels(question, [row])[0] }) };
}

/** The result of a settled request, as a waiting call returns it. */
export function resultOf(request: Request, local: Draft, outcome: Outcome): Result {
  const { status, ...rest } = resultByStatus(request, local, outcome);
  return { status, ...(outcome.via === "agent" && { by: "agent" }), ...rest };
}

function resultByStatus(request: Request, local: Draft, outcome: Outcome): Result {
  const { status, contextChanged } = outcome;
  if (status === "withdrawn" || status === "handed") return { status: "withdrawn", id: request.id };
  const draft = outcome.replacement ?? local;
  const answers = answersOf(request, local, outcome).filter((answer) => answer !== undefined);
  const { note, askBack } = receiptOf(request, draft);
  const comments = status === "assumed" ? [] : commentsOf(request, draft);
  const { origin, contextError } = request;
  const ending = (...advice: (string | false)[]): Partial<Result> => {
    const next = [...advice, answers.some(({ secret }) => secret) && NEXT.secret].filter(Boolean).join(" ");
    return {
      ...(comments.length > 0 && { comments }),
      ...(contextError && { contextError }),
      ...(contextChanged && { contextChanged }),
      ...(next && { next }),
    };
  };
  switch (status) {
    case "answered":
    case "skipped": {
      const was = origin.kind === "revision" && { was: [origin.was] };
      return { status, answers, ...(note && { note }), ...was, ...ending(was && NEXT.corrected) };
    }
    case "cancelled":
      return { status, ...(answers.length > 0 && { partial: answers }), ...ending(NEXT.cancelled) };
    case "clarify": {
      const about = aboutOf(request, draft);
      const asked = [askBack, note].filter(Boolean).join("\n\n");
      return {
        status,
        ...(answers.length > 0 && { answers }),
        note: asked,
        ...(about && { about }),
        ...ending(NEXT.clarify),
      };
    }
    case "assumed":
      return { status, answers, ...ending(NEXT.assumed, answers.some(({ earlier }) => earlier) && NEXT.earlier) };
  }
}

/** A result that arrives as a message names its request. */
export function withId({ status, ...rest }: Result, id: string): Result {
  return { status, id, ...rest };
}

/** An answer in words, without its note. */
export function answerText(answer: Answer): string {
  if (answer.unanswered) return "left to the model";
  const { skipped, assumed, selected, text, secret, images } = answer;
  return [skipped && "skipped", assumed, selected, text, secret, images].flat().filter(Boolean).join(", ");
}

/** What follows an answer that the person did not simply choose or type. */
export function answerRemark({ assumed, prefilled, secret }: Answer): string {
  return assumed ? " (assumed)" : prefilled ? " (guess)" : secret ? " (secret)" : "";
}

/** As "plan.md, lines 12-14". */
export function commentPlace({ on, question, lines }: SentComment): string {
  return `${on}${question ? ` (${clip(question, 40)})` : ""}, ${lines.includes("-") ? "lines" : "line"} ${lines}`;
}

/** Whether a tool's result, as the model reads it, holds an Ask back. */
export function isAskBack(text: string): boolean {
  return text.includes('{"status":"clarify"');
}
