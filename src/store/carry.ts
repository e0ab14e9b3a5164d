// How one asking relates to another of the same questions.

import { givenHeader } from "../core/call/header.ts";
import { BLANK_ANSWER, emptyDraft } from "../core/draft.ts";
import { distinctLabels } from "../core/labels.ts";
import { entryOf, isDone, isOwnWords, withSearch } from "../core/receipt.ts";
import { isSearchable, searchOptions } from "../core/search.ts";
import type { AnswerDraft, Draft, Form, Passage, Question } from "../core/types.ts";
import type { RequestState } from "./requests.ts";
import { sentDraft } from "./requests.ts";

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
        same<Partial<Question>>({ ...question, header: givenHeader(question) }, old, "header", "detail", "secret") &&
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

/** The position of the earlier question that this one asks again, or -1. */
function counterpart(question: Question, earlier: Form): number {
  const byText = earlier.questions.findIndex((each) => each.question === question.question);
  return byText >= 0 ? byText : earlier.questions.findIndex((each) => each.header === givenHeader(question));
}

/** The option that the person was on, and the search that led there. Without it, Enter would pick another. */
function placeIn(question: Question, old: Question, answer: AnswerDraft): Partial<AnswerDraft> {
  if (answer.row === null || answer.row < 0) return {};
  const row = distinctLabels(question).indexOf(distinctLabels(old, [answer.row])[0] as string);
  if (row < 0) return {};
  const isListed = isSearchable(question) && searchOptions(question, answer.search).includes(row);
  return { row, search: isListed ? answer.search : "", unticked: answer.unticked === answer.row ? row : null };
}

/** `isSame`: the words may have changed, but they surely ask the same. */
function carried(old: Question, answer: AnswerDraft, question: Question, isSame: boolean): AnswerDraft {
  const labels = new Set(distinctLabels(old, answer.picks ?? []));
  const kept = distinctLabels(question).flatMap((label, pick) => (labels.has(label) ? [pick] : []));
  const picks = question.multiple ? kept : kept.slice(0, 1);
  const text = isOwnWords(old, answer) ? withSearch(answer) : answer.text;
  const written = { ...BLANK_ANSWER, text, note: answer.note, images: answer.images };
  // New words may ask something else, so the old choice gets the focus and no more, and the old text waits unsent.
  if (!isSame) return { ...written, aside: text !== "", row: picks[0] ?? null };
  const isIntact = picks.length === labels.size && question.freeform === old.freeform && !question.required;
  // With no picks, the guess would come back, and with it the ticks that the person removed.
  const staysEmpty = answer.picks !== null && (question.multiple || labels.size === 0);
  return {
    ...written,
    ...(!isDone(entryOf(old, answer)) && placeIn(question, old, answer)),
    aside: answer.aside && text === answer.text,
    picks: picks.length > 0 || staysEmpty ? picks : null,
    secret: question.secret ? answer.secret : "",
    state: isIntact ? answer.state : "open",
  };
}

/** What the person left in an earlier asking, laid over the model's new questions. */
export function carryOver(earlier: RequestState, form: Form): Draft {
  const { request, outcome } = earlier;
  const draft = sentDraft(earlier);
  const unchanged = hasSameQuestions(form, request);
  const isLone = form.questions.length === 1 && request.questions.length === 1;
  const answers = form.questions.map((question, position) => {
    const index = unchanged || isLone ? position : counterpart(question, request);
    const [old, answer] = [request.questions[index], draft.answers[index]];
    if (!old || !answer) return BLANK_ANSWER;
    // A lone question is on screen when it is sent, so there the same options are enough.
    const hasSameOptions = isLone && question.options.length > 0 && optionsKey(question) === optionsKey(old);
    return carried(old, answer, question, unchanged || hasSameOptions || old.question === question.question);
  });
  const next = { ...emptyDraft(form), answers, note: draft.note, tab: unchanged ? draft.tab : 0 };
  if (outcome?.status === "clarify") return next;
  // The model has not heard these. A comment counts in lines, so it needs the same text under it.
  const comments = unchanged ? draft.comments.filter((each) => textOf(form, each) === textOf(request, each)) : [];
  return { ...next, comments, askBack: draft.askBack, askBackAside: draft.askBackAside };
}

function optionsKey(question: Question): string {
  return JSON.stringify(distinctLabels(question).sort());
}

function textOf(form: Form, { preview }: Passage): string | undefined {
  return preview ? form.questions[preview.q]?.options[preview.option]?.preview : form.context;
}
