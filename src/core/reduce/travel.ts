// Moving between rows, fields and questions.
import { isBlankComment, typedComment } from "../document/comments.ts";
import { withAnswer } from "../draft.ts";
import { activeField, type Focus, focusOf } from "../focus.ts";
import { isDone, isOwnWords, withSearch } from "../receipt.ts";
import { OWN_ROW, SKIP_ROW } from "../rows.ts";
import { searchOptions } from "../search.ts";
import type { AnswerDraft, Draft, Form, Question } from "../types.ts";

/** Moves a search into the own answer. */
export function searchAsText(answer: AnswerDraft): AnswerDraft {
  const state = answer.state === "skipped" ? "skipped" : "open";
  return { ...answer, text: withSearch(answer), search: "", aside: false, row: OWN_ROW, state };
}

/** A search that stands as the person's own words moves into the own answer, so that no later step can drop it. */
export function keepOwnWords(form: Form, draft: Draft): Draft {
  const focus = focusOf(form, draft);
  return focus && isOwnWords(focus.question, focus.answer)
    ? withAnswer(draft, focus.q, searchAsText(focus.answer))
    : draft;
}

/** Leaves the field that has the cursor. A blank comment goes; all other text stays. */
export function leaveField(draft: Draft): Draft {
  const typed = typedComment(draft);
  const isBlank = typed && isBlankComment(typed);
  return { ...draft, field: "rows", comments: isBlank ? draft.comments.toSpliced(draft.comment, 1) : draft.comments };
}

/** The cursor goes back into an own answer that has the focus, so that typing goes on. */
export function resting(form: Form, draft: Draft): Draft {
  const left = leaveField(draft);
  const focus = focusOf(form, left);
  return focus?.row === OWN_ROW && focus.answer.text && !focus.answer.aside ? { ...left, field: "text" } : left;
}

/** Makes a question the focused one, as a click in it does. */
export function enterQuestion(form: Form, draft: Draft, q: number | undefined): Draft {
  if (q === undefined || q === draft.tab || !form.questions[q]) return draft;
  return { ...leaveField(keepOwnWords(form, draft)), tab: q };
}

/** Goes to a question or the review. Where there is an answer the focus returns to it, so that Enter keeps it. */
export function goTo(form: Form, draft: Draft, q: number): Draft {
  const last = form.questions.length === 1 ? 0 : form.questions.length;
  const moved = { ...keepOwnWords(form, draft), tab: Math.max(0, Math.min(q, last)) };
  const focus = focusOf(form, moved);
  const returns = focus && !focus.answer.search && (isDone(focus.entry) || focus.row === SKIP_ROW);
  return resting(form, returns ? withAnswer(moved, focus.q, { row: null }) : moved);
}

export function focusRow(draft: Draft, { q, answer }: Focus, row: number): Draft {
  return withAnswer(leaveField(draft), q, { row, unticked: answer.unticked === row ? row : null });
}

function trailingRows({ freeform, required }: Question): number[] {
  return [...(freeform ? [OWN_ROW] : []), ...(required ? [] : [SKIP_ROW])];
}

export function move(form: Form, draft: Draft, by: 1 | -1): Draft {
  if (!["rows", "text", "search"].includes(activeField(form, draft))) return resting(form, draft);
  const focus = focusOf(form, draft);
  if (!focus) return by < 0 ? goTo(form, draft, draft.tab - 1) : draft;
  const { q, question, answer, row } = focus;
  const options = searchOptions(question, answer.search);
  const trailing = trailingRows(question);
  const count = options.length + trailing.length;
  // A search with no match can leave the focus on a row that is not listed.
  const isNowhere = !(row < 0 ? trailing : options).includes(row);
  const at = row >= 0 ? options.indexOf(row) : options.length + trailing.indexOf(row);
  const to = isNowhere ? (by > 0 ? 0 : count - 1) : at + by;
  const leaves = form.questions.length > 1 && (to >= count || (to < 0 && q > 0));
  if (leaves) return goTo(form, draft, q + by);
  const index = (to + count) % count;
  return focusRow(draft, focus, options[index] ?? trailing[index - options.length] ?? row);
}
