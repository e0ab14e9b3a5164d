// The changes between two rounds of a document, and where the earlier comments go.
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { changesOf } from "../../src/core/document/changes.ts";
import { compare, comparisonBlocks, wordRuns } from "../../src/core/document/comparison.ts";
import { roundOf } from "../../src/core/document/round.ts";
import { contextViews } from "../../src/core/document/views.ts";
import { documents, numberedLines } from "../support/documents.ts";
import { KEY, panelOn } from "../support/panel.ts";
import { formOf, memoryStore } from "../support/store.ts";

const edits = fc.array(fc.tuple(fc.nat(), fc.nat(3), fc.nat(3), fc.nat()), { maxLength: 5 });
/** Two texts. The second has lines of the first removed, reworded, repeated and moved. */
const rounds = fc.tuple(documents, documents, edits).map(([first, second, steps]) => {
  const old = `${first.text}\n${second.text}\nend`.split("\n");
  const now = steps.reduce((lines, [at, removed, added, from]) => {
    const put = Array.from(
      { length: added },
      (_, index) => old[(from + index) % old.length] + (from % 2 ? " more" : ""),
    );
    return lines.toSpliced(at % (lines.length + 1), removed, ...put);
  }, old);
  return [old.join("\n"), now.join("\n").trimEnd() || "nothing"];
});
const secondRound = ([old, context], comments = []) => ({
  ...formOf({ question: "Go ahead?" }),
  context,
  lastRound: { id: "r0", context: old, comments },
});

test("the changes that are shown turn the old text into the new", async () => {
  const holds = (texts) => {
    const [old, made] = [texts[0].split("\n"), []];
    for (const block of comparisonBlocks(roundOf(secondRound(texts)))) {
      if (block.from > 0) expect(block.from).toBe(made.length + 1);
      if (block.kind === "fold") made.push(...old.splice(0, block.to - block.from + 1));
      else {
        const { text } = block;
        const spelled = (line) => line.replaceAll(" ", "·").replaceAll("\t", "→");
        expect(spelled(wordRuns(block).join(""))).toBe(spelled(text));
        if (block.change !== "added") expect(old.shift()).toBe(text);
        if (block.change !== "removed") made.push(text);
      }
    }
    expect([old, made.join("\n")]).toEqual([[], texts[1]]);
  };
  await fc.assert(fc.property(rounds, holds), { seed: 24, numRuns: 500 });
});

test("every earlier comment is on screen exactly once in each view, and unchanged only if its lines are", async () => {
  const holds = (texts, places) => {
    const [old, now] = texts.map((text) => text.split("\n"));
    const comments = places.map(([at, more], index) => {
      const from = (at % old.length) + 1;
      return { from, to: Math.min(old.length, from + more), text: `remark${index}!` };
    });
    const form = secondRound(texts, comments);
    for (const { index, lines, from, to } of roundOf(form).earlier) {
      if (lines === "unchanged")
        expect(now.slice(from - 1, to)).toEqual(old.slice(comments[index].from - 1, comments[index].to));
    }
    const { store } = memoryStore();
    const panel = panelOn(store, store.add(form).id, { columns: 200, rows: 300 }).press(KEY.ctrlO);
    for (const _ of contextViews(form)) {
      expect(
        panel
          .screen()
          .match(/remark\d!/g)
          ?.sort(),
      ).toEqual(comments.map(({ text }) => text));
      panel.press(KEY.tab);
    }
  };
  const places = fc.array(fc.tuple(fc.nat(), fc.nat(3)), { minLength: 1, maxLength: 4 });
  await fc.assert(fc.property(rounds, places, holds), { seed: 24, numRuns: 120 });
});

test.each([
  ["Drop the table at once.", "Drop the table after a week.", ["at once", "after a week"]],
  ["先删除旧表", "先备份旧表", ["删除", "备份"]],
  ["Copy the rows", "Tell everybody", []],
  ["one two three four", "one two\nthree five", ["·", "four", "five"]],
  ["Ship it", "Ship it  ", ["··"]],
  ["\tmake all", "  make all", ["→", "··"]],
])("the changed words between %j and %j", (old, now, words) => {
  const runs = comparisonBlocks(compare(old, now)).flatMap((block) => wordRuns(block).filter((_, index) => index % 2));
  expect(runs).toEqual(words);
});

test("thousands of rewritten lines are each a change, and a shuffle too large to follow is one", () => {
  const old = numberedLines(10_000).split("\n");
  expect(
    changesOf(
      old,
      old.map((line, index) => (index % 2 ? `${line}!` : line)),
    ),
  ).toHaveLength(5000);
  expect(changesOf(old, old.toReversed())).toEqual([{ old: [0, 10_000], now: [0, 10_000] }]);
});

test("a suggestion goes again as one only for lines that are unchanged", () => {
  const comments = [1, 3].map((line) => ({ from: line, to: line, text: "", replace: "x" }));
  expect(roundOf(secondRound(["a\nb\nc", "new\na\nb\nC"], comments)).earlier.map(({ again }) => again)).toEqual([
    { from: 2, to: 2, text: "", replace: "x" },
    { from: 4, to: 4, text: "On the old “c”: Replace with: x" },
  ]);
});

test("a comment on a line that is gone never passes for one on its reworded neighbour", () => {
  const form = secondRound(["Drop it now\nEmail all", "Drop it later"], [{ from: 2, to: 2, text: "", replace: "" }]);
  expect(roundOf(form).earlier[0].again).toEqual({
    from: 1,
    to: 1,
    text: "On the old “Email all”: Delete these lines.",
  });
});

test.each([
  ["moves with them", "Tell all\nEmail\nA\nB\nC\nD", { lines: "unchanged", again: { from: 2, to: 2, replace: "" } }],
  ["picks none of two places", "Email\nEmail\nA\nB\nC\nD", { lines: "removed" }],
])("a comment on lines that were moved %s", (_, now, expected) => {
  const form = secondRound(["A\nB\nC\nD\nTell all\nEmail", now], [{ from: 6, to: 6, text: "", replace: "" }]);
  expect(roundOf(form).earlier).toMatchObject([expected]);
});
