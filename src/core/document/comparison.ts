// Two versions of a text as blocks: each change, old above new, with the lines around it. The rest is folded.
import { plural } from "../text.ts";
import { type Block, type Compared, type Lines, OUTSIDE, pieces, sourceLines, UNNESTED } from "./blocks.ts";
import { changedWords, changesOf, type Difference, type Extent } from "./changes.ts";

export interface Comparison {
  old: string[];
  now: string[];
  changes: Difference[];
}

/** Unchanged lines that show on either side of a change. */
const AROUND = 2;

export function compare(oldText: string, nowText: string): Comparison {
  const [old, now] = [sourceLines(oldText), sourceLines(nowText)];
  return { old, now, changes: changesOf(old, now) };
}

export function lengthOf([start, end]: Extent): number {
  return end - start;
}

/** As "3 changes: 5 lines added, 2 removed". */
export function changesText({ changes }: Comparison): string {
  if (changes.length === 0) return "no change";
  const count = (side: keyof Difference): number => changes.reduce((sum, change) => sum + lengthOf(change[side]), 0);
  return `${plural(changes.length, "change")}: ${plural(count("now"), "line")} added, ${count("old")} removed`;
}

/** `changed` is called only once the line is drawn. */
function lineBlocks(whole: string, line: number, change: Compared["change"], changed?: () => Extent[]): Block[] {
  let end = 0;
  return pieces(whole).map((text) => {
    const start = end;
    end += text.length;
    const within = (position: number): number => Math.min(text.length, Math.max(0, position - start));
    const words = (): Extent[] =>
      (changed?.() ?? []).map(([from, to]): Extent => [within(from), within(to)]).filter((each) => lengthOf(each) > 0);
    return { kind: "compared", change, text, words, from: line, to: line, ...UNNESTED };
  });
}

function changeBlocks(comparison: Comparison, change: Difference): Block[] {
  const lines = { old: comparison.old.slice(...change.old), now: comparison.now.slice(...change.now) };
  let whole: ReturnType<typeof changedWords> | undefined;
  const changed = (side: keyof Difference, index: number) => (): Extent[] => {
    if (lines.old.length === lines.now.length)
      return changedWords(lines.old.slice(index, index + 1), lines.now.slice(index, index + 1))[side][0] ?? [];
    whole ??= changedWords(lines.old, lines.now);
    return whole[side][index] ?? [];
  };
  return [
    ...lines.old.flatMap((text, index) => lineBlocks(text, OUTSIDE.from, "removed", changed("old", index))),
    ...lines.now.flatMap((text, index) => lineBlocks(text, change.now[0] + index + 1, "added", changed("now", index))),
  ];
}

/** The lines at `extent`, with those folded that are not in `shown`. A single line is never folded. */
function keptBlocks(now: string[], [start, end]: Extent, shown: Uint8Array): Block[] {
  const blocks: Block[] = [];
  for (let index = start; index < end; ) {
    let next = index + 1;
    while (!shown[index] && next < end && !shown[next]) next++;
    const text = `${next - index} unchanged lines`;
    if (next - index > 1) blocks.push({ kind: "fold", text, from: index + 1, to: next, ...UNNESTED });
    else blocks.push(...lineBlocks(now[index] ?? "", index + 1, "kept"));
    index = next;
  }
  return blocks;
}

/** Lines have the new text's numbers, and removed ones none. The lines of `unfolded` show even if unchanged. */
export function comparisonBlocks(comparison: Comparison, unfolded: Lines[] = []): Block[] {
  const { now, changes } = comparison;
  const shown = new Uint8Array(now.length);
  for (const change of changes) shown.fill(1, Math.max(0, change.now[0] - AROUND), change.now[1] + AROUND);
  for (const { from, to } of unfolded) shown.fill(1, from - 1, to);
  const keptBefore = (index: number): Block[] =>
    keptBlocks(now, [changes[index - 1]?.now[1] ?? 0, changes[index]?.now[0] ?? now.length], shown);
  const blocks = changes.flatMap((change, index) => keptBefore(index).concat(changeBlocks(comparison, change)));
  return blocks.concat(keptBefore(changes.length));
}

/**
 * A compared line's text in runs, of which every second one is changed. The first is not, and may be empty. A change of
 * nothing but spaces and tabs is spelled with · and →.
 */
export function wordRuns({ text, words }: Compared): string[] {
  const cuts = [0, ...words().flat(), text.length];
  return cuts.slice(1).map((end, index) => {
    const run = text.slice(cuts[index], end);
    return index % 2 === 1 && run.trim() === "" ? run.replaceAll(" ", "·").replaceAll("\t", "→") : run;
  });
}
