import { plainText } from "./inline.ts";
import type { Question } from "./types.ts";

/** Longer lists than the digit keys reach are searched by typing. */
export function isSearchable(question: Question): boolean {
  return question.options.length > 9;
}

interface Matches {
  /** Positions of the options to list, best first. */
  options: number[];
  /** The best option whose label has every word of the text. Looser matches are never focused unasked. */
  best?: number;
  /** No other label has them. */
  isSole?: boolean;
}

/** With this many labels containing the text, looser matches would only be noise. */
const PLENTY = 20;
export const LONGEST_QUERY = 200;
const indexes = new WeakMap<Question, { labels: string[]; descriptions: string[] }>();

function indexOf(question: Question): { labels: string[]; descriptions: string[] } {
  const index = indexes.get(question) ?? {
    labels: question.options.map((option) => plainText(option.label).toLowerCase()),
    descriptions: question.options.map((option) => option.description?.toLowerCase() ?? ""),
  };
  indexes.set(question, index);
  return index;
}

/** Where the characters of `query` stand in `label`, in order; undefined if some do not. */
function scattered(label: string, query: string): number[] | undefined {
  const positions: number[] = [];
  for (let index = 0, at = -1; index < query.length; index++) {
    if (query[index] === " ") continue;
    at = label.indexOf(query.charAt(index), at + 1);
    if (at < 0) return undefined;
    positions.push(at);
  }
  return positions;
}

function wordsOf(query: string): string[] {
  return query.split(/\s+/);
}

function findMatches(question: Question, query: string): Matches {
  const { labels, descriptions } = indexOf(question);
  if (query === "") return { options: [...labels.keys()] };
  const words = wordsOf(query);
  const hasWords = (text = ""): boolean => words.every((word) => text.includes(word));
  const [whole, starts, startsWord, inside, anyOrder]: [number[], number[], number[], number[], number[]] = [
    [],
    [],
    [],
    [],
    [],
  ];
  labels.forEach((label, index) => {
    const at = label.indexOf(query);
    if (at === 0) (label.length === query.length ? whole : starts).push(index);
    else if (at > 0) (" /_.-".includes(label.charAt(at - 1)) ? startsWord : inside).push(index);
    else if (words.length > 1 && hasWords(label)) anyOrder.push(index);
  });
  const options = whole.concat(starts, startsWord, inside, anyOrder);
  const [best, count] = [options[0], options.length];
  if (count < PLENTY) {
    labels.forEach((label, index) => {
      if (!hasWords(label) && (hasWords(descriptions[index]) || scattered(label, query))) options.push(index);
    });
  }
  return { options, best, isSole: count === 1 };
}

const searches = new WeakMap<Question, Map<string, Matches>>();

export function searchOptions(question: Question, text: string): Matches {
  if (text.length > LONGEST_QUERY) return { options: [] };
  const query = text.trim().toLowerCase();
  // The reducer and the frame ask for the same search, and Backspace for the one before.
  const known = searches.get(question) ?? new Map<string, Matches>();
  searches.set(question, known);
  for (const earlier of known.keys()) if (!query.startsWith(earlier)) known.delete(earlier);
  const matches = known.get(query) ?? findMatches(question, query);
  known.set(query, matches);
  return matches;
}

/** The positions to highlight in a label's plain text. */
export function matchedPositions(label: string, text: string): Set<number> {
  const query = text.trim().toLowerCase();
  const lower = label.toLowerCase();
  const parts = lower.includes(query) ? [query] : wordsOf(query);
  if (!parts.every((part) => lower.includes(part))) return new Set(scattered(lower, query));
  return new Set(
    parts.flatMap((part) => Array.from({ length: part.length }, (_, index) => lower.indexOf(part) + index)),
  );
}
