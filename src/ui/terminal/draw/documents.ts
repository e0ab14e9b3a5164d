// The texts that scroll: context, previews, and everything in full for the reader.
import { highlightCode } from "@earendil-works/pi-coding-agent";
import { background } from "../../../core/background.ts";
import { markdownBlocks, previewBlocks } from "../../../core/document/index.ts";
import { clean } from "../../../core/text.ts";
import { KEYS } from "../keys.ts";
import { blockParts, type Document, joinParts, type Part, textParts } from "../markdown/document.ts";
import type { Focus } from "../view.ts";
import { inline } from "./lines.ts";
import { Pane } from "./pane.ts";
import type { Scene } from "./scene.ts";

export interface Section {
  name: string;
  pane: Pane;
}

function pane({ memory }: Scene, key: string, make: () => Document): Pane {
  return new Pane(memory.layout(key, make), memory.position(key));
}

function questionParts({ theme, width }: Scene, { question }: Focus): Part[] {
  return textParts(question.question, width, (piece) => theme.bold(inline(theme, piece, "text")));
}

function contextParts({ theme, width, form, window }: Scene, focus: Focus | undefined): Part[][] {
  const shared = window ? (form.context ?? "") : background(form, `which ${KEYS.window} opens in a window`);
  return [focus?.question.detail ?? "", shared].map((source) =>
    blockParts({ theme, highlight: highlightCode }, markdownBlocks(source), width),
  );
}

function previewParts({ theme }: Scene, { question, row }: Focus, width: number): Part[] {
  const preview = question.options[row]?.preview;
  return preview ? blockParts({ theme, highlight: highlightCode }, previewBlocks(preview), width) : [];
}

export function questionDocument(scene: Scene, focus: Focus): Document {
  return scene.memory.layout(`question ${focus.q}`, () => joinParts(questionParts(scene, focus)));
}

/** What stands under the first `pinned` lines of the question: the rest of it, its detail and the context. */
export function contextPane(scene: Scene, focus: Focus, pinned: number): Pane {
  const question = questionDocument(scene, focus);
  const isLong = question.measure(pinned + 1) > pinned;
  const isShared = !isLong && !focus.question.detail;
  const key = `context ${isShared ? "" : `${focus.q} ${pinned}`} ${Boolean(scene.window)}`;
  return pane(scene, key, () => {
    const [first, ...others] = questionParts(scene, focus);
    const rest: Part[] = isLong && first ? [() => first().slice(pinned), ...others] : [];
    return joinParts(rest, ...contextParts(scene, focus));
  });
}

export function previewPane(scene: Scene, focus: Focus, width: number): Pane {
  return pane(scene, `preview ${focus.q} ${focus.row}`, () => joinParts(previewParts(scene, focus, width)));
}

/** The reader's sections, the most likely to be wanted first. */
export function readerSections(scene: Scene, focus: Focus | undefined): Section[] {
  const { theme, width, form } = scene;
  const prose = (text: string | undefined, color: "text" | "muted" | "success"): Part[] =>
    textParts(text ?? "", width, (piece) => inline(theme, piece, color));
  const context: Section = {
    name: "Context",
    pane: pane(scene, `all context ${focus?.q} ${Boolean(scene.window)}`, () =>
      joinParts(prose(form.title, "muted"), focus ? questionParts(scene, focus) : [], ...contextParts(scene, focus)),
    ),
  };
  const option = focus?.question.options[focus.row];
  const guess = focus?.question.guess;
  if (focus && !option && guess?.text) {
    const parts = textParts(clean(guess.text), width, (piece) => piece);
    return [context, { name: "Guess", pane: pane(scene, `all guess ${focus.q}`, () => joinParts(parts)) }];
  }
  if (!focus || !option) return [context];
  const reason = guess?.picks.includes(focus.row) ? guess.reason : undefined;
  const own: Section = {
    name: option.preview ? "Preview" : "Option",
    pane: pane(scene, `all option ${focus.q} ${focus.row}`, () =>
      joinParts(
        [...prose(option.label, "text"), ...prose(reason, "success"), ...prose(option.description, "muted")],
        previewParts(scene, focus, width),
      ),
    ),
  };
  return option.preview ||
    !(form.context || form.html || focus.question.detail || focus.question.question.length > width)
    ? [own, context]
    : [context, own];
}
