// A field's text has changed.
import { withAnswer } from "../draft.ts";
import { type Focus, focusOf } from "../focus.ts";
import { hasStandingPick, isOwnWords } from "../receipt.ts";
import { OWN_ROW } from "../rows.ts";
import { isSearchable, LONGEST_QUERY, searchOptions } from "../search.ts";
import type { Draft } from "../types.ts";
import type { State, Step, TextField } from "./step.ts";
import { leaveField, searchAsText } from "./travel.ts";

/** The focus goes to the first match. With none it stays on a pick, or else goes to the own answer. */
function typedSearch(draft: Draft, { q, question, answer, row }: Focus, search: string): Draft {
  const hasChosenOwnRow = row === OWN_ROW && answer.search.trim() !== "" && !isOwnWords(question, answer);
  if (question.freeform && (hasChosenOwnRow || search.length > LONGEST_QUERY || search.includes("\n")))
    return { ...withAnswer(draft, q, searchAsText({ ...answer, search })), field: "text" };
  const unmatched = question.freeform && hasStandingPick(question, answer) ? null : OWN_ROW;
  return withAnswer(draft, q, {
    search,
    row: search.trim() ? (searchOptions(question, search)[0] ?? unmatched) : null,
  });
}

function typedAnswer(draft: Draft, { q, question, answer }: Focus, text: string): Draft {
  if (!question.freeform || question.secret) return draft;
  const state = answer.state === "skipped" ? "skipped" : "open";
  return withAnswer(draft, q, { text, aside: false, search: "", row: OWN_ROW, state });
}

/** Once a match is chosen the search has served, so a word typed next starts afresh. A space goes on with it. */
function afresh({ field }: Draft, { answer, entry, row }: Focus, text: string): string {
  const hasServed = field !== "search" && answer.row === row && entry.kind === "given" && entry.picks.includes(row);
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
  return { draft: typedSearch(draft, focus, afresh(state.draft, focus, text)) };
}
