// What actions do on a question's rows and in its own-answer field.
import { isDone, NOTHING_TICKED, nextStop, standing } from "../../core/answers.ts";
import { optionForKey } from "../../core/digits.ts";
import { type Edit, ticks, toggled } from "../../core/draft.ts";
import { OWN_ROW, SKIP_ROW } from "../../core/rows.ts";
import { isSearch, isSearchable } from "../../core/search.ts";
import type { Question } from "../../core/types.ts";
import { after, goTo, ROWS, resting, type Step } from "./step.ts";
import { type Action, type Effect, type Focus, filterOf, type State, search, trailingRows, type View } from "./view.ts";

/** After an answer: one question sends; several go on to the next unanswered one, then to Submit. */
function advance(state: State, focus: Focus, edits: Edit[]): Step {
  const draft = after(state, edits);
  const { length } = state.form.questions;
  if (!isDone(standing(focus.question, draft.answers[focus.q] ?? focus.answer))) {
    return { view: { ...resting(state), message: "This question needs an answer." } };
  }
  if (length === 1) return { view: resting({ ...state, draft }), edits, effect: { type: "submit", intent: "send" } };
  return goTo(state, nextStop(state.form, draft, focus.q + 1), edits);
}

/** The text was only a way to find an option, so choosing the option ends the search. */
function endSearch(focus: Focus, view: View): Edit[] {
  return filterOf(focus, view.mode) || isSearch(focus.question, focus.answer)
    ? [{ type: "text", q: focus.q, text: "", search: true }]
    : [];
}

function tick(focus: Focus, view: View, row: number): Step {
  const { q, question, answer } = focus;
  const picks: Edit = { type: "picks", q, picks: toggled(question, answer, row) };
  return {
    view: { mode: "rows", hasUnticked: ticks(question, answer).includes(row) },
    edits: [...endSearch(focus, view), picks, { type: "focus", q, row }],
  };
}

/** Space ticks. After a search that is not a whole label, it may also be the space in "all of them". */
function space(focus: Focus, view: View): Step {
  const { question, answer, row } = focus;
  const step = tick(focus, view, row);
  const filter = filterOf(focus, view.mode);
  const isLabel = question.options[row]?.label.toLowerCase() === filter.toLowerCase();
  if (!filter || !question.freeform || isLabel || search(question, filter).best !== row) return step;
  const words = { keys: `${view.words?.keys ?? ""}${filter} `, before: view.words?.before ?? answer };
  return { ...step, view: { ...step.view, words } };
}

function enter(state: State, focus: Focus): Step {
  const { q, question, answer, row } = focus;
  const { view } = state;
  const filter = filterOf(focus, view.mode);
  const ticked = ticks(question, answer);
  const confirm: Edit = { type: "confirm", q };
  if (row === SKIP_ROW) return advance(state, focus, [{ type: "skip", q, skipped: true }]);
  if (row === OWN_ROW) {
    if (!question.freeform) return { view: { mode: view.mode, message: "Choose one of the options." } };
    const hasOwn = answer.text.trim() || answer.images.length > 0 || question.guess?.text;
    if (!hasOwn && question.options.length > 0 && !(question.multiple && ticked.length > 0)) {
      return { view: { mode: "text", staysOnOwnRow: true } };
    }
    return advance(state, focus, [{ type: "text", q, text: answer.text }, confirm]);
  }
  if (question.multiple && ticked.length > 0 && filter) {
    return { view: ROWS, edits: ticked.includes(row) ? endSearch(focus, view) : tick(focus, view, row).edits };
  }
  if (question.multiple && ticked.length > 0) return advance(state, focus, [confirm]);
  if (view.hasUnticked) return { view: { mode: "rows", message: NOTHING_TICKED } };
  // In a single choice the text stays in the draft, unsent: it may have been the start of an own answer.
  return advance(state, focus, [
    ...(question.multiple ? endSearch(focus, view) : []),
    { type: "picks", q, picks: [row] },
    confirm,
  ]);
}

function move({ view }: State, focus: Focus, by: number): Step {
  const { q, question, row } = focus;
  const filter = filterOf(focus, view.mode);
  const { options } = search(question, filter);
  const trailing = trailingRows(question);
  const count = options.length + trailing.length;
  // The row of a search without matches is not always one that the arrows visit.
  const at = row >= 0 ? options.indexOf(row) : options.length + Math.max(0, trailing.indexOf(row));
  const index = (at + by + count) % count;
  const next = options[index] ?? trailing[index - options.length] ?? row;
  const isTyping = filter !== "" || (next === OWN_ROW && question.options.length === 0);
  return {
    view: { mode: isTyping ? "text" : "rows", staysOnOwnRow: next === OWN_ROW },
    edits: [{ type: "focus", q, row: next }],
  };
}

/** The row that a first key stands for. */
function shortcutRow(question: Question, char: string): number | undefined {
  if (char !== "S") return optionForKey(question, char);
  const labelled = question.options.findIndex(({ label }) => label === char);
  if (labelled >= 0) return labelled;
  return question.required || question.options.length === 0 ? undefined : SKIP_ROW;
}

function canType(question: Question): boolean {
  return question.freeform || isSearchable(question);
}

/** Keys go to the own answer. A shortcut just before them turns back into the text that it was. */
function startTyping({ view }: State, focus: Focus, keys: string[], effect?: Effect): Step {
  const { q, question } = focus;
  const { shortcut } = view;
  const undo: Edit[] = shortcut ? [{ type: "restore", q, answer: shortcut.before }] : [];
  if (!canType(question)) return { view: { mode: "rows", message: "Choose one of the options." }, edits: undo };
  return {
    view: {
      mode: "text",
      staysOnOwnRow: view.staysOnOwnRow,
      words: view.words,
      displaced: shortcut?.before ?? focus.answer,
    },
    edits: [...undo, { type: "focus", q, row: OWN_ROW }],
    effect: effect ?? { type: "feed", keys: [...(shortcut?.keys ?? ""), ...keys] },
  };
}

function character(state: State, focus: Focus, char: string): Step {
  const { q, question, answer, row } = focus;
  const { view } = state;
  const shortcut = canType(question) ? view.shortcut : undefined;
  if (char === " " && !shortcut && row >= 0 && question.multiple) return space(focus, view);
  if (view.mode === "text") return { view, effect: { type: "feed", keys: [char] } };
  if (char === " " && !shortcut && !(row === OWN_ROW && answer.text)) return { view: ROWS };
  const mayChain = question.multiple && /^\d+$/.test(`${shortcut?.keys}${char}`);
  const target = (shortcut ? mayChain : row !== OWN_ROW) ? shortcutRow(question, char) : undefined;
  if (target === undefined) return startTyping(state, focus, [char]);
  const edits =
    question.multiple && target >= 0 ? tick(focus, view, target).edits : [{ type: "focus" as const, q, row: target }];
  return {
    view: { mode: "rows", shortcut: { keys: (shortcut?.keys ?? "") + char, before: shortcut?.before ?? answer } },
    edits,
  };
}

function typedAnswer({ view }: State, { q, question }: Focus, text: string): Step {
  const { displaced, words } = view;
  if (text === "" && displaced && displaced.state !== "open" && !displaced.text)
    return { view: ROWS, edits: [{ type: "restore", q, answer: displaced }] };
  if (!isSearchable(question)) return { view, edits: [{ type: "text", q, text }] };
  const best = text.trim() ? search(question, text).best : 0;
  if (words && best === undefined) {
    const answer = { ...words.before, text: words.keys + text, row: OWN_ROW, state: "open" as const };
    return { view: { mode: "text", staysOnOwnRow: true }, edits: [{ type: "restore", q, answer }] };
  }
  const row = view.staysOnOwnRow ? OWN_ROW : (best ?? OWN_ROW);
  return {
    view: text === "" && row !== OWN_ROW ? ROWS : view,
    edits: [
      { type: "text", q, text, search: row !== OWN_ROW },
      { type: "focus", q, row },
    ],
  };
}

function click(state: State, focus: Focus, row: number): Step {
  const { q, question } = focus;
  if (row >= 0 && question.multiple) return tick(focus, state.view, row);
  const isTyping = row === OWN_ROW || filterOf(focus, state.view.mode) !== "";
  return {
    view: { mode: isTyping ? "text" : "rows", staysOnOwnRow: row === OWN_ROW },
    edits: [{ type: "focus", q, row }],
  };
}

export function onQuestion(state: State, focus: Focus, action: Action): Step | undefined {
  const { view } = state;
  const { q, question, answer } = focus;
  switch (action.type) {
    case "enter":
      return enter(state, focus);
    case "move":
      return move(state, focus, action.by);
    case "char":
      return character(state, focus, action.char);
    case "typed":
      return typedAnswer(state, focus, action.text);
    case "click":
      return click(state, focus, action.row);
    case "input":
      if (action.kind === "lineEnd" && focus.row === OWN_ROW && !answer.text && question.guess?.text)
        return { view: { mode: "text", staysOnOwnRow: true }, edits: [{ type: "text", q, text: question.guess.text }] };
      if (view.mode === "text") return { view, effect: { type: "feed", keys: [action.data] } };
      return action.kind === "paste" || (action.kind === "backspace" && (view.shortcut || answer.text))
        ? startTyping(state, focus, [action.data])
        : undefined;
    case "externalEditor":
      return startTyping({ ...state, view: { mode: view.mode } }, focus, [], { type: "externalEditor" });
    case "tickAll": {
      const all = ticks(question, answer).length === question.options.length;
      return question.multiple
        ? { view: ROWS, edits: [{ type: "picks", q, picks: all ? [] : [...question.options.keys()] }] }
        : undefined;
    }
    case "escape":
      return view.mode === "text" && question.options.length > 0 ? { view: ROWS } : undefined;
    default:
      return undefined;
  }
}
