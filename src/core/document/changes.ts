// What differs between two texts, by line and within lines by word. The work is bounded, whatever the texts.
import { diffArrays } from "diff";

/** Positions in a list or a text, from 0. `end` is not included. */
export type Extent = [start: number, end: number];

/** The items at `old` gave way to those at `now`. Either may be empty. */
export interface Difference {
  old: Extent;
  now: Extent;
}

/** The search for the fewest edits takes up to the number of items times the number of edits. */
const MOST_STEPS = 10_000_000;
const MOST_LINE_EDITS = 1000;
const MOST_WORD_EDITS = 200;
/** Lines with more characters than this between them are not compared by word. */
const LONGEST_PASSAGE = 40_000;
/** A character of a script that has no spaces, a word, a run of spaces, or any other character. */
const WORD = /[\u2e80-\u9fff]|(?:(?![\u2e80-\u9fff])[\p{L}\p{M}\p{N}_])+|\s+|./gsu;

/** The positions of the items of `items` that `others` has too. */
function sharedWith(items: string[], others: string[]): number[] {
  const known = new Set(others);
  return [...items.keys()].filter((index) => known.has(items[index] as string));
}

/** Past `mostEdits`, everything there counts as one change. */
function changesBetween(old: string[], now: string[], mostEdits: number): Difference[] {
  // What only one side has is a change for certain, so the search leaves it out. That makes a rewrite quick.
  const [inOld, inNow] = [sharedWith(old, now), sharedWith(now, old)];
  const maxEditLength = Math.min(mostEdits, Math.ceil(MOST_STEPS / (inOld.length + inNow.length + 1)));
  const parts = diffArrays(
    inOld.map((index) => old[index]),
    inNow.map((index) => now[index]),
    { maxEditLength },
  );
  const changes: Difference[] = [];
  let [oldStart, nowStart] = [0, 0];
  const keep = (oldAt: number, nowAt: number): void => {
    if (oldAt > oldStart || nowAt > nowStart) changes.push({ old: [oldStart, oldAt], now: [nowStart, nowAt] });
    [oldStart, nowStart] = [oldAt + 1, nowAt + 1];
  };
  let [a, b] = [0, 0];
  for (const { added, removed, count } of parts ?? []) {
    if (added) b += count;
    else if (removed) a += count;
    else for (let left = count; left > 0; left--) keep(inOld[a++] as number, inNow[b++] as number);
  }
  keep(old.length, now.length);
  return changes;
}

/** The changes that turn `old` into `now`, in order. Texts that differ too much get fewer and larger ones. */
export function changesOf(old: string[], now: string[], mostEdits = MOST_LINE_EDITS): Difference[] {
  const shortest = Math.min(old.length, now.length);
  let [head, tail] = [0, 0];
  while (head < shortest && old[head] === now[head]) head++;
  while (head + tail < shortest && old.at(-1 - tail) === now.at(-1 - tail)) tail++;
  const middle = (items: string[]): string[] => items.slice(head, items.length - tail);
  const shifted = ([start, end]: Extent): Extent => [head + start, head + end];
  return changesBetween(middle(old), middle(now), mostEdits).map((change) => ({
    old: shifted(change.old),
    now: shifted(change.now),
  }));
}

/** For each line of `words`, its characters that lie in one of `changed`. A line that is all new has none. */
function byLine(words: string[], changed: Extent[]): Extent[][] {
  const lines = [{ extents: [] as Extent[], length: 0, isKin: false }];
  words.forEach((word, index) => {
    const isChanged = changed.some(([start, end]) => start <= index && index < end);
    word.split("\n").forEach((piece, part) => {
      if (part > 0) lines.push({ extents: [], length: 0, isKin: false });
      const line = lines.at(-1) as (typeof lines)[number];
      const last = line.extents.at(-1);
      if (!isChanged) line.isKin ||= /[\p{L}\p{N}]/u.test(piece);
      else if (last && line.length - last[1] <= Number(words[index - 1] === " ")) last[1] = line.length + piece.length;
      else if (piece) line.extents.push([line.length, line.length + piece.length]);
      line.length += piece.length;
    });
  });
  return lines.map(({ extents, isKin }) => (isKin ? extents : []));
}

/** The changed characters of each old line and of each new one. Lines that are too long to compare have none. */
export function changedWords(old: string[], now: string[]): Record<keyof Difference, Extent[][]> {
  const [oldText, nowText] = [old.join("\n"), now.join("\n")];
  if (oldText.length + nowText.length > LONGEST_PASSAGE) return { old: [], now: [] };
  const words = { old: oldText.match(WORD) ?? [], now: nowText.match(WORD) ?? [] };
  const changes = changesOf(words.old, words.now, MOST_WORD_EDITS);
  const of = (side: keyof Difference): Extent[][] =>
    byLine(
      words[side],
      changes.map((change) => change[side]),
    );
  return { old: of("old"), now: of("now") };
}
