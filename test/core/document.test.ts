// The line model: what a text is taken for, and which source lines its blocks have.
import { tests as examples } from "commonmark-spec";
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { contextBlocks, markdownBlocks, previewBlocks } from "../../src/core/document/index.ts";
import { inlineSpans, plainText } from "../../src/core/inline.ts";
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

test.each([
  ["API**密钥**和**缓存**v2都要换。", ["密钥", "缓存"]],
  ["用**API**v2和x**JWT**を", ["API", "JWT"]],
  ["API*密钥*和*缓存*v2", ["密钥", "缓存"]],
  ["x**a**b和**重要**", ["重要"]],
  ["2**10和2**20", []],
  ["f(**kwargs)和g(**opts)", []],
])("the marked words of %j", (text, marked) => {
  expect(inlineSpans(text).flatMap((span) => (span.style ? span.text : []))).toEqual(marked);
});

test("a local picture is named, with its path", () => {
  expect(plainText("See ![The flow](docs/flow.png).")).toBe("See Picture: The flow, docs/flow.png.");
});

const outline = (text) =>
  markdownBlocks(text)
    .filter(({ kind }) => kind !== "gap")
    .map(({ kind, language, marker, from, to }) => `${marker ?? (language || kind)} ${from}-${to}`)
    .join(", ");
const HUNK =
  "Change this:\n\n--- a/conf.yml\n+++ b/conf.yml\n@@ -1,6 +1,6 @@\n name: app\n\n-replicas: 2\n+replicas: 3";

test.each([
  [
    "1. Build:\n   ```sh\n   make all\n   ``` then wait\n2. Tell **the team**\n\n## Rollback",
    "1. 1-1, sh 3-4, 2. 5-5, heading 7-7",
  ],
  ["- Build:\n  ```\n  make\n- Test:\n  ```\n  check\n  ```\nDone", "• 1-1, code 3-3, • 4-4, code 6-6, prose 8-8"],
  ["1. Build:\n   ```sh\n# all\nmake\n   ```\n2. Ship", "1. 1-1, sh 3-4, 2. 6-6"],
  ["- Run:\n\n      rm **a**", "• 1-1, code 3-3"],
  [`${HUNK}\n- port: 80\n+ port: 8080\n # tail comment`, "prose 1-1, diff 3-12"],
  [`${HUNK}\n\n- port: 80\n\nThat is all.`, "prose 1-1, diff 3-11, prose 13-13"],
  ["1. Patch:\n   @@ -1,3 +1 @@\n   - port: 80\n\n   - host: a\n- Ship", "1. 1-1, diff 2-5, • 6-6"],
  ["> @@ -1,3 +1 @@\n> - port: 80\n>\n> - host: a\n\n- Ship", "diff 1-4, • 6-6"],
  ["So:\n@@ -1 +1 @@\n-a\n+b\n\n- Then ship", "prose 1-1, diff 2-4, • 6-6"],
  ["So:\n\n- port: 80\n+ port: 8080\n\n- Then ship", "prose 1-1, - 3-3, + 4-4, • 6-6"],
])("the blocks of %j", (text, expected) => expect(outline(text)).toBe(expected));

test("in every example of the CommonMark spec, no word is lost and no heading is made up", () => {
  const words = (text) => text.match(/[\p{L}\p{N}]+/gu) ?? [];
  const within = (html, tag) =>
    [...html.matchAll(new RegExp(`<${tag}>(.*?)</${tag}>`, "gs"))].flatMap(([, text]) => words(text));
  for (const { markdown, html, section } of examples) {
    const blocks = markdownBlocks(markdown.replaceAll("→", "\t"));
    const spans = blocks.flatMap(({ text }) => inlineSpans(text ?? ""));
    const shown = JSON.stringify([spans, blocks.map(({ marker, lines, language }) => [marker, lines, language])]);
    expect(
      words(markdown).filter((word) => !shown.includes(word)),
      markdown,
    ).toEqual([]);
    if (!/headings|Fenced|List/.test(section)) continue;
    const headings = blocks.flatMap(({ kind, text }) => (kind === "heading" ? words(text) : []));
    if (/<h\d>/.test(html)) expect(within(html, "h\\d"), markdown).toEqual(expect.arrayContaining(headings));
  }
});

test("each row of a long table has its own line, and a repeated head has none", () => {
  const rows = Array.from({ length: 1000 }, (_, index) => `| ${index + 3} |`);
  const drawn = markdownBlocks(["| Line |", "|---|", ...rows].join("\n")).flatMap((block) => block.rows);
  expect(drawn.filter(({ line, cells }) => String(line) !== cells[0]).map(({ line }) => line)).toEqual([1, 0, 0]);
});

test("long code is not cut inside a docstring", () => {
  const context = `def f():\n    """\n${"    Words.\n".repeat(60)}    """\n    return 1\n`.repeat(20);
  const code = contextBlocks({ context, contextFile: "a.py" }).filter(({ kind }) => kind === "code");
  expect(code.length).toBeGreaterThan(5);
  expect(code.filter(({ lines }) => lines.filter(({ text }) => text.includes('"""')).length % 2)).toEqual([]);
});
