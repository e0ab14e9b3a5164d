// Picking, ticking, skipping and clearing. None of them deletes text: what they displace is set aside.
import { withAnswer } from "../draft.ts";
import type { Focus } from "../focus.ts";
import { entryOf, markedOptions } from "../receipt.ts";
import { OWN_ROW, SKIP_ROW } from "../rows.ts";
import { searchOptions } from "../search.ts";
import type { AnswerDraft, Draft, Question } from "../types.ts";
import { leaveField, searchAsText } from "./travel.ts";

/** A search that lists nothing is kept as text. Any other was only a way to find an option. */
export function endSearch(question: Question, answer: AnswerDraft): AnswerDraft {
  const isFruitless = answer.search.trim() !== "" && searchOptions(question, answer.search).length === 0;
  return question.freeform && isFruitless ? searchAsText(answer) : { ...answer, search: "" };
}

/** Picks an option of a single choice, or toggles its tick in a multiple one. */
export function withOption(question: Question, before: AnswerDraft, row: number): AnswerDraft {
  const isListed = searchOptions(question, before.search).includes(row);
  const answer = isListed ? before : endSearch(question, before);
  if (!question.multiple) return { ...answer, picks: [row], aside: answer.text !== "", state: "confirmed", row };
  const ticks = markedOptions(question, entryOf(question, answer));
  const wasTicked = ticks.includes(row);
  const picks = wasTicked ? ticks.filter((pick) => pick !== row) : [...ticks, row].sort((a, b) => a - b);
  return { ...answer, picks, state: "open", row, unticked: wasTicked ? row : null };
}

export function withSkip(question: Question, before: AnswerDraft): AnswerDraft {
  const answer = endSearch(question, before);
  return { ...answer, state: "skipped", aside: answer.text !== "", row: SKIP_ROW };
}

export function toggleSkip(draft: Draft, { q, question, answer, entry }: Focus): Draft {
  if (question.required) return draft;
  if (entry.kind !== "skipped") return withAnswer(leaveField(draft), q, withSkip(question, answer));
  const aside = answer.aside && !question.multiple && Boolean(answer.picks?.length);
  return withAnswer(leaveField(draft), q, { state: "open", aside, row: null });
}

/** Puts the cursor in the own answer. A search that found nothing to pick comes along as its words. */
export function openOwn(draft: Draft, { q, question, answer, entry }: Focus): Draft {
  if (!question.freeform) return draft;
  const listed = answer.search.trim() ? new Set(searchOptions(question, answer.search)) : undefined;
  const hasServed = entry.kind === "given" && entry.picks.some((pick) => listed?.has(pick));
  const opened = listed && !hasServed ? searchAsText(answer) : { ...answer, search: "", row: OWN_ROW };
  return { ...withAnswer(leaveField(draft), q, opened), field: "text" };
}

export function choose(draft: Draft, focus: Focus, row: number): Draft {
  const { q, question, answer } = focus;
  if (row === SKIP_ROW) return toggleSkip(draft, focus);
  if (row === OWN_ROW) return openOwn(draft, focus);
  return question.options[row] ? withAnswer(leaveField(draft), q, withOption(question, answer, row)) : draft;
}

export function tickAll(draft: Draft, { q, question, answer, entry, row }: Focus): Draft {
  if (!question.multiple) return draft;
  const listed = new Set(searchOptions(question, answer.search));
  const others = entry.picks.filter((pick) => !listed.has(pick));
  const hadAll = entry.picks.length - others.length === listed.size;
  const picks = hadAll ? others : [...others, ...listed].sort((a, b) => a - b);
  return withAnswer(draft, q, { picks, state: "open", row, unticked: hadAll && row >= 0 ? row : null });
}

export function clear(draft: Draft, { q, question, answer: before }: Focus): Draft {
  const answer = endSearch(question, before);
  const cleared = { ...answer, picks: [], aside: answer.text !== "", secret: "", row: null, unticked: null };
  return withAnswer(leaveField(draft), q, { ...cleared, state: "open" });
}
