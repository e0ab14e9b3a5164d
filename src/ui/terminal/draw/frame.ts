// Lays the panel out. What must always show gets its line first; context and previews take what is left.
import { visibleWidth } from "@earendil-works/pi-tui";
import { OWN_ROW, SKIP_ROW } from "../../../core/rows.ts";
import { type Focus, focusOf } from "../view.ts";
import { Budget } from "./budget.ts";
import { contextPane, previewPane, questionDocument, readerSections } from "./documents.ts";
import { askBackRow, fixed, NOTHING, noteRow, ownRow, picturesRow, type Stretch } from "./fields.ts";
import { hintLines } from "./hints.ts";
import { cut, pad, wrap } from "./lines.ts";
import { gutter, OptionList } from "./options.ts";
import type { Pane } from "./pane.ts";
import { reviewPane } from "./review.ts";
import { BLANK, type Frame, type Line, plainLines, type Scene, shifted } from "./scene.ts";
import { questionTabs, rule, tabStrip } from "./tabs.ts";

type Extra = "note" | "askBack" | "pictures" | "window" | "message";
type Gap = "gapTop" | "gapContext" | "gapBody" | "gapPreview" | "gapHints";
type Part = Extra | Gap | "tabs" | "question" | "context" | "list" | "own" | "skip" | "preview" | "hints" | "border";

/** From this width on, a preview stands beside the options. */
const WIDE = 96;

interface Body extends Frame {
  /** Whether anything is cut that the reader would show. */
  overflows: boolean;
}

function extrasOf(scene: Scene, focus: Focus | undefined): Record<Extra, Stretch> {
  const { theme, width, view, window } = scene;
  const text = (color: "muted" | "warning", ...lines: (string | undefined)[]): Stretch =>
    fixed(plainLines(lines.flatMap((line) => (line ? wrap(theme.fg(color, line), width) : []))));
  return {
    note: noteRow(scene, focus),
    askBack: askBackRow(scene),
    pictures: picturesRow(scene, focus),
    window: text("muted", window?.address && `Window: ${window.address}`, window?.note),
    message: text("warning", view.message),
  };
}

function skipRow(scene: Scene, focus: Focus, width: number): Stretch {
  const { theme } = scene;
  const { question, answer, row } = focus;
  if (question.required) return NOTHING;
  const mark = answer.state === "skipped" ? theme.fg("success", " ✓") : "";
  const text =
    gutter(scene, focus, { focused: row === SKIP_ROW }) +
    theme.fg(row === SKIP_ROW ? "accent" : "muted", "Skip") +
    mark;
  return fixed(plainLines([text], { from: 0, to: width, click: { type: "click", row: SKIP_ROW } }));
}

/** The height of a question's tallest preview, so that the panel keeps its size as the focus moves. */
function previewWant(scene: Scene, focus: Focus, width: number): number {
  return scene.memory.layout(`previews ${focus.q}`, () => {
    const rows = focus.question.options.flatMap((option, row) => (option.preview ? [row] : []));
    return Math.max(0, ...rows.slice(0, 10).map((row) => previewPane(scene, { ...focus, row }, width).want(80)));
  });
}

function gap(budget: Budget<Part>, part: Gap): Line[] {
  return budget.of(part) > 0 ? [BLANK] : [];
}

function drawPreview(scene: Scene, pane: Pane, width: number, height: number): Line[] {
  const lines = pane.draw(scene.theme, width, height, "preview");
  return Array.from({ length: height }, (_, index) =>
    shifted(lines[index] ?? BLANK, scene.theme.fg("borderMuted", "│ "), 2),
  );
}

function beside(left: Line[], right: Line[], column: number): Line[] {
  return right.map((line, index) => {
    const { text, zones = [] } = left[index] ?? BLANK;
    const moved = shifted(line, `${pad(text, column - 2)}\x1b[0m  `, column);
    return { text: moved.text, zones: [...zones, ...(moved.zones ?? [])] };
  });
}

function drawQuestion(scene: Scene, focus: Focus, budget: Budget<Part>, grantExtras: (stage: number) => void): Body {
  const { theme, width, height, memory } = scene;
  const hasPreviews = memory.layout(`has previews ${focus.q}`, () =>
    focus.question.options.some((option) => option.preview),
  );
  const isBeside = hasPreviews && width >= WIDE;
  const listWidth = isBeside ? Math.round(width * 0.44) : width;
  const previewWidth = isBeside ? width - listWidth - 4 : width - 2;
  const list = new OptionList(scene, focus, listWidth);
  const { labels, compact, full } = list.wants;
  const own = ownRow(scene, focus, listWidth);
  const skip = skipRow(scene, focus, listWidth);
  const question = questionDocument(scene, focus);
  const preview = previewPane(scene, focus, previewWidth);
  const previewLines = hasPreviews ? previewWant(scene, focus, previewWidth) : 0;

  budget.grant(focus.row === OWN_ROW ? "own" : focus.row === SKIP_ROW ? "skip" : "list", 1);
  grantExtras(0);
  for (const part of ["question", "tabs"] as const) budget.grant(part, 1);
  budget.grant("own", Math.min(1, own.want));
  budget.grant("hints", 1);
  budget.grant("list", Math.min(labels, 3));
  budget.grant("own", Math.min(own.want, scene.field ? 8 : 1));
  grantExtras(1);
  budget.grant("question", Math.min(question.measure(4), height < 14 ? 2 : 3));
  const context = contextPane(scene, focus, budget.of("question"));
  const contextLines = context.want(height);
  const stacked = isBeside ? 0 : previewLines;
  const grants: [Part, number][] = [
    ["border", 1],
    ["skip", skip.want],
    ["list", Math.min(labels, 5)],
    ["context", Math.min(contextLines, 2)],
    ["preview", Math.min(stacked, 2)],
    ["list", Math.min(compact, Math.min(labels, 7) + (stacked > 0 && contextLines > 0 ? 1 : 2))],
    ["own", own.want],
    ["preview", Math.min(stacked, 3)],
    ["gapBody", contextLines > 0 ? 1 : 0],
  ];
  for (const [part, lines] of grants) budget.grant(part, lines);
  budget.share([
    ["context", Math.min(contextLines, 4)],
    ["preview", Math.min(stacked, 4)],
  ]);
  budget.grant("gapBody", 1);
  budget.grant("list", Math.min(compact, labels + 4));
  budget.grant("gapHints", 1);
  if (width < WIDE) budget.grant("hints", 2);
  budget.share([
    ["context", Math.min(contextLines, 6)],
    ["preview", Math.min(stacked, 6)],
  ]);
  if (stacked > 0) budget.grant("gapPreview", 1);
  if (full <= height / 2) budget.grantWhole("list", full);
  if (contextLines > 0 && question.measure(4) <= budget.of("question")) budget.grant("gapContext", 1);
  // Beside the options, the preview's share is what it has beyond their height.
  const leftHeight = (): number => budget.of("list") + budget.of("own") + budget.of("skip");
  const previewTotal = (): number => (isBeside ? previewLines - leftHeight() : previewLines);
  if (isBeside) budget.grant("context", Math.min(contextLines, leftHeight()));
  for (const most of [isBeside ? 3 : 8, Infinity]) {
    budget.share([
      ["context", Math.min(contextLines, Math.max(8, most))],
      ["preview", Math.min(previewTotal(), most)],
    ]);
    budget.grant("gapTop", 1);
  }
  budget.grantWhole("list", full);
  budget.grant("list", compact);
  budget.grant("hints", 2);

  const rows = [...list.draw(budget.of("list")), ...own.draw(budget.of("own")), ...skip.draw(budget.of("skip"))];
  const previewHeight = budget.of("preview") + (isBeside ? rows.length : 0);
  const drawn = drawPreview(scene, preview, previewWidth, previewHeight);
  const lines = [
    ...plainLines(question.slice(0, budget.of("question"))),
    ...gap(budget, "gapContext"),
    ...context.draw(theme, width, budget.of("context"), "context"),
    ...gap(budget, "gapBody"),
    ...(isBeside ? beside(rows, drawn, listWidth + 2) : [...rows, ...gap(budget, "gapPreview"), ...drawn]),
  ];
  return {
    lines,
    panes: [preview, context],
    overflows: preview.overflows || context.overflows || (compact > labels && budget.of("list") < compact),
  };
}

function drawReview(scene: Scene, budget: Budget<Part>, grantExtras: (stage: number) => void): Body {
  const { theme, width, height } = scene;
  const review = reviewPane(scene);
  budget.grant("context", Math.min(2, review.want(2)));
  grantExtras(0);
  for (const part of ["tabs", "hints"] as const) budget.grant(part, 1);
  grantExtras(1);
  budget.grant("context", review.want(Math.max(1, height - 6)));
  for (const part of ["border", "question", "gapHints", "gapBody"] as const) budget.grant(part, 1);
  budget.grant("context", review.want(height));
  budget.grant("hints", 2);
  budget.grant("gapTop", 1);
  const title = budget.of("question") > 0 ? [{ text: theme.bold("Send these answers?") }] : [];
  const lines = [...title, ...gap(budget, "gapBody"), ...review.draw(theme, width, budget.of("context"), "answers")];
  return { lines, panes: [review], overflows: false };
}

function drawReader(scene: Scene, outer: number): { top: Line; body: Frame; hints: string[] } {
  const sections = readerSections(scene, focusOf(scene));
  const active = ((scene.section % sections.length) + sections.length) % sections.length;
  const { pane, name } = sections[active] as (typeof sections)[number];
  const tabs = sections.map(({ name: label }, index) => ({
    label,
    click: { type: "tab" as const, by: index - active },
  }));
  const lines = pane.draw(scene.theme, scene.width, pane.want(Math.max(1, scene.height - 3)), name.toLowerCase());
  return {
    top: tabStrip(scene, tabs, active, outer),
    body: { lines, panes: [pane] },
    hints: hintLines(scene, false, sections.length),
  };
}

/** `outer` is the terminal's width, margins included. */
export function drawPanel(scene: Scene, outer: number): Frame {
  const margin = " ".repeat(Math.floor((outer - scene.width) / 2));
  const framed = (top: Line[], inside: Line[], hasBorder: boolean, panes: Pane[]): Frame => {
    const all = [
      ...top,
      ...inside.map((line) => shifted(line, margin, visibleWidth(margin))),
      ...(hasBorder ? [{ text: rule(scene, outer) }] : []),
    ];
    return { lines: all.slice(0, scene.height).map(({ text, zones }) => ({ text: cut(text, outer), zones })), panes };
  };
  if (scene.view.mode === "reading") {
    const { top, body, hints } = drawReader(scene, outer);
    return framed([top], [...body.lines, ...plainLines(hints.slice(0, 1))], true, body.panes);
  }
  const focus = focusOf(scene);
  const budget = new Budget<Part>(scene.height);
  const extras = Object.entries(extrasOf(scene, focus)) as [Extra, Stretch][];
  // First a line for the field with the cursor and for a message; later all that each of them wants.
  const grantExtras = (stage: number): void => {
    for (const [part, { want }] of extras) {
      const isUrgent = part === scene.view.mode || part === "message";
      budget.grant(part, Math.min(want, stage === 0 ? Number(isUrgent) : isUrgent || part === "window" ? 8 : 1));
    }
  };
  const body = focus ? drawQuestion(scene, focus, budget, grantExtras) : drawReview(scene, budget, grantExtras);
  const inside = [
    ...gap(budget, "gapTop"),
    ...body.lines,
    ...extras.flatMap(([part, stretch]) => stretch.draw(budget.of(part))),
    ...gap(budget, "gapHints"),
    ...plainLines(hintLines(scene, body.overflows).slice(0, budget.of("hints"))),
  ];
  return framed(budget.of("tabs") > 0 ? [questionTabs(scene, outer)] : [], inside, budget.of("border") > 0, body.panes);
}
