import { applyEdits, type Edit } from "../../core/draft.ts";
import type { Draft } from "../../core/types.ts";
import { type Effect, focusOf, restingMode, type State, type View } from "./view.ts";

/** What an action comes to: the next view, edits to the draft, and at most one effect. */
export interface Step {
  view: View;
  edits?: Edit[];
  effect?: Effect;
}

export const ROWS: View = { mode: "rows" };

export function after({ form, draft }: State, edits: Edit[]): Draft {
  return applyEdits(form, draft, edits);
}

export function resting(state: State): View {
  return { mode: restingMode(focusOf(state)) };
}

export function goTo(state: State, q: number, earlier: Edit[] = []): Step {
  const edits: Edit[] = [...earlier, { type: "focus", q }];
  return { view: resting({ ...state, draft: after(state, edits) }), edits };
}
