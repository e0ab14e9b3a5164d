// The header of a question that came without one: its start, clipped. A summary could be wrong, and it goes on record.
import { plainText } from "../inline.ts";
import { clip, oneLine } from "../text.ts";
import type { Question } from "../types.ts";

const LENGTH = 24;
/** Stands for the words that a question shares with its neighbours. */
const OMITTED = "…";

function opening(question: string): string {
  const start = question.slice(0, 400);
  return oneLine(plainText(start)) || oneLine(start);
}

/** Cuts between words, unless that would lose half of the room. */
function clipWords(text: string): string {
  const space = text.lastIndexOf(" ", LENGTH - 1);
  return text.length > LENGTH && space > LENGTH / 2 ? `${text.slice(0, space)}…` : clip(text, LENGTH);
}

export function deriveHeader(question: string): string {
  return clipWords(opening(question));
}

/** The header, if the model wrote it. */
export function givenHeader({ header, question }: Question): string | undefined {
  return header === deriveHeader(question) || header.startsWith(OMITTED) ? undefined : header;
}

/** `text` from the word in which it differs from the most similar of `others`. */
function fromDifference(text: string, others: string[]): string {
  const shared = Math.max(...others.map((other) => text.split("").findIndex((unit, at) => unit !== other[at])));
  if (shared <= 0) return text;
  const word = text.lastIndexOf(" ", shared - 1) + 1;
  // Scripts without spaces, and long paths, are cut where they differ.
  return OMITTED + text.slice(shared - word > LENGTH / 2 ? shared : word).replace(/^[\udc00-\udfff]/, "");
}

/** Where questions begin alike, their derived headers start where they differ. */
export function withDistinctHeaders(questions: Question[]): Question[] {
  const alike = Map.groupBy(questions, ({ header }) => header);
  return questions.map((each) => {
    const others = (alike.get(each.header) ?? []).filter((other) => other !== each);
    if (others.length === 0 || givenHeader(each)) return each;
    const openings = others.map(({ question }) => opening(question));
    return { ...each, header: clipWords(fromDifference(opening(each.question), openings)) };
  });
}
