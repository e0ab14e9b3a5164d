// What every action means, decided once: a pure function from a draft and an action to the next draft.

import { nextUnanswered } from "../answers.ts";
import { offerOf, withOffer } from "../before.ts";
import { isRow, withAnswer } from "../draft.ts";
import { canPin, isPinned } from "../earlier.ts";
import { type Focus, focusOf } from "../focus.ts";
import { OWN_ROW } from "../rows.ts";
import type { Draft } from "../types.ts";
import { resolveUnmerged, withUnmerged } from "../unmerged.ts";
import { choose, clear, openOwn, tickAll, toggleSkip } from "./choose.ts";
import { addComment, removeComment, startComment, suggest } from "./comments.ts";
import { back, cancel, confirm, enter, submit } from "./finish.ts";
import { input } from "./input.ts";
import type { Action, State, Step, TextField } from "./step.ts";
import { enterQuestion, focusRow, goTo, leaveField, move } from "./travel.ts";
import { typeKey } from "./typing.ts";

function onQuestion({ form, draft }: State, change: (draft: Draft, focus: Focus) => Draft): Step {
  const focus = focusOf(form, draft);
  return { draft: focus ? change(draft, focus) : draft };
}

/** In a questionnaire, a skip goes on to the next question. */
function skip(state: State): Step {
  const { form } = state;
  const { draft } = onQuestion(state, toggleSkip);
  const goesOn = form.questions.length > 1 && focusOf(form, draft)?.entry.kind === "skipped";
  return { draft: goesOn ? goTo(form, draft, nextUnanswered(form, draft, draft.tab + 1)) : draft };
}

function open(state: State, field: TextField): Step {
  if (field === "text") return onQuestion(state, openOwn);
  const { draft } = state;
  return { draft: { ...leaveField(draft), field, askBackAside: draft.askBackAside && field !== "askBack" } };
}

export function reduce(before: State, action: Action): Step {
  const { form } = before;
  const isInQuestion = "q" in action && action.type !== "goto" && action.type !== "secret";
  const draft = isInQuestion ? enterQuestion(form, before.draft, action.q) : before.draft;
  const state = { ...before, draft };
  switch (action.type) {
    case "move":
      return { draft: move(form, draft, action.by), recent: { hasMoved: true } };
    case "tab": {
      const tabs = form.questions.length + 1;
      return { draft: tabs > 2 ? goTo(form, draft, (draft.tab + action.by + tabs) % tabs) : draft };
    }
    case "goto":
      return { draft: goTo(form, draft, action.q) };
    case "focus":
      return onQuestion(state, (_, focus) =>
        isRow(focus.question, action.row) ? focusRow(draft, focus, action.row) : draft,
      );
    case "choose":
      return onQuestion(state, (_, focus) => choose(draft, focus, action.row));
    case "tickAll":
      return onQuestion(state, tickAll);
    case "skip":
      return skip(state);
    case "clear":
      return onQuestion(state, clear);
    case "pin":
      return onQuestion(state, (_, { q, question, answer }) =>
        canPin(form, question) ? withAnswer(draft, q, { pinned: !isPinned(question, answer) }) : draft,
      );
    case "char":
    case "paste":
    case "backspace":
      return typeKey(state, action);
    case "open":
      return open(state, action.field);
    case "input":
      return input(state, action.field, action.text);
    case "editGuess": {
      const focus = focusOf(form, draft);
      const text = focus?.answer.text || focus?.question.guess?.text;
      return text ? input(state, "text", text) : { draft };
    }
    case "secret":
      return { draft: withAnswer(draft, action.q, { secret: action.path, state: "open", row: OWN_ROW }) };
    case "comment":
      return { draft: startComment(draft, action.passage) };
    case "suggest":
      return { draft: suggest(form, draft, action.text) };
    case "addComment":
      return { draft: addComment(draft, action.comment) };
    case "uncomment":
      return { draft: removeComment(draft, action.index) };
    case "takeOffer":
      return { draft: offerOf(form, draft) ? withOffer(form, draft) : withUnmerged(form, draft) };
    case "unmerged":
      return { draft: resolveUnmerged(leaveField(draft), action.index, action.isTaken) };
    case "enter":
      return enter(state);
    case "confirm":
      return confirm(state);
    case "escape":
      return back(state);
    case "send":
    case "clarify":
      return submit(form, draft, action.type);
    case "cancel":
      return cancel(state, action.isConfirmed);
  }
}
