// What a new request starts from, when the person has entered something for an earlier one. Entries are filled in only
// under the very words that they were given for. Otherwise they are offered, and the person takes them or not.
import { givenHeader } from "../core/call/header.ts";
import { documentText } from "../core/document/comments.ts";
import { BLANK_ANSWER, emptyDraft, hasEntries } from "../core/draft.ts";
import { distinctLabels } from "../core/labels.ts";
import { entryOf, isDone, isOwnWords, withSearch } from "../core/receipt.ts";
import { isSearchable, searchOptions } from "../core/search.ts";
import type { AnswerDraft, Before, Draft, Form, Question } from "../core/types.ts";
import { type RequestState, sentDraft } from "../store/requests.ts";
import { hasSameQuestions, includesForm } from "./identity.ts";

export interface Start {
  draft?: Draft;
  before?: Before;
}

/** The option that the person was on, and the search that led there. Without it, Enter would pick another. */
function placeIn(question: Question, old: Question, answer: AnswerDraft): Partial<AnswerDraft> {
  if (answer.row === null || answer.row < 0) return {};
  const row = distinctLabels(question).indexOf(distinctLabels(old, [answer.row])[0] as string);
  if (row < 0) return {};
  const isListed = isSearchable(question) && searchOptions(question, answer.search).includes(row);
  return { row, search: isListed ? answer.search : "", unticked: answer.unticked === answer.row ? row : null };
}

/** An answer to `old`, as one to `question`. Picks follow their labels. */
function carried(old: Question, answer: AnswerDraft, question: Question): AnswerDraft {
  const labels = new Set(distinctLabels(old, answer.picks ?? []));
  const kept = distinctLabels(question).flatMap((label, pick) => (labels.has(label) ? [pick] : []));
  const picks = question.multiple ? kept : kept.slice(0, 1);
  const text = isOwnWords(old, answer) ? withSearch(answer) : answer.text;
  const isIntact = picks.length === labels.size && question.freeform === old.freeform && !question.required;
  // With no picks, the guess would come back, and with it the ticks that the person removed.
  const staysEmpty = answer.picks !== null && (question.multiple || labels.size === 0);
  return {
    ...BLANK_ANSWER,
    ...(!isDone(entryOf(old, answer)) && placeIn(question, old, answer)),
    text,
    note: answer.note,
    ...(answer.pinned !== undefined && { pinned: answer.pinned }),
    images: answer.images,
    aside: answer.aside && text === answer.text,
    picks: picks.length > 0 || staysEmpty ? picks : null,
    secret: question.secret ? answer.secret : "",
    state: isIntact ? answer.state : "open",
  };
}

/** The position of the one question of `earlier` with these words, or -1. */
function sameWords({ question, header }: Question, earlier: Form): number {
  const found = earlier.questions.filter((each) => each.question === question);
  const [only, ...others] = found.length > 1 ? found.filter((each) => each.header === header) : found;
  return only && others.length === 0 ? earlier.questions.indexOf(only) : -1;
}

/** What the person left in `earlier`, laid over `form`. `counterpart` gives a question's position in the earlier one. */
export function carryOver(earlier: RequestState, form: Form, counterpart = sameWords): Draft {
  const { request, outcome } = earlier;
  const draft = sentDraft(earlier);
  const answers = form.questions.map((question) => {
    const index = counterpart(question, request);
    const [old, answer] = [request.questions[index], draft.answers[index]];
    return old && answer ? carried(old, answer, question) : BLANK_ANSWER;
  });
  const unchanged = hasSameQuestions(form, request);
  const next = { ...emptyDraft(form), answers, note: draft.note, tab: unchanged ? draft.tab : 0 };
  if (outcome?.status === "clarify") return next;
  // The model has not heard these. A comment counts in lines, so it needs the same text under it.
  const comments = unchanged
    ? draft.comments.filter((each) => documentText(form, each) === documentText(request, each))
    : [];
  return { ...next, comments, askBack: draft.askBack, askBackAside: draft.askBackAside };
}

/** A secret is entered anew: its file belongs to the request that it was given for. */
function offer(why: Before["why"], draft: Draft): Before | undefined {
  const offered = { ...draft, answers: draft.answers.map((answer) => ({ ...answer, secret: "" })) };
  return hasEntries(offered) ? { why, offered } : undefined;
}

function filled(draft: Draft, before?: Before): Start {
  return { draft, before: before ?? (hasEntries(draft) ? { why: "entered" } : undefined) };
}

/** For a request that ends an open one. */
export function startFromReplaced(form: Form, replaced: RequestState): Start {
  const draft = carryOver(replaced, form);
  return includesForm(form, replaced.request) ? filled(draft) : { before: offer("entered", draft) };
}

/** For a request that reads exactly as one of another session, whose answer `draft` never arrived. */
export function startFromUndelivered(form: Form, draft: Draft): Start {
  return { before: offer("undelivered", { ...emptyDraft(form), ...draft }) };
}

/** `items` are the session's requests, oldest first. `isBeforeMessage`: the person has sent a message since that one. */
export function startAfterAskBack(form: Form, items: RequestState[], isBeforeMessage: (id: string) => boolean): Start {
  const asked = items.filter(({ request, outcome }) => request.origin.kind === "tool" && outcome?.via !== "subagent");
  const isReworded = (question: Question, earlier: Form): boolean => sameWords(question, earlier) < 0;
  const isAskedBack = (item?: RequestState): item is RequestState => item?.outcome?.status === "clarify";
  // Only a question's latest asking counts, so entries that were sent or given up since do not come back.
  const latest = form.questions.map((each) => asked.findLast(({ request }) => !isReworded(each, request)));
  const last = asked.findLast(({ outcome }) => outcome);
  const earlier = asked.findLast((item) => isAskedBack(item) && latest.includes(item)) ?? last;
  const isWithdrawn = earlier?.outcome?.status === "withdrawn" && latest.includes(earlier);
  if (!earlier || !(isWithdrawn || isAskedBack(earlier))) return {};
  const same = (question: Question, old: Form): number =>
    latest[form.questions.indexOf(question)] === earlier ? sameWords(question, old) : -1;
  const isLone = form.questions.length === 1 && earlier.request.questions.length === 1;
  const alike = (question: Question, old: Form): number => {
    if (!isReworded(question, old)) return same(question, old);
    return isLone ? 0 : old.questions.findIndex(({ header }) => header === givenHeader(question));
  };
  const all = carryOver(earlier, form, alike);
  if (isWithdrawn || !latest.includes(earlier) || isBeforeMessage(earlier.request.id))
    return { before: offer("entered", all) };
  const draft = carryOver(earlier, form, same);
  const rest = all.answers.map((answer, q) => (latest[q] === earlier ? BLANK_ANSWER : answer));
  return filled(draft, offer("entered", { ...emptyDraft(form), answers: rest }));
}
