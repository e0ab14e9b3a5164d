// What the panel knows beyond the shared draft, and the words in which keys talk to it.

import { focusedQuestion, focusedRow } from "../../core/draft.ts";
import { OWN_ROW, SKIP_ROW } from "../../core/rows.ts";
import { isSearchable, LONGEST_QUERY, type Matches, searchOptions } from "../../core/search.ts";
import type { AnswerDraft, Draft, Form, Intent, Question } from "../../core/types.ts";

/** Where keys go: to the rows, to one of the three text fields, or to the full-height reader. */
export type Mode = "rows" | "text" | "note" | "askBack" | "reading";

export interface View {
  mode: Mode;
  /** Digits or Shift+S that acted as a shortcut, and the answer before them: typing on takes them back. */
  shortcut?: { keys: string; before: AnswerDraft };
  /** Searches that Space ended with a tick, and the answer before them: they may yet turn out to be a sentence. */
  words?: { keys: string; before: AnswerDraft };
  /** The answer before the person began to type over it. It comes back if they delete all of that. */
  displaced?: AnswerDraft;
  /** The last key took a tick away, which Enter must not put back. */
  hasUnticked?: boolean;
  /** The person went to the own-answer row, so a search does not move the focus from it. */
  staysOnOwnRow?: boolean;
  cancelArmed?: boolean;
  message?: string;
}

export type Action =
  | { type: "move" | "tab" | "scroll" | "page"; by: number }
  | { type: "goto"; q: number }
  | { type: "click"; row: number }
  /** One printable character. */
  | { type: "char"; char: string }
  /** A paste, or a key of Pi's editor. */
  | { type: "input"; data: string; kind: "paste" | "backspace" | "lineEnd" | "other" }
  /** The active field's text changed. */
  | { type: "typed"; text: string }
  | { type: "enter" | "escape" | "cancel" | "tickAll" | "note" | "askBack" | "expand" }
  | { type: "window" | "nextRequest" | "externalEditor" };

export type Effect =
  | { type: "submit"; intent: Intent }
  | { type: "feed"; keys: string[] }
  | { type: "scroll" | "page" | "section"; by: number }
  | { type: "putAway" | "window" | "nextRequest" | "externalEditor" };

export interface State {
  form: Form;
  draft: Draft;
  view: View;
}

/** The focused question. There is none on the Submit tab. */
export interface Focus {
  q: number;
  question: Question;
  answer: AnswerDraft;
  row: number;
}

export function focusOf({ form, draft }: Pick<State, "form" | "draft">): Focus | undefined {
  const q = focusedQuestion(form, draft);
  const [question, answer] = [form.questions[q], draft.answers[q]];
  if (!question || !answer) return undefined;
  return { q, question, answer, row: focusedRow(question, answer) };
}

/** The mode in which a question opens: in its field where the person was, or has to be, typing. */
export function restingMode(focus: Focus | undefined): Mode {
  if (!focus) return "rows";
  const { question, answer, row } = focus;
  if (row === OWN_ROW) return question.options.length === 0 || answer.text ? "text" : "rows";
  return isSearchable(question) && answer.text && answer.state === "open" && row >= 0 && !question.multiple
    ? "text"
    : "rows";
}

/** The text that filters the list just now. */
export function filterOf({ question, answer }: Focus, mode: Mode): string {
  return mode === "text" && isSearchable(question) ? answer.text : "";
}

const searches = new WeakMap<Question, Map<string, Matches>>();

/** A key's reducer and its frame ask for the same search, and Backspace for the one before. */
export function search(question: Question, text: string): Matches {
  const known = searches.get(question) ?? new Map<string, Matches>();
  searches.set(question, known);
  for (const earlier of known.keys()) if (!text.startsWith(earlier)) known.delete(earlier);
  const matches = known.get(text) ?? searchOptions(question, text);
  if (text.length <= LONGEST_QUERY) known.set(text, matches);
  return matches;
}

/** The rows after the options that can take the focus. */
export function trailingRows(question: Question): number[] {
  return [...(question.freeform ? [OWN_ROW] : []), ...(question.required ? [] : [SKIP_ROW])];
}
