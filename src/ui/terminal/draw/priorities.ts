// Who gets the panel's lines, from what must always show down to what only looks better.
import type { Claim } from "./budget.ts";
import type { Extra } from "./extras.ts";

export type Gap = "gapTop" | "gapContext" | "gapBody" | "gapPreview" | "gapHints";
type Row = "search" | "list" | "own" | "skip";
export type Area = Extra | Gap | Row | "tabs" | "source" | "question" | "context" | "preview" | "hints" | "border";
type Priorities = Record<string, Claim<Area>[]>;

/** The lines that the parts of any screen would fill. */
export interface Wants {
  source: number;
  hints: number;
  extras: [Extra, number][];
  /** The part with the cursor. */
  typing?: Area;
}

export interface QuestionWants extends Wants, Record<Exclude<Row, "list">, number> {
  focused: Row;
  /** The lines of the question that never scroll. */
  question: number;
  isQuestionWhole: boolean;
  context: number;
  /** The options by label alone, with the focused one described, and with all described. */
  list: { labels: number; compact: number; full: number };
  /** A preview under the options. One beside them takes its lines later. */
  preview: number;
  height: number;
}

const { min } = Math;
/** Eight lines of a plan, the name of its file, and the line that says how much more there is. */
const PLAN_LINES = 10;

function cursorAndMessage({ extras, typing }: Wants, most: number): Claim<Area>[] {
  return extras.flatMap(([part, want]) => (part === typing || part === "message" ? [[part, min(want, most)]] : []));
}

function entered({ extras }: Wants): Claim<Area>[] {
  const most: Partial<Record<Extra, number>> = { pictures: 8, window: 8, unmerged: 4, before: 3 };
  return extras.map(([part, want]) => [part, min(want, most[part] ?? 1)]);
}

export function questionPriorities(wants: QuestionWants): Priorities {
  const { list, own, context, preview, typing } = wants;
  const reading = (most: number): Claim<Area> => ({
    evenly: [
      ["context", min(context, most)],
      ["preview", min(preview, most)],
    ],
  });
  return {
    whereKeysGo: [[wants.focused, 1], ...cursorAndMessage(wants, 1), ["search", typing === "search" ? 1 : 0]],
    whatIsAskedAndSent: [
      ["question", 1],
      ["border", 1],
      ["tabs", 1],
      ["source", wants.source],
    ],
    waysToAnswer: [
      ["own", min(own, 1)],
      ["hints", 1],
      ["list", min(list.labels, 3)],
      ["question", wants.question],
    ],
    whatWasEntered: [["own", min(own, typing === "own" ? 8 : 1)], ...cursorAndMessage(wants, 8), ...entered(wants)],
    allRows: [
      ["skip", wants.skip],
      ["list", min(list.labels, 5)],
      ["search", wants.search],
      reading(2),
      ["list", min(list.compact, min(list.labels, 5) + 1)],
      ["context", wants.height >= 2 * PLAN_LINES && preview === 0 ? min(context, PLAN_LINES) : 0],
      ["hints", wants.hints],
      ["list", min(list.compact, min(list.labels, 7) + (preview > 0 && context > 0 ? 1 : 2))],
      ["own", own],
    ],
    enoughToRead: [
      reading(3),
      ["gapBody", context > 0 ? 1 : 0],
      reading(4),
      ["gapBody", 1],
      ["list", min(list.compact, list.labels + 4)],
    ],
    air: [
      ...wants.extras,
      ["gapPreview", preview > 0 ? 1 : 0],
      ["gapHints", 1],
      reading(6),
      { whole: ["list", list.full <= wants.height / 2 ? list.full : 0] },
      ["gapContext", context > 0 && wants.isQuestionWhole ? 1 : 0],
    ],
  };
}

/** What is left once the options have their height, `rows`. Beside them, a preview's share is what it has beyond that. */
export function remainingPriorities({ list, context }: QuestionWants, preview: number, rows?: number): Priorities {
  const reading = (most: number): Claim<Area> => ({
    evenly: [
      ["context", min(context, Math.max(8, most))],
      ["preview", min(preview - (rows ?? 0), most)],
    ],
  });
  return {
    moreToRead: [["context", min(context, rows ?? 0)], reading(rows ? 3 : 8), reading(Infinity)],
    descriptions: [{ whole: ["list", list.full] }, ["list", list.compact]],
    air: [["gapTop", 1]],
  };
}

export function reviewPriorities(wants: Wants, answers: number, height: number): Priorities {
  return {
    whereKeysGo: [["context", min(answers, 2)], ...cursorAndMessage(wants, 1)],
    whatIsSent: [
      ["tabs", 1],
      ["hints", 1],
      ["border", 1],
      ["source", wants.source],
      ...cursorAndMessage(wants, 8),
      ...entered(wants),
      ["context", min(answers, height - 6)],
    ],
    air: [
      ["question", 1],
      ["hints", wants.hints],
      ["context", answers],
      ...wants.extras,
      ["gapHints", 1],
      ["gapBody", 1],
      ["gapTop", 1],
    ],
  };
}
