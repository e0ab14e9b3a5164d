// What the model is told about a request.
import { type Standing, standings } from "./answers.ts";
import { exceeds, MAX_ANSWER_BYTES } from "./limits.ts";
import { clip, oneLine } from "./text.ts";
import type { Answer, Draft, Form, Outcome, Question, Request, Result } from "./types.ts";

const NEXT = {
  cancelled: "The user dismissed this: do not ask it again or take it as approval.",
  clarify: "Answer the user's note, then call ask_user again; their picks are kept.",
  assumed:
    "No user is present: proceed on your guesses, decide the rest, and state them all as assumptions in your reply.",
  corrected: "The user changed this answer: revisit what you based on the old one.",
};

const PENDING = {
  later: "The answer will arrive as a message, so work on what does not depend on it",
  interrupted: "The wait was interrupted and the user has not answered yet; the answer will arrive as a message",
  crashed: "This call was cut off before it returned, but the question was kept and its answer comes as a message",
  overtaken: "The user sent a message instead of answering, so attend to that; the question stays open",
  unseen: "The host showed no dialog, so the user has not seen this: put it in your reply",
  filed:
    "No user is present, so this was saved to .pi/pending-questions.json: do what does not depend on it, and name what is open and what you assumed in your reply",
  unfiled:
    "No user is present and the pending file cannot be written: put these questions, and what you assumed, in your reply",
};
export type PendingReason = keyof typeof PENDING;

export function pendingResult(id: string, reason: PendingReason, extra: Partial<Result> = {}): Result {
  const ways = `asking the same again joins this request, and {"withdraw":"${id}"} takes it back.`;
  return { status: "pending", id, ...extra, next: `${PENDING[reason]}; ${ways}` };
}

/** A label, with what tells it apart where another option has the same. */
export function distinctLabels(question: Question, picks: Iterable<number> = question.options.keys()): string[] {
  const twins = Map.groupBy(question.options, (option) => option.label);
  return [...picks].map((pick) => {
    const option = question.options[pick];
    const same = twins.get(option?.label ?? "") ?? [];
    if (!option || same.length < 2) return option?.label ?? "";
    const describe = (description = ""): string => clip(oneLine(description), 200);
    const own = describe(option.description);
    const unique = same.every((other) => other === option || describe(other.description) !== own);
    if (!unique) return `${option.label} (option ${pick + 1})`;
    return own ? `${option.label} (${own})` : option.label;
  });
}

function name(question: Question): string {
  return clip(oneLine(question.question), 120);
}

function toAnswer(question: Question, { kind, picks, text, images }: Standing, untouched: boolean): Answer {
  if (kind === "skipped") return { question: name(question), skipped: true };
  return {
    question: name(question),
    ...(picks.length > 0 && { selected: distinctLabels(question, picks) }),
    ...(text && { text }),
    ...(images.length > 0 && { images }),
    ...((kind === "guess" || (untouched && picks.length > 0)) && { prefilled: true }),
  };
}

function assumption(question: Question): Answer {
  const { guess } = question;
  if (!guess) return { question: name(question), unanswered: true };
  return { question: name(question), assumed: guess.text ?? distinctLabels(question, guess.picks) };
}

/** Each question's answer by position; undefined where the outcome carries none for it. */
export function answersOf(form: Form, local: Draft, outcome: Outcome): (Answer | undefined)[] {
  const draft = outcome.replacement ?? local;
  const { status } = outcome;
  if (status === "assumed") return form.questions.map(assumption);
  return standings(form, draft).map((each, index) => {
    const question = form.questions[index];
    const answer = draft.answers[index];
    if (!question || !answer || status === "withdrawn" || status === "handed") return undefined;
    const note = answer.note.trim() ? { note: answer.note.trim() } : undefined;
    const finished = answer.state !== "open" && each.kind !== "guess" && each.kind !== "gap";
    if (status === "cancelled" && (!finished || exceeds(each.text + answer.note, MAX_ANSWER_BYTES))) return undefined;
    if (status === "clarify" && !finished && each.kind !== "given")
      return note && { question: name(question), ...note };
    return { ...toAnswer(question, each, answer.picks === null), ...note };
  });
}

/** The result of a settled request, as a waiting call returns it. */
export function resultOf(request: Request, local: Draft, outcome: Outcome): Result {
  const draft = outcome.replacement ?? local;
  const answers = answersOf(request, local, outcome).filter((answer) => answer !== undefined);
  const note = draft.note.trim();
  const { status } = outcome;
  switch (status) {
    case "answered":
    case "skipped": {
      const correction = request.origin.kind === "revision" && { was: [request.origin.was], next: NEXT.corrected };
      return { status, answers, ...(note && { note }), ...correction };
    }
    case "cancelled":
      return { status, ...(answers.length > 0 && { partial: answers }), next: NEXT.cancelled };
    case "clarify": {
      const asked = [draft.askBack.trim(), note].filter(Boolean).join("\n\n");
      return { status, ...(answers.length > 0 && { answers }), note: asked, next: NEXT.clarify };
    }
    case "assumed":
      return { status, answers, next: NEXT.assumed };
    case "withdrawn":
    case "handed":
      return { status: "withdrawn", id: request.id };
  }
}

/** A result that arrives as a message names its request. */
export function withId({ status, ...rest }: Result, id: string): Result {
  return { status, id, ...rest };
}

/** An answer in words, without its note. */
export function answerText(answer: Answer): string {
  if (answer.skipped) return "skipped";
  if (answer.unanswered) return "left to the model";
  return [answer.assumed ?? [], answer.selected ?? [], answer.text ?? [], answer.images ?? []].flat().join(", ");
}

/** What the person typed that the model was not sent. */
export function unsentTexts(form: Form, local: Draft, outcome?: Outcome): { label: string; text: string }[] {
  const sent = outcome ? answersOf(form, local, outcome) : [];
  const whole = outcome && ["answered", "skipped", "clarify"].includes(outcome.status);
  const final = outcome?.replacement ?? local;
  const unsent = form.questions.flatMap(({ header }, index) => {
    const { text = "", note = "" } = local.answers[index] ?? {};
    return [
      { label: header, text, sent: sent[index]?.text },
      { label: `${header}, note`, text: note, sent: sent[index]?.note },
    ];
  });
  unsent.push({ label: "Note", text: local.note, sent: whole ? final.note : "" });
  unsent.push({ label: "Ask back", text: local.askBack, sent: outcome?.status === "clarify" ? final.askBack : "" });
  return unsent.flatMap(({ label, text, sent = "" }) =>
    text.trim() && text.trim() !== sent.trim() ? [{ label, text }] : [],
  );
}
