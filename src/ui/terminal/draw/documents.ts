// The texts that scroll in the panel: the context and the previews.
import { visualWords } from "../../../core/background.ts";
import { markdownBlocks, previewBlocks } from "../../../core/document/index.ts";
import { contextViews } from "../../../core/document/views.ts";
import type { Focus } from "../../../core/focus.ts";
import { blockParts, type Document, joinParts, type LazyLines, textParts } from "../markdown/document.ts";
import { inline } from "./lines.ts";
import { Pane } from "./pane.ts";
import type { Scene } from "./scene.ts";

function pane({ memory }: Scene, key: string, make: () => Document): Pane {
  return new Pane(memory.layout(key, make), memory.position(key));
}

function questionParts({ theme, width }: Scene, { question }: Focus): LazyLines[] {
  return textParts(question.question, width, (piece) => theme.bold(inline(theme, piece, "text")));
}

function contextParts(
  { look, width, form, changedFile, window, canOpenWindow, keys }: Scene,
  { question }: Focus,
): LazyLines[][] {
  const where = canOpenWindow && keys.window ? `which ${keys.window} opens in a window` : undefined;
  return [
    blockParts(look, markdownBlocks(question.detail ?? ""), width),
    blockParts(look, contextViews(form, changedFile)[0].blocks(), width),
    textParts(window ? "" : visualWords(form, where), width, (piece) => piece),
  ];
}

export function questionDocument(scene: Scene, focus: Focus): Document {
  return scene.memory.layout(`question ${focus.q}`, () => joinParts(questionParts(scene, focus)));
}

/** What stands under the first `pinned` lines of the question: the rest of it, its detail and the context. */
export function contextPane(scene: Scene, focus: Focus, pinned: number): Pane {
  const question = questionDocument(scene, focus);
  const isLong = question.measure(pinned + 1) > pinned;
  const isShared = !isLong && !focus.question.detail;
  const key = `context ${isShared ? "" : `${focus.q} ${pinned}`} ${Boolean(scene.window)} ${Boolean(scene.changedFile)}`;
  return pane(scene, key, () => {
    const [first, ...others] = questionParts(scene, focus);
    const rest: LazyLines[] = isLong && first ? [() => first().slice(pinned), ...others] : [];
    return joinParts(rest, ...contextParts(scene, focus));
  });
}

export function previewPane(scene: Scene, { q, question, row }: Focus, width: number): Pane {
  const preview = question.options[row]?.preview;
  return pane(scene, preview ? `preview ${q} ${row}` : "no preview", () =>
    joinParts(blockParts(scene.look, previewBlocks(preview ?? ""), width)),
  );
}
