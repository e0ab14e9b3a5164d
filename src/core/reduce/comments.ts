// Starting, suggesting in, repeating and removing a comment. A passage has one comment at most.
import { commentText, includesComment, passageText } from "../document/comments.ts";
import type { Comment, Draft, Form, Passage } from "../types.ts";
import { passageKey } from "../unmerged.ts";
import { leaveField } from "./travel.ts";

function indexOf({ comments }: Draft, passage: Passage): number {
  return comments.findIndex((each) => passageKey(each) === passageKey(passage));
}

export function startComment(before: Draft, passage: Passage): Draft {
  const draft = leaveField(before);
  const index = indexOf(draft, passage);
  if (index >= 0) return { ...draft, field: "comment", comment: index };
  const comments = [...draft.comments, { ...passage, text: "" }];
  return { ...draft, field: "comment", comment: draft.comments.length, comments };
}

/** Sets the suggestion of the comment that is being typed. The passage's own text is no suggestion. */
export function suggest(form: Form, draft: Draft, text: string): Draft {
  const typed = draft.field === "comment" && draft.comments[draft.comment];
  if (!typed) return draft;
  const { replace: _, ...plain } = typed;
  const comment = text === passageText(form, typed) ? plain : { ...plain, replace: text };
  return { ...draft, comments: draft.comments.with(draft.comment, comment) };
}

/** Adds a whole comment. Where its passage has one, its words go under that. */
export function addComment(before: Draft, comment: Comment): Draft {
  const draft = before.field === "comment" ? leaveField(before) : before;
  const index = indexOf(draft, comment);
  const there = draft.comments[index];
  if (!there) return { ...draft, comments: [...draft.comments, comment] };
  if (includesComment(there, comment)) return draft;
  const text = [there.text, commentText(comment)].filter(Boolean).join("\n");
  return { ...draft, comments: draft.comments.with(index, { ...there, text }) };
}

export function removeComment(draft: Draft, index: number): Draft {
  const comments = draft.comments.toSpliced(index, 1);
  if (draft.field === "comment" && draft.comment === index) return { ...draft, comments, field: "rows" };
  return { ...draft, comments, comment: draft.comment - Number(draft.comment > index) };
}
