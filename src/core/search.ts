// Which options a search lists: those that contain every word of it, whatever the case and the accents.
import { type InlineSpan, inlineSpans, plainText } from "./inline.ts";
import type { Question } from "./types.ts";

/** Longer lists than the digit keys reach are searched by typing. */
export function isSearchable(question: Question): boolean {
  return question.options.length > 9;
}

export const LONGEST_QUERY = 200;

/** Letters whose accent Unicode does not take apart, the form that sigma has at the end of a word, and the printed apostrophe. */
const PLAIN: Record<string, string> = { ø: "o", ł: "l", đ: "d", ı: "i", ß: "ss", æ: "ae", œ: "oe", ς: "σ", "’": "'" };

export function folded(text: string): string {
  return text
    .normalize("NFKD")
    .toLowerCase()
    .replace(/[\u0300-\u036f\u064b-\u0655øłđıßæœς’]/g, (letter) => PLAIN[letter] ?? "");
}

interface SearchIndex {
  rows: { label: string; description: string }[];
  /** The reducer, the receipt and the frame all ask for the same search. */
  last?: { query: string; listed: number[] };
}

const indexes = new WeakMap<Question, SearchIndex>();

function indexOf(question: Question): SearchIndex {
  const index = indexes.get(question) ?? {
    rows: question.options.map(({ label, description = "" }) => ({
      label: folded(plainText(label)),
      description: folded(description),
    })),
  };
  indexes.set(question, index);
  return index;
}

/** 0 is the best: the whole label, its start, a word's start, anywhere in it, the words in any order, the description. */
function rank(label: string, query: string, words: string[]): number {
  const at = label.indexOf(query);
  if (at === 0) return label.length === query.length ? 0 : 1;
  if (at > 0) return " /_.-".includes(label.charAt(at - 1)) ? 2 : 3;
  return words.every((word) => label.includes(word)) ? 4 : 5;
}

function findOptions({ rows }: SearchIndex, query: string): number[] {
  if (query === "") return [...rows.keys()];
  const words = query.split(/\s+/);
  const ranks: number[][] = [[], [], [], [], [], []];
  rows.forEach(({ label, description }, position) => {
    if (words.every((word) => label.includes(word) || description.includes(word)))
      ranks[rank(label, query, words)]?.push(position);
  });
  return ranks.flat();
}

/** The positions of the options to list, best first. A blank search lists all. */
export function searchOptions(question: Question, text: string): number[] {
  if (text.length > LONGEST_QUERY) return [];
  const [index, query] = [indexOf(question), folded(text).trim()];
  if (index.last?.query !== query) index.last = { query, listed: findOptions(index, query) };
  return index.last.listed;
}

/** The positions to highlight in a label's plain text. */
function matchedPositions(label: string, text: string): Set<number> {
  const parts = label.split("").map(folded);
  const origins = parts.flatMap((part, position) => Array<number>(part.length).fill(position));
  const [whole, query] = [parts.join(""), folded(text).trim()];
  return new Set(
    (whole.includes(query) ? [query] : query.split(/\s+/)).flatMap((word) => {
      const at = whole.indexOf(word);
      return at < 0 ? [] : origins.slice(at, at + word.length);
    }),
  );
}

/** A line's spans, each cut into runs that match `query` or do not. No cut falls inside a character. */
export function matchedSpans(
  text: string,
  query = "",
): (InlineSpan & { runs: { text: string; isMatch: boolean }[] })[] {
  const spans = inlineSpans(text);
  if (!query.trim()) return spans.map((span) => ({ ...span, runs: [{ text: span.text, isMatch: false }] }));
  const positions = matchedPositions(spans.map((span) => span.text).join(""), query);
  let position = 0;
  return spans.map((span) => {
    const runs: { text: string; isMatch: boolean }[] = [];
    for (const character of span.text.match(/.[\p{M}\p{Cf}]*/gsu) ?? []) {
      const [last, isMatch] = [runs.at(-1), positions.has(position)];
      if (last?.isMatch === isMatch) last.text += character;
      else runs.push({ text: character, isMatch });
      position += character.length;
    }
    return { ...span, runs };
  });
}
