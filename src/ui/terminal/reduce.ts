// The panel's behaviour, as a pure function of its state and an action.
import { hasEntries } from "../../core/draft.ts";
import { onQuestion } from "./reduce-question.ts";
import { goTo, ROWS, resting, type Step } from "./step.ts";
import { type Action, focusOf, type State, type View } from "./view.ts";

/** In the note or the Ask back field. */
function inSideField(state: State, action: Action): Step | undefined {
  const { view } = state;
  switch (action.type) {
    case "char":
      return { view, effect: { type: "feed", keys: [action.char] } };
    case "input":
      return { view, effect: { type: "feed", keys: [action.data] } };
    case "externalEditor":
      return { view, effect: action };
    case "typed": {
      const { text } = action;
      return {
        view,
        edits: [view.mode === "note" ? { type: "note", q: focusOf(state)?.q, text } : { type: "askBack", text }],
      };
    }
    case "enter":
      return view.mode === "askBack"
        ? { view, effect: { type: "submit", intent: "clarify" } }
        : { view: resting(state) };
    case "escape":
    case "move":
      return { view: resting(state) };
    default:
      return undefined;
  }
}

function whileReading(state: State, action: Action): Step | undefined {
  const { view } = state;
  if (action.type === "move") return { view, effect: { type: "scroll", by: action.by } };
  if (action.type === "tab") return { view, effect: { type: "section", by: action.by } };
  if (action.type === "char" && action.char === " ") return { view, effect: { type: "page", by: 1 } };
  // The options are out of sight, so Enter only brings them back.
  if (["enter", "escape", "expand"].includes(action.type)) return { view: resting(state) };
  const isTyping = action.type === "char" || (action.type === "input" && action.kind === "paste");
  return isTyping ? reduce({ ...state, view: resting(state) }, action) : undefined;
}

function onSubmitTab(action: Action): Step | undefined {
  if (action.type === "enter") return { view: ROWS, effect: { type: "submit", intent: "send" } };
  if (action.type === "move") return { view: ROWS, effect: { type: "scroll", by: action.by } };
  // Words typed here have no question to go to, so they start the note rather than vanish.
  const data =
    action.type === "char" ? action.char : action.type === "input" && action.kind === "paste" ? action.data : " ";
  return data === " " ? undefined : { view: { mode: "note" }, effect: { type: "feed", keys: [data] } };
}

function anywhere(state: State, action: Action, cancelArmed: boolean): Step {
  const { form, draft } = state;
  const view: View = { mode: state.view.mode, staysOnOwnRow: state.view.staysOnOwnRow };
  const tabs = form.questions.length + 1;
  switch (action.type) {
    case "tab":
      return tabs > 2 ? goTo(state, (draft.tab + action.by + tabs) % tabs) : { view };
    case "goto":
      return goTo(state, action.q);
    case "note":
    case "askBack":
      return { view: view.mode === action.type ? resting(state) : { mode: action.type } };
    case "expand":
      return { view: { mode: "reading" } };
    case "escape":
      return { view, effect: { type: "putAway" } };
    case "cancel":
      if (cancelArmed || !hasEntries(draft)) return { view, effect: { type: "submit", intent: "cancel" } };
      return { view: { ...view, cancelArmed: true, message: "Press ctrl+c again to cancel the request." } };
    case "scroll":
    case "page":
      return { view, effect: { type: action.type, by: action.by } };
    case "window":
    case "nextRequest":
      return { view, effect: { type: action.type } };
    case "click":
      return reduce({ ...state, view: ROWS }, focusOf(state) ? action : { type: "move", by: 0 });
    case "move":
    case "char":
    case "input":
    case "typed":
    case "enter":
    case "tickAll":
    case "externalEditor":
      return { view };
  }
}

export function reduce(before: State, action: Action): Step {
  const { cancelArmed = false, message: _shownOnce, ...view } = before.view;
  const state = { ...before, view };
  const focus = focusOf(state);
  let step: Step | undefined;
  if (view.mode === "reading") step = whileReading(state, action);
  else if (view.mode === "note" || view.mode === "askBack") step = inSideField(state, action);
  else step = focus ? onQuestion(state, focus, action) : onSubmitTab(action);
  return step ?? anywhere(state, action, cancelArmed);
}
