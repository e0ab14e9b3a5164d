// Characters, pastes and Backspace. On the rows, a digit or a space chooses, and anything else starts a text.

import { optionForKey } from "../digits.ts";
import { withAnswer } from "../draft.ts";
import { activeField, type Focus, focusOf } from "../focus.ts";
import { takesPictureAlone } from "../receipt.ts";
import { OWN_ROW, SKIP_ROW } from "../rows.ts";
import { isSearchable, searchOptions } from "../search.ts";
import type { Draft, Question } from "../types.ts";
import { WORDS } from "../words.ts";
import { choose, withOption } from "./choose.ts";
import { input } from "./input.ts";
import type { Keystroke, Shortcut, State, Step } from "./step.ts";
import { focusRow } from "./travel.ts";

/** After this pause the person has seen what a digit picked or ticked, and the next key no longer continues it. */
const PAUSE_MS = 1000;

function canType(question: Question): boolean {
  return question.freeform || isSearchable(question);
}

/** Text at a question that takes none. "y", "n", "yes" and "no" go to the option that is named so, as at any prompt. */
function strayText({ draft, now }: State, focus: Focus, text: string): Step {
  const word = ["yes", "no"].find((each) => each.startsWith(text.toLowerCase()));
  const row = focus.question.multiple
    ? -1
    : focus.question.options.findIndex(({ label }) => label.toLowerCase() === word);
  const recent = { stray: { text, until: now + PAUSE_MS, isYesOrNo: row >= 0 } };
  if (row >= 0) return { draft: focusRow(draft, focus, row), recent };
  return { draft, recent, notice: { q: focus.q, message: WORDS.optionsOnly } };
}

/** Adds to the own answer, or starts a search. The keys of a shortcut turn back into the text that they were. */
function startText(state: State, focus: Focus, shortcut: Shortcut | undefined, edit: (text: string) => string): Step {
  const { q, question } = focus;
  const draft = shortcut ? withAnswer(state.draft, q, shortcut.before) : state.draft;
  // Words typed at an approval are the reason for a denial. In the note, their spaces and digits pick nothing.
  if (state.form.kind === "approval")
    return input({ ...state, draft }, "note", edit(focus.answer.note + (shortcut?.keys ?? "")));
  if (!canType(question)) return strayText(state, focus, edit(""));
  const { answer, row } = focusOf(state.form, draft) as Focus;
  if (question.secret) return { draft: focusRow(draft, focus, OWN_ROW), effect: { type: "passOn" } };
  const isOnOwn = row === OWN_ROW && question.freeform && (answer.row !== null || answer.text !== "");
  const field = isSearchable(question) && !isOnOwn ? "search" : "text";
  return input({ ...state, draft }, field, edit(answer[field] + (shortcut?.keys ?? "")));
}

/** The row that a key stands for. */
function rowForKey(question: Question, key: string, isSkipKey: boolean): number | undefined {
  if (!isSkipKey) return optionForKey(question, key);
  const labelled = question.options.findIndex(({ label }) => label === key);
  if (labelled >= 0) return labelled;
  return question.required || question.options.length === 0 ? undefined : SKIP_ROW;
}

/** Quick digits tick one option each in a multiple choice, unless together they are a search that finds something. */
function ticksOn(question: Question, keys: string): boolean {
  const findsOption = isSearchable(question) && searchOptions(question, keys).length > 0;
  return question.multiple && /^[\d０-９\s]+$/.test(keys) && !findsOption;
}

function onRows(state: State, focus: Focus, key: string, isSkipKey = false): Step {
  const { draft, recent, now } = state;
  const { q, question, answer, row } = focus;
  const last =
    recent.shortcut?.q === q && (canType(question) || state.form.kind === "approval") ? recent.shortcut : undefined;
  const quick = last && now < last.until ? last : undefined;
  // A letter starts a word however long the next one takes.
  const until = isSkipKey ? Infinity : Math.max(now + PAUSE_MS, quick?.until ?? 0);
  const after = (run: Shortcut | undefined, next: Draft): Step => ({
    draft: next,
    recent: { shortcut: { q, keys: (run?.keys ?? "") + key, before: run?.before ?? answer, until } },
  });
  if (/^\s$/.test(key)) {
    // In a single choice a space changes nothing after a digit, so it can wait for the word in "2 replicas".
    const run = question.multiple ? quick : last;
    if (run) return after(run, draft);
    if (row !== OWN_ROW) return { draft: choose(draft, focus, row) };
    if (!answer.text) return { draft };
  }
  const target = row === OWN_ROW && answer.row !== null ? undefined : rowForKey(question, key, isSkipKey);
  const isTyping = row === OWN_ROW && answer.text !== "";
  if (target !== undefined && !isTyping && (!quick || ticksOn(question, quick.keys + key)))
    return after(quick, target === SKIP_ROW ? focusRow(draft, focus, target) : choose(draft, focus, target));
  const continued = quick ?? (!question.multiple && /\s$/.test(last?.keys ?? "") ? last : undefined);
  return startText(state, focus, continued, (text) => text + key);
}

/** A picture's path or address alone, as a terminal pastes a dropped file and Pi a copied picture. */
const DROPPED_PICTURE = /^["']?(?:[/~]|file:|[a-z]:[/\\]).*\.(?:png|jpe?g|gif|webp)["']?\s*$/i;

/** Whether a paste goes to the note: a picture adds to an answer, and as an own text it would take the answer's place. */
function isForNote({ question, answer, entry, row }: Focus, text: string): boolean {
  const hasChosenOwnRow = row === OWN_ROW && (answer.row !== null || answer.text !== "");
  const isInTheWay = entry.kind !== "gap" || answer.search !== "" || !takesPictureAlone(question);
  return isInTheWay && !hasChosenOwnRow && DROPPED_PICTURE.test(text);
}

export function typeKey(state: State, key: Keystroke): Step {
  const { form, draft, recent } = state;
  const field = activeField(form, draft);
  const focus = focusOf(form, draft);
  const isSpace = key.type === "char" && key.text === " ";
  if (isSpace && field === "search" && focus && focus.row >= 0 && (recent.hasMoved || focus.answer.search === "")) {
    const chosen = { ...withOption(focus.question, focus.answer, focus.row), search: "" };
    return { draft: { ...withAnswer(draft, focus.q, chosen), field: "rows" } };
  }
  if (key.type === "paste" && focus && (field === "rows" || field === "search") && isForNote(focus, key.text)) {
    const note = [focus.answer.note, key.text.trim()].filter(Boolean).join("\n");
    return { draft: withAnswer(draft, focus.q, { note }) };
  }
  if (field !== "rows") return { draft, effect: { type: "passOn" } };
  // Words typed on the review have no question to go to, so they start the note rather than vanish.
  if (!focus)
    return key.type === "backspace" || isSpace ? { draft } : input(state, "requestNote", draft.note + key.text);
  const { stray } = recent;
  if (stray && key.type === "backspace") return { draft, recent: { stray: { ...stray, until: 0, isYesOrNo: false } } };
  // The spaces and digits of a sentence choose nothing.
  if (stray && key.type === "char" && state.now < stray.until) return strayText(state, focus, stray.text + key.text);
  if (key.type === "char") return onRows(state, focus, key.text, key.isSkipKey);
  const shortcut = recent.shortcut?.q === focus.q ? recent.shortcut : undefined;
  if (key.type === "paste")
    return startText(state, focus, shortcut?.keys.endsWith(" ") ? shortcut : undefined, (text) => text + key.text);
  if (shortcut) return { draft: withAnswer(draft, focus.q, shortcut.before) };
  const { text, aside } = focus.answer;
  return text && (!aside || focus.row === OWN_ROW) ? input(state, "text", text.replace(/.$/su, "")) : { draft };
}
