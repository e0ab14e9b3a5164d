// Enter, Escape, and the three ways to end a request.

import { judge, nextUnanswered } from "../answers.ts";
import { hasEntries, withAnswer } from "../draft.ts";
import { activeField, type Focus, focusOf } from "../focus.ts";
import { plainText } from "../inline.ts";
import { entryOf, isOwnWords } from "../receipt.ts";
import { OWN_ROW, SKIP_ROW } from "../rows.ts";
import { searchOptions } from "../search.ts";
import { brief } from "../text.ts";
import type { AnswerDraft, Draft, Form, Intent } from "../types.ts";
import { WORDS } from "../words.ts";
import { endSearch, openOwn, withOption, withSkip } from "./choose.ts";
import type { State, Step } from "./step.ts";
import { goTo, keepOwnWords, leaveField, resting } from "./travel.ts";

/** Sends, or else goes to what stands in the way and says why. */
export function submit(form: Form, before: Draft, wanted: Intent): Step {
  // A notice's one button dismisses it.
  const intent = form.kind === "notice" && wanted === "send" ? "cancel" : wanted;
  const draft = keepOwnWords(form, before);
  const verdict = judge(form, draft, intent);
  if (verdict.ok) return { draft, effect: { type: "submit", intent } };
  const { message, q, field } = verdict;
  if (field) return { draft: { ...leaveField(draft), field }, notice: { message } };
  return { draft: q === undefined ? draft : goTo(form, draft, q), notice: { message, q } };
}

export function cancel({ form, draft, recent }: State, isConfirmed = recent.asked === "cancel"): Step {
  if (isConfirmed || !hasEntries(draft)) return submit(form, draft, "cancel");
  return { draft, recent: { asked: "cancel" }, effect: { type: "confirmCancel" } };
}

/** After an answer: a lone question sends; a questionnaire goes on to the next unanswered one, then to the review. */
function advance({ form, draft: before }: State, { q, question, entry }: Focus, answer: AnswerDraft): Step {
  const draft = withAnswer(leaveField(before), q, answer);
  if (form.questions.length > 1) return { draft: goTo(form, draft, nextUnanswered(form, draft, q + 1)) };
  // The text must be seen marked as not sent before the answer goes without it.
  if (entryOf(question, answer).unsent !== "" && entry.unsent === "")
    return { draft, notice: { q, message: "Your text will not be sent. Do that again to send without it." } };
  return submit(form, draft, "send");
}

function stop(draft: Draft, { q }: Focus, message: string): Step {
  return { draft, notice: { q, message } };
}

const NOTHING_TICKED = "Nothing is ticked. Tick an option, type, or skip.";

export function confirm(state: State): Step {
  const draft = keepOwnWords(state.form, state.draft);
  const focus = focusOf(state.form, draft);
  if (!focus) return submit(state.form, draft, "send");
  const { answer, entry } = focus;
  if (entry.kind === "gap") return stop(draft, focus, NOTHING_TICKED);
  if (entry.kind === "skipped") return advance({ ...state, draft }, focus, { ...answer, search: "" });
  // Ticks that a skip hid stay unsent. Guessed ticks become the person's own, except beside an own answer.
  const picks = answer.state === "skipped" ? [] : entry.text ? answer.picks : entry.picks;
  return advance({ ...state, draft }, focus, { ...answer, search: "", picks, state: "confirmed" });
}

/** Whether Enter would take an option that is neither picked, ticked nor the guess. */
export function isOnlyFocused({ question, entry, row }: Focus): boolean {
  return row >= 0 && (question.multiple ? entry.picks.length === 0 : !entry.picks.includes(row));
}

/** Whether the focus is on an option that the search does not list. */
export function isHiddenBySearch({ question, answer, row }: Focus): boolean {
  return row >= 0 && answer.search !== "" && !searchOptions(question, answer.search).includes(row);
}

function enterOnOption(state: State, focus: Focus): Step {
  const { q, question, answer, entry, row } = focus;
  if (answer.row === null && isHiddenBySearch(focus)) return stop(state.draft, focus, WORDS.pickStays);
  if (state.form.kind === "approval" && question.options[row]?.label === WORDS.allow && isOnlyFocused(focus))
    return stop(state.draft, focus, `To allow it, pick “${WORDS.allow}” with 1 or Space first.`);
  if (state.recent.hasLeftText && isOnlyFocused(focus))
    return stop(
      state.draft,
      focus,
      `Nothing is picked yet. Enter takes “${brief(plainText(question.options[row]?.label ?? ""), 40)}”.`,
    );
  const chosen = { ...withOption(question, answer, row), search: "" };
  if (!question.multiple) return advance(state, focus, chosen);
  if (answer.search.trim())
    return { draft: withAnswer(leaveField(state.draft), q, entry.picks.includes(row) ? { search: "" } : chosen) };
  if (entry.picks.length > 0 || (answer.unticked === row && entry.kind === "given")) return confirm(state);
  if (answer.unticked === row) return stop(state.draft, focus, NOTHING_TICKED);
  return advance(state, focus, { ...chosen, state: "confirmed" });
}

function enterOnOwn(state: State, focus: Focus): Step {
  const { form, draft } = state;
  const { q, question, entry } = focus;
  if (!question.freeform) return stop(draft, focus, WORDS.optionsOnly);
  if (focus.answer.search.trim() && !isOwnWords(question, focus.answer)) return { draft: openOwn(draft, focus) };
  const answer = { ...(keepOwnWords(form, draft).answers[q] as AnswerDraft), search: "", aside: false };
  const text = answer.text.trim() ? answer.text : question.guess?.text;
  const isAnswered = entry.picks.length > 0 ? question.multiple : entry.kind === "given";
  if (text || isAnswered) return confirm({ ...state, draft: withAnswer(draft, q, { ...answer, text: text ?? "" }) });
  if (question.options.length === 0)
    return question.required
      ? stop(draft, focus, "This question needs an answer.")
      : advance(state, focus, withSkip(question, answer));
  const opened: Draft = { ...withAnswer(draft, q, { search: "" }), field: "text" };
  return activeField(form, draft) === "text"
    ? stop(opened, focus, "Type an answer, or choose an option.")
    : { draft: opened };
}

export function enter(state: State): Step {
  const { form, draft, recent, isCommand } = state;
  const field = activeField(form, draft);
  const focus = focusOf(form, draft);
  // An option that the person went to before they wrote its note is more than only focused.
  if (field === "note" || field === "requestNote" || field === "comment")
    return { draft: resting(form, draft), recent: { hasLeftText: focus?.answer.row === null } };
  const typed =
    field === "askBack" ? draft.askBack : focus?.row === OWN_ROW ? focus.entry.text || focus.entry.unsent : "";
  if (recent.asked !== "command" && typed && isCommand?.(typed.trim())) {
    const message = `“${brief(typed, 40)}” is a command, and commands do not run here. Press Enter again to send it as text.`;
    return { draft, recent: { asked: "command" }, notice: { q: focus?.q, message } };
  }
  if (field === "askBack") return submit(form, draft, "clarify");
  if (!focus) return submit(form, draft, "send");
  if (recent.stray?.isYesOrNo === false)
    return stop(draft, focus, `“${brief(recent.stray.text, 40)}” cannot be sent. ${WORDS.optionsOnly}`);
  if (focus.row === SKIP_ROW) return advance(state, focus, withSkip(focus.question, focus.answer));
  const step = focus.row === OWN_ROW ? enterOnOwn(state, focus) : enterOnOption(state, focus);
  return { ...step, recent: { hasLeftText: field !== "rows" && !step.notice } };
}

/** Leaves the field, or else puts the request away. */
export function back({ form, draft }: State): Step {
  const field = activeField(form, draft);
  const focus = focusOf(form, draft);
  if (field === "askBack") return { draft: resting(form, { ...draft, askBackAside: true }) };
  if (field === "search" && focus) {
    const { q, question, answer, row } = focus;
    const ended = endSearch(question, answer);
    // Words that found nothing are kept, but to give up a search is not to answer with it.
    const isGivenUp = ended.text !== answer.text && (answer.aside || answer.text === "");
    return {
      draft: withAnswer(leaveField(draft), q, {
        ...ended,
        aside: ended.aside || isGivenUp,
        row: row >= 0 ? row : null,
      }),
    };
  }
  if (field === "rows" || (field === "text" && focus?.question.options.length === 0))
    return { draft, effect: { type: "later" } };
  return { draft: field === "text" ? leaveField(draft) : resting(form, draft) };
}
