// What a draft would send. Surfaces draw from it and the result is built from it, so the two cannot differ.
import { isBlankComment } from "./document/comments.ts";
import { plainText } from "./inline.ts";
import { distinctLabels } from "./labels.ts";
import { pictureName, picturePaths } from "./picture-paths.ts";
import { searchOptions } from "./search.ts";
import { brief, plural } from "./text.ts";
import type { AnswerDraft, Comment, Draft, Form, Question } from "./types.ts";

/** What one question would send. */
export interface ReceiptEntry {
  /** `guess`: nothing was chosen, and the model's guess fills in. `gap`: there is not even that. */
  kind: "given" | "guess" | "skipped" | "gap";
  picks: number[];
  text: string;
  images: string[];
  /** The path of a secret's file, or empty. */
  secret: string;
  note: string;
  /** The picks, or a guess's text, are the model's and untouched. */
  prefilled: boolean;
  /** An own answer that is kept, and will not be sent. */
  unsent: string;
}

export interface Receipt {
  entries: ReceiptEntry[];
  /** How many questions the person has answered or skipped. */
  done: number;
  note: string;
  comments: Comment[];
  /** What Ask back would send. Submit does not. */
  askBack: string;
}

/** Text of several lines may be code, so it keeps the indentation of its first line. */
function trimmed(text: string): string {
  const bare = text.trim();
  if (!bare.includes("\n")) return bare;
  return text.slice(text.lastIndexOf("\n", text.length - text.trimStart().length) + 1).trimEnd();
}

/** Whether a single choice's pick is what would be sent, leaving any search out of account. */
export function hasStandingPick({ multiple }: Question, { picks, state, text, aside }: AnswerDraft): boolean {
  return !multiple && Boolean(picks?.length) && state !== "skipped" && (aside || text.trim() === "");
}

/** A search is sent as the person's own words only while it lists no option and would replace no pick. */
export function isOwnWords(question: Question, answer: AnswerDraft): boolean {
  if (!question.freeform || answer.search.trim() === "") return false;
  return searchOptions(question, answer.search).length === 0 && !hasStandingPick(question, answer);
}

/** A picture says nothing about which option is meant, so it cannot stand for a choice that has to be made. */
export function takesPictureAlone({ options, freeform, required }: Question): boolean {
  return options.length === 0 || (freeform && !required);
}

/** The own answer with the search as its last words. */
export function withSearch({ text, search }: AnswerDraft): string {
  return text === "" || /\s$/.test(text) ? text + search : `${text} ${search}`;
}

function ownText(question: Question, answer: AnswerDraft): string {
  if (isOwnWords(question, answer)) return trimmed(withSearch(answer));
  return question.freeform && !question.secret && !answer.aside ? trimmed(answer.text) : "";
}

/**
 * An own answer comes before a skip, a skip before picks, and picks before the guess. Each stays in the draft under the
 * one above it, so deleting a stray key gives it back. Ticks go along with an own answer; pictures and the note, with anything.
 */
export function entryOf(question: Question, answer: AnswerDraft): ReceiptEntry {
  const { guess, multiple } = question;
  const text = ownText(question, answer);
  const isSkipped = answer.state === "skipped";
  const gap: ReceiptEntry = {
    kind: "gap",
    picks: [],
    text,
    images: answer.images,
    secret: "",
    note: answer.note.trim(),
    prefilled: false,
    unsent: text ? "" : answer.text.trim(),
  };
  if (text) {
    const picks = multiple && !isSkipped ? (answer.picks ?? guess?.picks ?? []) : [];
    return { ...gap, kind: "given", picks, prefilled: picks.length > 0 && answer.picks === null };
  }
  if (isSkipped) return { ...gap, kind: "skipped" };
  if (question.secret && answer.secret) return { ...gap, kind: "given", secret: answer.secret };
  if (answer.picks?.length) return { ...gap, kind: "given", picks: answer.picks };
  if (guess && answer.picks === null)
    return { ...gap, kind: "guess", picks: guess.picks, text: guess.text ?? "", prefilled: true };
  return answer.images.length > 0 && takesPictureAlone(question) ? { ...gap, kind: "given" } : gap;
}

/** Whether the person has dealt with the question. */
export function isDone({ kind }: ReceiptEntry): boolean {
  return kind === "given" || kind === "skipped";
}

export function receiptOf(form: Form, draft: Draft): Receipt {
  const entries = form.questions.map((question, q) => entryOf(question, draft.answers[q] as AnswerDraft));
  return {
    entries,
    done: entries.filter(isDone).length,
    note: draft.note.trim(),
    comments: draft.comments.filter((comment) => !isBlankComment(comment)),
    askBack: draft.askBack.trim(),
  };
}

/** The options drawn as picked or ticked. A multiple choice's guess starts ticked; a single choice's is only marked. */
export function markedOptions(question: Question, entry: ReceiptEntry): number[] {
  return question.multiple || entry.kind === "given" ? entry.picks : [];
}

/** An entry as one line of plain text, without its note. Labels and the own answer each take up to `length`. */
export function entryText(question: Question, entry: ReceiptEntry, length = 300): string {
  const { kind, picks, text, images, secret, prefilled } = entry;
  if (kind === "gap") return question.required ? "nothing yet (required)" : "nothing yet";
  const guess = prefilled ? " (guess)" : "";
  const all = distinctLabels(question, picks.slice(0, length)).map(plainText).join(", ");
  const labels = brief(all, length);
  const count = picks.length > 1 && all.length > length ? ` (${picks.length} in all)` : "";
  return [
    kind === "skipped" && "skipped",
    picks.length > 0 && labels + count + guess,
    text && `“${brief(text, length)}”${kind === "guess" ? guess : ""}`,
    secret && "the path of the secret's file",
    images.length > 0 && plural(images.length, "picture"),
    ...picturePaths(text, entry.note).map((path) => `picture ${brief(pictureName(path), length)}`),
  ]
    .filter(Boolean)
    .join(" + ");
}

/** The paths of the pictures that go along with the whole request, because its note, a comment or an Ask back names them. */
export function requestPictures({ note, askBack, comments }: Receipt): string[] {
  return picturePaths(note, askBack, ...comments.map(({ text }) => text));
}

/** "2 of 4 answered" */
export function progressText({ done, entries }: Receipt): string {
  return `${done} of ${entries.length} answered`;
}
