// The line model: what a text is taken for, and which source lines its blocks have.
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { contextBlocks, markdownBlocks, previewBlocks } from "../../src/core/document/index.ts";
import { plainText } from "../../src/core/inline.ts";
import { documents, PLAN } from "../support/documents.ts";

const kinds = (blocks) =>
  [...new Set(blocks.map(({ kind, language }) => language || kind))].filter((kind) => kind !== "gap").join(" ");

test.each([
  ["flowchart LR\n  A --> B", "diagram"],
  ["gantt\n  title Plan\n  Build :2026-01-01, 3d", "diagram"],
  ['pie\n  "a": 1', "diagram"],
  ["%% the flow\nflowchart TD\n  A --> B", "diagram"],
  ["---\ntitle: Flow\n---\nsequenceDiagram\n  A->>B: hi", "diagram"],
  ["# Plan A\n\n- fast", "heading prose"],
  ["Keeps the old table for a week.", "prose"],
  ["-old\n+new", "diff"],
  ["pie", "code"],
  ["# install\nnpm ci", "code"],
  ["- name: build\n  run: make", "code"],
  ["┌──┐\n│ok│\n└──┘", "code"],
])("the preview %j is %s", (text, expected) => {
  expect(kinds(previewBlocks(text))).toBe(expected);
});

test.each([
  [{ context: "flowchart LR\n  A --> B" }, "diagram"],
  [{ context: "graph theory is\nnot a diagram" }, "prose"],
  [{ context: "diff --git a/x b/x\n-# old\n+# new" }, "diff"],
  [{ context: "# comment\nx = 1", contextFile: "tools/run.py" }, "caption py"],
  [{ context: "# Title", contextFile: "PLAN.MD" }, "caption heading"],
  [{ context: "@gone.md", contextError: "No such file." }, "warning prose"],
])("the context %j is %s", (form, expected) => {
  expect(kinds(contextBlocks(form))).toBe(expected);
});

test("blocks count lines as the source does", () => {
  const lines = markdownBlocks(PLAN).flatMap(
    (block) => (block.lines ?? block.rows)?.map(({ line }) => line) ?? block.from,
  );
  expect(lines).toEqual([1, 2, 3, 4, 5, 6, 8, 9, 11, 12, 14, 15]);
});

test("every word is in a block that has its source line", async () => {
  const holds = ({ text, words }) => {
    for (const blocks of [markdownBlocks(text), previewBlocks(text)]) {
      for (const word of words) {
        const line = text.split("\n").findIndex((each) => each.includes(word)) + 1;
        const own = blocks.filter(({ from, to }) => from <= line && line <= to);
        expect(JSON.stringify(own)).toContain(JSON.stringify(word).slice(1, -1));
      }
    }
  };
  await fc.assert(fc.property(documents, holds), { seed: 14, numRuns: 500 });
});

test.each([
  ["quotations", `${">".repeat(100)} deep`],
  ["spaced quotations", `${"> ".repeat(5000)}deep`],
  ["list marks", `${"- ".repeat(5000)}deep`],
  ["lists", Array.from({ length: 300 }, (_, depth) => `${"  ".repeat(depth)}- deep`).join("\n")],
])("nested %s are bounded, and the excess stays text", (_, text) => {
  const blocks = markdownBlocks(text);
  expect(Math.max(...blocks.map(({ quotes }) => quotes))).toBeLessThanOrEqual(8);
  expect(Math.max(...blocks.map(({ indent }) => indent))).toBeLessThanOrEqual(16);
  expect(blocks.map((block) => block.text).join("")).toMatch(/[->] deep$/);
});

test.each([
  ["**`src/**/*.ts`** only", "src/**/*.ts only"],
  ["**Drop `*.map` too**", "Drop *.map too"],
  ["f(*a) + g(b*)", "f(*a) + g(b*)"],
  ["(*really*)", "(really)"],
])("the stars of %j", (text, drawn) => expect(plainText(text)).toBe(drawn));
