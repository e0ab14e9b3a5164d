// What stands between a document's lines: the draft's comments, and those of the last round.
import type { Draft, Form } from "../types.ts";
import { type Block, firstLine } from "./blocks.ts";
import { commentsOn, type DocumentId, includesComment, type Numbered } from "./comments.ts";
import { type EarlierComment, roundOf } from "./round.ts";

/** It stands under the last drawn line that is not after `line`. `isAgain`: the draft would send the earlier comment. */
export type Annotation = { line: number } & ({ comment: Numbered } | { earlier: EarlierComment; isAgain: boolean });

/** In the order of their lines, earlier comments first. Blocks without numbered lines have none. */
export function annotationsOf(form: Form, draft: Draft, source: DocumentId, blocks: Block[]): Annotation[] {
  const first = firstLine(blocks, 0);
  if (first === Infinity) return [];
  const comments = commentsOn(draft, source);
  const earlierOnes = (source ? [] : (roundOf(form)?.earlier ?? [])).map((earlier) => ({
    line: Math.max(first, earlier.to),
    earlier,
    isAgain: comments.some((comment) => includesComment(comment, earlier.again)),
  }));
  const own = comments.map((comment) => ({ line: Math.max(first, comment.to), comment }));
  return [...earlierOnes, ...own].sort((a, b) => a.line - b.line);
}

/** Those under a drawn source line, given the next one that is drawn. */
export function annotationsUnder(annotations: Annotation[], line: number, nextLine: number): Annotation[] {
  return annotations.filter((each) => line > 0 && line <= each.line && each.line < nextLine);
}
