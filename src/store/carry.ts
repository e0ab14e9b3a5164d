// How one asking relates to another of the same questions.
import { givenHeader } from "../core/call/header.ts";
import { BLANK_ANSWER, emptyDraft } from "../core/draft.ts";
import { distinctLabels } from "../core/result.ts";
import type { Draft, Form, Question } from "../core/types.ts";
import type { Item } from "./requests.ts";

function fingerprint(form: Form): string {
  return JSON.stringify(
    form.questions.map((each) => [each.question.toLowerCase(), each.multiple, distinctLabels(each)]),
  );
}

export function hasSameQuestions(form: Form, earlier: Form): boolean {
  return fingerprint(form) === fingerprint(earlier);
}

/**
 * Whether an answer to `earlier` answers `form`. It may leave things out, but it adds nothing that the person would
 * not see: "Run this?" over another command is another question.
 */
export function repeats(form: Form, earlier: Form): boolean {
  const same = <Of>(now: Of, before: Of | undefined, ...keys: (keyof Of)[]): boolean =>
    keys.every((key) => now[key] === undefined || now[key] === before?.[key]);
  return (
    hasSameQuestions(form, earlier) &&
    same(form, earlier, "title", "context", "html") &&
    form.questions.every((question, q) => {
      const old = earlier.questions[q];
      return (
        same<Partial<Question>>({ ...question, header: givenHeader(question) }, old, "header", "detail") &&
        question.options.every((option, index) => same(option, old?.options[index], "description", "preview"))
      );
    })
  );
}

/** Whether `form` repeats all of `earlier`, among other questions. */
export function includes(form: Form, earlier: Form): boolean {
  const asked = new Set(earlier.questions.map(({ question }) => question));
  return repeats({ ...form, questions: form.questions.filter(({ question }) => asked.has(question)) }, earlier);
}

function counterpart(question: Question, earlier: Form): number {
  const byText = earlier.questions.findIndex((each) => each.question === question.question);
  return byText >= 0 ? byText : earlier.questions.findIndex((each) => each.header === givenHeader(question));
}

/** The picks and texts that the person left in an earlier asking, laid over the model's new questions. */
export function carryOver({ request, draft: local, outcome }: Item, form: Form): Draft {
  const draft = outcome?.replacement ?? local;
  const unchanged = hasSameQuestions(form, request);
  const answers = form.questions.map((question, position) => {
    const index = unchanged ? position : counterpart(question, request);
    const [old, answer] = [request.questions[index], draft.answers[index]];
    if (!old || !answer) return BLANK_ANSWER;
    const labels = new Set(distinctLabels(old, answer.picks ?? []));
    const kept = distinctLabels(question).flatMap((label, pick) => (labels.has(label) ? [pick] : []));
    const picks = question.multiple ? kept : kept.slice(0, 1);
    const isReworded = !unchanged && old.question !== question.question;
    // New words may ask something else, so the old choice gets the focus and no more.
    if (isReworded && !question.multiple && picks.length > 0)
      return { ...BLANK_ANSWER, note: answer.note, row: picks[0] ?? null };
    const intact =
      !isReworded && picks.length === labels.size && question.freeform === old.freeform && !question.required;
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
