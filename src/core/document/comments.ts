// Which of a draft's comments belong where.
import type { Comment, Draft, Form, Passage } from "../types.ts";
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

/** The whole text of the document that a passage is in. */
export function documentText({ questions, context }: Form, { preview }: Passage): string {
  return (preview ? questions[preview.q]?.options[preview.option]?.preview : context) ?? "";
}

/** The text of a passage, as it was written. */
export function passageText(form: Form, passage: Passage): string {
  const { from, to } = passage;
  return documentText(form, passage)
    .split("\n", to)
    .slice(Math.max(0, from - 1))
    .join("\n");
}

/** Whether it has neither words nor a suggestion. Such a comment is not sent. */
export function isBlankComment({ text, replace }: Comment): boolean {
  return text.trim() === "" && replace === undefined;
}

/** A comment and its suggestion in words. */
export function commentText({ text, replace }: Pick<Comment, "text" | "replace">): string {
  if (replace === undefined) return text;
  const suggestion =
    replace === "" ? "Delete these lines." : `Replace with:${replace.includes("\n") ? "\n" : " "}${replace}`;
  return text.trim() ? `${text}\n${suggestion}` : suggestion;
}

/** Whether `comment` is on the lines of `part`, and says all that it does. */
export function includesComment(comment: Comment, part: Comment): boolean {
  const isThere = comment.from === part.from && comment.to === part.to;
  const said = commentText(comment);
  return isThere && said.includes(part.text) && said.includes(commentText({ text: "", replace: part.replace }));
}
