// How one asking relates to another of the same questions.
import { BLANK_ANSWER, emptyDraft } from "../core/draft.ts";
import { distinctLabels } from "../core/result.ts";
import type { Draft, Form, Question } from "../core/types.ts";
import type { Item } from "./requests.ts";

/** Equal for two forms that ask the same, whatever their descriptions, guesses and context. */
export function fingerprint(form: Form): string {
  return JSON.stringify(
    form.questions.map((each) => [each.question.toLowerCase(), each.multiple, distinctLabels(each)]),
  );
}

function counterpart(question: Question, earlier: Form): number {
  const same = (key: "question" | "header"): number =>
    earlier.questions.findIndex((each) => each[key] === question[key]);
  return same("question") >= 0 ? same("question") : same("header");
}

/** The picks and texts that the person left when they asked back, laid over the model's new questions. */
export function carryOver({ request, draft: local, outcome }: Item, form: Form): Draft {
  const draft = outcome?.replacement ?? local;
  const unchanged = fingerprint(request) === fingerprint(form);
  const answers = form.questions.map((question, position) => {
    const index = unchanged ? position : counterpart(question, request);
    const [old, answer] = [request.questions[index], draft.answers[index]];
    if (!old || !answer) return BLANK_ANSWER;
    const labels = new Set(distinctLabels(old, answer.picks ?? []));
    const kept = distinctLabels(question).flatMap((label, pick) => (labels.has(label) ? [pick] : []));
    const picks = question.multiple ? kept : kept.slice(0, 1);
    const intact = picks.length === labels.size && question.freeform === old.freeform && !question.required;
    const row = !picks.length && answer.text && question.freeform ? answer.row : null;
    return {
      ...answer,
      picks: picks.length > 0 ? picks : null,
      state: intact ? answer.state : "open",
      row: row !== null && row < 0 ? row : null,
    };
  });
  return { ...emptyDraft(form), answers, tab: unchanged ? draft.tab : 0 };
}
