// A request and its outcome in the words of the pi-ask v1 events. docs/integrate.md describes them.

import { background } from "../../../core/background.ts";
import { earlierText } from "../../../core/earlier.ts";
import type { JsonObject } from "../../../core/json.ts";
import { distinctLabels } from "../../../core/labels.ts";
import { answersOf, resultOf } from "../../../core/result.ts";
import { clip } from "../../../core/text.ts";
import type { Question, Request } from "../../../core/types.ts";
import { SECRET_ELSEWHERE } from "../../../core/written.ts";
import type { RequestState } from "../../../store/requests.ts";
import { sentDraft } from "../../../store/requests.ts";

/** Ovis drops a whole card that has a longer text. */
const LONGEST = 12_000;

export const questionId = (index: number): string => `q${index + 1}`;
const optionValue = (index: number): string => `o${index + 1}`;
export const optionPosition = (value: string): number => (/^o[1-9]\d*$/.test(value) ? Number(value.slice(1)) - 1 : -1);

function joined(...texts: (string | undefined | false)[]): string | undefined {
  return clip(texts.filter(Boolean).join("\n\n"), LONGEST) || undefined;
}

function summary(question: Question, index: number): JsonObject {
  const type = question.multiple ? "multi" : question.options.some((option) => option.preview) ? "preview" : "single";
  return { id: questionId(index), label: question.header, prompt: joined(question.question), type };
}

export function startedQuestions(request: Request): JsonObject[] {
  return request.questions.map((question, index) => {
    const { guess } = question;
    return {
      ...summary(question, index),
      // A card has no place for shared context, so the first question carries it.
      prompt: joined(
        question.question,
        question.detail,
        question.secret && `Do not type it: ${SECRET_ELSEWHERE}.`,
        guess?.text && `Suggested: ${guess.text}`,
        earlierText(question),
        index === 0 && background(request),
      ),
      required: question.required,
      options: question.options.map((option, position) => ({
        value: optionValue(position),
        label: clip(option.label, LONGEST),
        description: joined(option.description, guess?.picks[0] === position && guess.reason),
        preview: joined(option.preview),
        recommended: guess?.picks.includes(position) || undefined,
      })),
    };
  });
}

/** For a request that is still open, the result says only that this opening of it is over. */
export function completedResult(item: RequestState): JsonObject {
  const { request, outcome } = item;
  const draft = sentDraft(item);
  const sent = outcome ? answersOf(request, draft, outcome) : [];
  const answers: Record<string, JsonObject> = {};
  request.questions.forEach((question, index) => {
    const { selected, text, secret, note } = sent[index] ?? {};
    const chosen = new Set(selected);
    const picks = distinctLabels(question).flatMap((label, pick) => (chosen.has(label) ? [pick] : []));
    if (picks.length === 0 && !text && !secret && !note) return;
    const labels = picks.map((pick) => question.options[pick]?.label);
    const own = text ? [text] : [];
    const indices = picks.map((pick) => pick + 1);
    answers[questionId(index)] = {
      values: [...picks.map(optionValue), ...own],
      labels: [...labels, ...own],
      indices,
      customText: text,
      secret: secret && true,
      note,
    };
  });
  const questions = request.questions.map(summary);
  const status = outcome?.status;
  const { comments, about } = outcome ? resultOf(request, draft, outcome) : {};
  const result = {
    title: request.title,
    cancelled: status !== "answered" && status !== "skipped",
    mode: "submit",
    questions,
    answers,
    comments,
  };
  if (status !== "clarify") return result;
  const at = Math.min(draft.tab, questions.length - 1);
  const id = questionId(at);
  const question = request.questions[at] as Question;
  const option = about?.option === undefined ? -1 : distinctLabels(question).indexOf(about.option);
  const target =
    option < 0
      ? { target: { kind: "question" } }
      : {
          target: { kind: "option", optionValue: optionValue(option) },
          option: { value: optionValue(option), label: question.options[option]?.label },
          selected: sent[at]?.selected?.includes(about?.option ?? "") ?? false,
        };
  const stateOf = (each: string): string =>
    each === id ? "needs_clarification" : answers[each] ? "answered" : "unanswered";
  return {
    ...result,
    cancelled: false,
    mode: "elaborate",
    continuation: {
      strategy: "refine_only",
      affectedQuestionIds: [id],
      preservedAnswers: Object.fromEntries(Object.entries(answers).filter(([each]) => each !== id)),
      questionStates: Object.fromEntries(
        questions.map((_, index) => [questionId(index), { status: stateOf(questionId(index)) }]),
      ),
    },
    elaboration: {
      instruction: "Answer the note, then ask again.",
      nextAction: "clarify_then_reask",
      items: [
        {
          ...target,
          question: questions[at],
          note: draft.askBack,
          answered: id in answers,
          answer: answers[id],
        },
      ],
    },
  };
}
