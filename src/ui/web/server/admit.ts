// What of a page's draft may enter the shared one.
import { clean } from "../../../core/text.ts";
import type { AnswerDraft, Draft } from "../../../core/types.ts";
import type { PageFiles } from "./host.ts";

/** A page may name a picture that a page uploaded, or that the request has had, and no other file. */
export function isKnownPicture(path: string, known: Draft[], files: PageFiles): boolean {
  return files.isKeptPicture(path) || known.some(({ answers }) => answers.some(({ images }) => images.includes(path)));
}

/** The draft with no text that a terminal would obey, and no file that the page may not name. */
export function admitted(draft: Draft, known: Draft[], files: PageFiles): Draft {
  const admitAnswer = (answer: AnswerDraft): AnswerDraft => ({
    ...answer,
    text: clean(answer.text),
    search: clean(answer.search),
    note: clean(answer.note),
    images: answer.images.filter((path) => isKnownPicture(path, known, files)),
    secret: files.isKeptSecret(answer.secret) ? answer.secret : "",
  });
  return {
    ...draft,
    answers: draft.answers.map(admitAnswer),
    note: clean(draft.note),
    askBack: clean(draft.askBack),
    comments: draft.comments.map((comment) => ({ ...comment, text: clean(comment.text) })),
  };
}
