// A field's text has changed.
import { withAnswer } from "../draft.ts";
import { type Focus, focusOf } from "../focus.ts";
import { plainText } from "../inline.ts";
import { OWN_ROW } from "../rows.ts";
import { isSearchable, LONGEST_QUERY, searchOptions } from "../search.ts";
import type { AnswerDraft, Draft, Question } from "../types.ts";
import { withOption } from "./choose.ts";
import { PAUSE_MS, type Recent, type Run, type State, type Step, type TextField } from "./step.ts";
import { leaveField, searchAsText } from "./travel.ts";

function searching(question: Question, answer: AnswerDraft, search: string): AnswerDraft {
  return { ...answer, search, row: search.trim() ? (searchOptions(question, search).best ?? OWN_ROW) : null };
}

/**
 * In a multiple choice, a space after a search ticks its match. Later keys can show that to have been wrong: they narrow
 * the same search, as in "auth 437", or match nothing, as in "all of them". So all the words are read again each time.
 */
function readWords(question: Question, run: Run, now: number): { answer: AnswerDraft; words?: Recent["words"] } {
  const { q, keys, before } = run;
  const match = (text: string): number | undefined => searchOptions(question, text).best;
  let answer = before;
  let [read, search] = ["", ""];
  let isCertain = false;
  const tick = (): void => {
    const row = match(search) as number;
    answer = withOption(question, answer, row);
    isCertain = plainText(question.options[row]?.label ?? "").toLowerCase() === search.trim().toLowerCase();
    [read, search] = [read + search, ""];
  };
  for (const word of keys.match(/\s*\S+\s*/g) ?? []) {
    if (search && (searchOptions(question, search).isSole || match(search + word) === undefined)) tick();
    search += word;
    if (match(search) !== undefined) continue;
    return { answer: question.freeform ? searching(question, before, keys) : searching(question, answer, search) };
  }
  if (!search.endsWith(" ")) return { answer: searching(question, answer, search), words: { q, keys: read, before } };
  const { isSole } = searchOptions(question, search);
  tick();
  return { answer, words: isCertain && isSole ? undefined : { q, keys: read, before, at: isSole ? now : undefined } };
}

function typedSearch({ draft, recent, now }: State, { q, question, answer, row }: Focus, text: string): Step {
  const hasChosenOwnRow = row === OWN_ROW && searchOptions(question, answer.search).best !== undefined;
  const last = recent.words?.q === q ? recent.words : undefined;
  const words = last && now - (last.at ?? now) < PAUSE_MS ? last : { q, keys: "", before: { ...answer, search: "" } };
  if (question.freeform && (hasChosenOwnRow || text.length > LONGEST_QUERY || text.includes("\n"))) {
    return {
      draft: { ...withAnswer(draft, q, searchAsText({ ...words.before, search: words.keys + text })), field: "text" },
    };
  }
  const goesOn = text.length > answer.search.length && text.startsWith(answer.search) && text.length <= LONGEST_QUERY;
  const wasUnmatched = row === OWN_ROW && answer.search.trim() !== "";
  if (!question.multiple || !goesOn || wasUnmatched)
    return { draft: withAnswer(draft, q, searching(question, answer, text)) };
  const read = readWords(question, { ...words, keys: words.keys + text }, now);
  const field = read.answer.search || !text.trim() || read.words ? "search" : "rows";
  return { draft: { ...withAnswer(draft, q, read.answer), field }, recent: { words: read.words } };
}

function typedAnswer(draft: Draft, { q, question, answer }: Focus, text: string): Draft {
  if (!question.freeform || question.secret) return draft;
  const state = answer.state === "skipped" ? "skipped" : "open";
  return withAnswer(draft, q, { text, aside: false, search: "", row: OWN_ROW, state });
}

/** Once a match is chosen the search has served, so a word typed next starts afresh. A space goes on with it. */
function afresh({ field }: Draft, { answer, entry, row }: Focus, text: string): string {
  const hasServed = field !== "search" && entry.kind === "given" && entry.picks.includes(row);
  const added = text.slice(answer.search.length);
  return hasServed && text.startsWith(answer.search) && /^\S/.test(added) ? added : text;
}

export function input(state: State, field: TextField, text: string): Step {
  const { form } = state;
  if (field === "comment") {
    const { comments, comment: index } = state.draft;
    const comment = state.draft.field === "comment" && comments[index];
    return { draft: comment ? { ...state.draft, comments: comments.with(index, { ...comment, text }) } : state.draft };
  }
  const draft = { ...leaveField(state.draft), field };
  if (field === "askBack") return { draft: { ...draft, askBack: text, askBackAside: false } };
  if (field === "requestNote") return { draft: { ...draft, note: text } };
  const focus = focusOf(form, draft);
  if (!focus) return { draft: state.draft };
  if (field === "note") return { draft: withAnswer(draft, focus.q, { note: text }) };
  if (field === "text") return { draft: typedAnswer(draft, focus, text) };
  if (!isSearchable(focus.question)) return { draft: state.draft };
  return typedSearch({ ...state, draft }, focus, afresh(state.draft, focus, text));
}
