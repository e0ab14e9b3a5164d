// Lays the panel out.

import type { Focus } from "../../../core/focus.ts";
import { OWN_ROW, SKIP_ROW } from "../../../core/rows.ts";
import { sourceText } from "../../../core/source.ts";
import { oneLine } from "../../../core/text.ts";
import { WORDS } from "../../../core/words.ts";
import { Budget } from "./budget.ts";
import { contextPane, previewPane, questionDocument } from "./documents.ts";
import { extrasOf } from "./extras.ts";
import { hintLines } from "./hints.ts";
import { cut, pad } from "./lines.ts";
import { OptionList } from "./options.ts";
import type { Pane } from "./pane.ts";
import {
  type Area,
  type Gap,
  type QuestionWants,
  questionPriorities,
  remainingPriorities,
  reviewPriorities,
  type Wants,
} from "./priorities.ts";
import { reviewPane } from "./review.ts";
import { ownRow, searchRow, skipRow } from "./rows.ts";
import { BLANK, type Frame, type PanelLine, plainLines, type Scene, shifted } from "./scene.ts";
import { sendsBorder } from "./sends.ts";
import { questionTabs } from "./tabs.ts";

/** From this width on, a preview stands beside the options. */
const WIDE = 96;
/**
 * The height that options need when their descriptions are long, and a context when it is long, or shares its column
 * with a preview or the reply to an Ask back.
 */
const CROWDED_HEIGHT = 21;
/** The two borders, the own answer, Skip, two lines of hints and three gaps. */
const AROUND_OPTIONS = 9;

export interface Room {
  /** The terminal's width, margins included. */
  outer: number;
  /** The lines that the panel keeps to, and the most that it may take. */
  usual: number;
  most: number;
}

interface Body extends Frame {
  budget: Budget<Area>;
  /** Whether anything is cut that the reader would show. */
  overflows: boolean;
}

/** The height of a question's tallest preview, so that the panel keeps its size as the focus moves. */
function previewWant(scene: Scene, focus: Focus, width: number): number {
  return scene.memory.layout(`previews ${focus.q}`, () => {
    const rows = focus.question.options.flatMap((option, row) => (option.preview ? [row] : []));
    return Math.max(0, ...rows.slice(0, 10).map((row) => previewPane(scene, { ...focus, row }, width).want(80)));
  });
}

function gap(budget: Budget<Area>, part: Gap): PanelLine[] {
  return budget.of(part) > 0 ? [BLANK] : [];
}

function drawPreview(scene: Scene, pane: Pane, width: number, height: number): PanelLine[] {
  const lines = pane.draw(scene.theme, width, height, "preview");
  return Array.from({ length: height }, (_, index) =>
    shifted(lines[index] ?? BLANK, scene.theme.fg("borderMuted", "│ "), 2),
  );
}

function beside(left: PanelLine[], right: PanelLine[], column: number): PanelLine[] {
  return right.map((line, index) => {
    const { text, zones = [] } = left[index] ?? BLANK;
    const moved = shifted(line, `${pad(text, column - 2)}\x1b[0m  `, column);
    return { text: moved.text, zones: [...zones, ...(moved.zones ?? [])] };
  });
}

function focusedPart({ question, row }: Focus): QuestionWants["focused"] {
  if (row === OWN_ROW) return question.freeform ? "own" : "search";
  return row === SKIP_ROW ? "skip" : "list";
}

function drawQuestion(scene: Scene, focus: Focus, common: Wants, { usual, most }: Room): Body {
  const { theme, width } = scene;
  const hasPreviews = focus.question.options.some((option) => option.preview);
  const isBeside = hasPreviews && width >= WIDE;
  const listWidth = isBeside ? Math.round(width * 0.44) : width;
  const previewWidth = isBeside ? width - listWidth - 4 : width - 2;
  const list = new OptionList(scene, focus, listWidth);
  const [search, own, skip] = [
    searchRow(scene, focus, listWidth),
    ownRow(scene, focus, listWidth),
    skipRow(scene, focus, listWidth),
  ];
  const question = questionDocument(scene, focus);
  const pinned = Math.min(question.measure(4), usual < 9 ? 1 : usual < 14 ? 2 : 3);
  const context = contextPane(scene, focus, pinned);
  const preview = previewPane(scene, focus, previewWidth);
  const previewLines = hasPreviews ? previewWant(scene, focus, previewWidth) : 0;
  const reasonLines = scene.source && !scene.form.context ? common.source + context.want(usual) : 0;
  const isCrowded =
    (scene.form.reply ?? scene.form.command) !== undefined ||
    pinned + reasonLines + list.wants.full + AROUND_OPTIONS > usual ||
    context.want(usual) > (hasPreviews && !isBeside ? 0 : usual / 3);
  const height = isCrowded ? Math.min(most, Math.max(usual, CROWDED_HEIGHT)) : usual;
  const wants: QuestionWants = {
    ...common,
    focused: focusedPart(focus),
    question: pinned,
    isQuestionWhole: question.measure(4) <= pinned,
    context: context.want(height),
    search: search.want,
    list: list.wants,
    own: own.want,
    skip: skip.want,
    preview: isBeside ? 0 : previewLines,
    height,
  };
  const budget = new Budget<Area>(height).serve(questionPriorities(wants));
  const rowsHeight = budget.of("search") + budget.of("list") + budget.of("own") + budget.of("skip");
  budget.serve(remainingPriorities(wants, previewLines, isBeside ? rowsHeight : undefined));

  const rows = [
    ...search.draw(budget.of("search")),
    ...list.draw(budget.of("list")),
    ...own.draw(budget.of("own")),
    ...skip.draw(budget.of("skip")),
  ];
  const drawn = drawPreview(scene, preview, previewWidth, budget.of("preview") + (isBeside ? rows.length : 0));
  const lines = [
    ...plainLines(question.slice(0, budget.of("question"))),
    ...gap(budget, "gapContext"),
    ...context.draw(theme, width, budget.of("context"), "context"),
    ...gap(budget, "gapBody"),
    ...(isBeside ? beside(rows, drawn, listWidth + 2) : [...rows, ...gap(budget, "gapPreview"), ...drawn]),
  ];
  const { labels, compact } = wants.list;
  const overflows = preview.overflows || context.overflows || (compact > labels && budget.of("list") < compact);
  return { lines, panes: [preview, context], budget, overflows };
}

function drawReview(scene: Scene, wants: Wants, { usual }: Room): Body {
  const { theme, width } = scene;
  const review = reviewPane(scene);
  const budget = new Budget<Area>(usual).serve(reviewPriorities(wants, review.want(usual), usual));
  const title = budget.of("question") > 0 ? [{ text: theme.bold(WORDS.review) }] : [];
  const lines = [...title, ...gap(budget, "gapBody"), ...review.draw(theme, width, budget.of("context"), "answers")];
  return { lines, panes: [review], budget, overflows: false };
}

export function drawPanel(scene: Scene, room: Room): Frame {
  const { theme, focus, field, source } = scene;
  const extras = extrasOf(scene);
  const allHints = hintLines(scene, true);
  const wants: Wants = {
    source: source ? 1 : 0,
    hints: allHints.length,
    extras: extras.map(([part, { want }]) => [part, want]),
    typing: field === "text" ? "own" : field === "rows" || field === "comment" ? undefined : field,
  };
  const { budget, ...body } = focus ? drawQuestion(scene, focus, wants, room) : drawReview(scene, wants, room);
  const margin = " ".repeat(Math.floor((room.outer - scene.width) / 2));
  const inside = [
    ...(source && budget.of("source") > 0
      ? [{ text: theme.fg("warning", `From ${sourceText(source)} · ${oneLine(source.cwd)}`) }]
      : []),
    ...gap(budget, "gapTop"),
    ...body.lines,
    ...extras.flatMap(([part, stretch]) => stretch.draw(budget.of(part))),
    ...gap(budget, "gapHints"),
    ...plainLines((body.overflows ? allHints : hintLines(scene, false)).slice(0, budget.of("hints"))),
  ];
  const lines = [
    ...(budget.of("tabs") > 0 ? [questionTabs(scene, room.outer)] : []),
    ...inside.map((line) => shifted(line, margin, margin.length)),
    ...(budget.of("border") > 0 ? [sendsBorder(scene, room.outer)] : []),
  ];
  return { lines: lines.map(({ text, zones }) => ({ text: cut(text, room.outer), zones })), panes: body.panes };
}
