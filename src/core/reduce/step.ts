// What goes into the reducer, and what comes out.
import type { AnswerDraft, Comment, Draft, FieldName, Form, Intent, Passage } from "../types.ts";

export type TextField = Exclude<FieldName, "rows">;

/** One printable character, a paste, or Backspace, wherever the focus is. `isSkipKey`: the surface's key for Skip. */
export type Keystroke = { type: "char" | "paste"; text: string; isSkipKey?: boolean } | { type: "backspace" };

/** `q` is a question's position. Without it, an action is for the focused question. */
export type Action =
  /** Up or Down. In a questionnaire it goes on into the next question. */
  | { type: "move"; by: 1 | -1 }
  /** The next or previous question, wrapping through the review. */
  | { type: "tab"; by: 1 | -1 }
  /** A question, or one past the last for the review. */
  | { type: "goto"; q: number }
  /** The surface's own focus came to a row. That answers nothing. */
  | { type: "focus"; q: number; row: number }
  /** A click on a row: picks or ticks an option, opens the own answer, or skips and takes that back. */
  | { type: "choose"; q?: number; row: number }
  /** Ticks all the listed options, or none; skips, or takes that back; takes back the answer, and keeps its text aside. */
  | { type: "tickAll" | "skip" | "clear"; q?: number }
  /** Pins the answer, or takes that back. */
  | { type: "pin"; q?: number }
  | Keystroke
  /** Puts the cursor in a field. */
  | { type: "open"; q?: number; field: Exclude<TextField, "comment"> }
  /** A field's whole text, after its box changed it. */
  | { type: "input"; q?: number; field: TextField; text: string }
  /** Puts a suggested text in the own answer, for editing. */
  | { type: "editGuess"; q?: number }
  /** A secret's value is in this file now; with an empty path, in none. */
  | { type: "secret"; q: number; path: string }
  /** Starts a comment on a passage, or edits the one that is there. */
  | { type: "comment"; passage: Passage }
  /** The whole text that the comment being typed suggests for its lines. An empty one deletes them. */
  | { type: "suggest"; text: string }
  | { type: "addComment"; comment: Comment }
  | { type: "uncomment"; index: number }
  /** Fills in the entries that the request offers from an earlier one, or else takes all `unmerged` ones. */
  | { type: "takeOffer" }
  /** Takes one of the draft's `unmerged` entries after all, or discards it. */
  | { type: "unmerged"; index: number; isTaken: boolean }
  | { type: "enter" | "escape" }
  /** Goes on as Enter does, but with the answer as it stands, wherever the focus is. */
  | { type: "confirm"; q?: number }
  /** Submit, which never picks the focused row; and the sending of the Ask back. */
  | { type: "send" | "clarify" }
  | { type: "cancel"; isConfirmed?: boolean };

export type Effect =
  | { type: "submit"; intent: Intent }
  /** The key is for the text box that has the cursor, which then reports its `input`. */
  | { type: "passOn" }
  /** Put the request away. It stays open. */
  | { type: "later" }
  /** Something was entered, so check first. The same action again, or one with `isConfirmed`, cancels. */
  | { type: "confirmCancel" };

/** Keys that picked, ticked or went to Skip, and the answer before them: they may yet turn out to start a text. */
export interface Shortcut {
  q: number;
  keys: string;
  before: AnswerDraft;
  /** Until when the next key continues them, in milliseconds. */
  until: number;
}

/** What one action leaves for the next, and for no later one. It is not worth keeping over a reload. */
export interface Recent {
  shortcut?: Shortcut;
  /** An arrow moved the focus, so a space chooses that row even in a search. */
  hasMoved?: boolean;
  /** Enter was pressed in a text field, so a second one may be meant for the text. */
  hasLeftText?: boolean;
  /** Text that was typed at a question that takes none, and until when the next key continues it. */
  stray?: { text: string; until: number; isYesOrNo: boolean };
  /** What the person was asked to do once more. */
  asked?: "cancel" | "command";
}

export interface State {
  form: Form;
  draft: Draft;
  recent: Recent;
  /** In milliseconds. */
  now: number;
  /** Whether a text is one of the host's own commands, which the person may have meant to run. */
  isCommand?(text: string): boolean;
}

export interface Notice {
  message: string;
  /** The question that it is about. */
  q?: number;
}

export interface Step {
  draft: Draft;
  recent?: Recent;
  notice?: Notice;
  effect?: Effect;
}
