import { plainText } from "./inline.ts";
import type { AnswerDraft, Question } from "./types.ts";

/** Longer lists than the digit keys reach are searched by typing. */
export function isSearchable(question: Question): boolean {
  return question.options.length > 9;
}

export interface Matches {
  /** Positions of the options to list, best first. */
  options: number[];
  /** The best option whose label contains the text. Looser matches are never focused unasked. */
  best?: number;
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

export function searchOptions(question: Question, text: string): Matches {
  if (text.length > LONGEST_QUERY) return { options: [] };
  const query = text.trim().toLowerCase();
  const { labels, descriptions } = indexOf(question);
  if (query === "") return { options: [...labels.keys()] };
  const ranks: [number[], number[], number[], number[]] = [[], [], [], []];
  labels.forEach((label, index) => {
    const at = label.indexOf(query);
    if (at === 0) ranks[label.length === query.length ? 0 : 1].push(index);
    else if (at > 0) ranks[" /_.-".includes(label.charAt(at - 1)) ? 2 : 3].push(index);
  });
  const options = ranks[0].concat(ranks[1], ranks[2], ranks[3]);
  const best = options[0];
  if (options.length < PLENTY) {
    labels.forEach((label, index) => {
      if (!label.includes(query) && (descriptions[index]?.includes(query) || scattered(label, query))) {
        options.push(index);
      }
    });
  }
  return { options, best };
}

/** Whether the text is only how the person found the focused option, and so no answer of their own. */
export function isSearch(question: Question, { text, row }: AnswerDraft): boolean {
  if (!isSearchable(question) || row === null || row < 0 || text.length > LONGEST_QUERY || !text.trim()) return false;
  return indexOf(question).labels[row]?.includes(text.trim().toLowerCase()) ?? false;
}

/** The positions to highlight in a label's plain text. */
export function matchedPositions(label: string, text: string): Set<number> {
  const query = text.trim().toLowerCase();
  const lower = label.toLowerCase();
  const at = lower.indexOf(query);
  return new Set(at < 0 ? scattered(lower, query) : Array.from({ length: query.length }, (_, index) => at + index));
}
