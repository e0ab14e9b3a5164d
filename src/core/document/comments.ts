// Which of a draft's comments belong where.
import type { Comment, Draft, Passage } from "../types.ts";
import type { Lines } from "./blocks.ts";

/** An option's preview, or undefined for the context. */
export type DocumentId = Passage["preview"];
/** A comment with its position in the draft. */
export type Numbered = Comment & { index: number };

export function isSameDocument(a: DocumentId, b: DocumentId): boolean {
  return a?.q === b?.q && a?.option === b?.option;
}

/** The comments on one document, in the order of their last lines. */
export function commentsOn({ comments }: Draft, source: DocumentId): Numbered[] {
  return comments
    .flatMap((comment, index) => (isSameDocument(comment.preview, source) ? [{ ...comment, index }] : []))
    .sort((a, b) => a.to - b.to);
}

/** The comment that is being typed. */
export function typedComment({ field, comments, comment: index }: Draft): Numbered | undefined {
  const comment = field === "comment" ? comments[index] : undefined;
  return comment && { ...comment, index };
}

export function overlaps(a: Lines, b: Lines): boolean {
  return a.from <= b.to && b.from <= a.to;
}

export function passageOf(source: DocumentId, { from, to }: Lines): Passage {
  return source ? { preview: source, from, to } : { from, to };
}

export function linesLabel({ from, to }: Lines): string {
  return from === to ? `Line ${from}` : `Lines ${from}-${to}`;
}
