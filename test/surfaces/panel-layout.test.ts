import { visibleWidth } from "@earendil-works/pi-tui";
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { SAMPLES } from "../../src/core/samples.ts";
import { KEY, openPanel, pasted } from "../support/panel.ts";

const numbered = (word, count) => Array.from({ length: count }, (_, index) => `${word} ${index + 1}.`);

/** Everything that shows while a key is pressed over and over. */
function scrolled(panel, key, times = 80) {
  return Array.from({ length: times }, () => [panel.screen(), panel.press(key)][0]).join("\n");
}

test("a simple question is as tall as its content", () => {
  const options = [{ label: "`__init__.py`", description: "Takes a **List<T>**" }, "C:\\temp\\*"];
  expect(
    openPanel({ question: "Which file?", options }, { columns: 60 }).screen(),
  ).toBe(`────────────────────────────────────────────────────────────

 Which file?

 → 1. __init__.py
      Takes a List<T>
   2. C:\\temp\\*
      Type something
      Skip

 enter send  esc later  ctrl+n note  ctrl+t ask back
 ctrl+c cancel
── Sends: __init__.py ──────────────────────────────────────`);
});

test("at 80x24 four options show with all of their two-line descriptions", () => {
  const options = numbered("Option", 4).map((label) => ({
    label,
    description: `${"word ".repeat(20)}End of ${label}`,
  }));
  const screen = openPanel({ question: "Which?", options }).screen();
  for (const { label } of options) expect(screen).toContain(`End of ${label}`);
});

test("at 80x24 the options show under a 17-line context, and all of it can be scrolled to", () => {
  const context = numbered("- Fact", 17);
  const panel = openPanel({ question: "Which?", options: ["One", "Two", "Three"], context: context.join("\n") });
  expect(panel.screen()).toMatch(/Which\?[\s\S]*Fact 1\.[\s\S]*One[\s\S]*Two[\s\S]*Three[\s\S]*Type something/);
  expect(panel.lines().length).toBeLessThanOrEqual(21);
  const seen = scrolled(panel, KEY.shiftDown);
  for (const fact of context) expect(seen).toContain(fact.slice(2));
});

test("tables and diagrams are drawn", () => {
  const screen = openPanel(SAMPLES["readable-context"].call, { columns: 100, rows: 70 }).screen();
  expect(screen).toMatch(/│ SQLite +│ 0\.4 ms/);
  expect(screen).toMatch(/│ API ├─+▶│ Queue/);
});

test("a broken diagram shows its source and the cause", () => {
  const screen = openPanel({ question: "Q?", context: "```mermaid\nnot a diagram\n```" }).screen();
  expect(screen).toMatch(/Diagram not drawn: .*\n not a diagram/);
});

test("a preview stands beside the options when wide, and under them when narrow", () => {
  const { call } = SAMPLES.preview;
  expect(openPanel(call, { columns: 120, rows: 40 }).focused()).toMatch(/SQLite.*│ --- a\/src/);
  expect(openPanel(call, { columns: 80, rows: 40 }).screen()).toMatch(/Skip\n\n │ --- a\/src/);
});

test("a preview keeps its indentation, scrolls by key and wheel, and does not change the panel's height", () => {
  const panel = openPanel(SAMPLES.preview.call, { columns: 120, rows: 30 });
  const height = panel.lines().length;
  panel.mouse("--- a/src", 3);
  expect(panel.screen()).not.toContain("--- a/src");
  expect(scrolled(panel, KEY.shiftDown)).toContain("│ +      .run(entry.account, entry.cents);");
  expect([1, 2, 3].map(() => panel.press(KEY.down).lines().length)).toEqual([height, height, height]);
});

test("the reader shows in full what a small panel has to cut", () => {
  const [question, description, preview] = ["Question", "Description", "Preview"].map((word) => numbered(word, 40));
  const options = [{ label: "One", description: description.join("\n"), preview: preview.join("\n") }, "Two"];
  const panel = openPanel(
    { question: question.join("\n"), options, context: "The context." },
    { columns: 30, rows: 10 },
  );
  const seen = scrolled(panel.press(KEY.ctrlO), KEY.down, 90) + scrolled(panel.press(KEY.tab), KEY.down);
  for (const line of [...question, ...description, ...preview, "The context."]) expect(seen).toContain(line);
  expect(panel.press(KEY.enter).result()).toBeUndefined();
  expect(panel.press(KEY.esc).focused()).toContain("One");
});

test("without a window, the panel says that there is a visual and shows its words", () => {
  const screen = openPanel({ question: "Q?", html: "<script>x()</script><p>Wide &amp; low</p>" }).screen();
  expect(screen).toMatch(/has a visual, which ctrl\+r opens[\s\S]*Wide & low/);
  expect(screen).not.toContain("x()");
});

test("at any size and after any keys, no line is too wide, no escape gets through, and the focus is visible", async () => {
  const word = fc.constantFrom(
    ..."a word 日本語のテキスト 👩‍👩‍👧‍👦 🇯🇵 ❤️ مرحبا שלום e\u0301 \t \n ** ` | # &#27;[2J &#7; [x](http://a.b/&#7;) \x1b[2J \x1b]0;title\x07 \x9b5A \u202e".split(
      " ",
    ),
    " ",
    " ",
    "x".repeat(90),
    "\n\n| a | b |\n|---|---|\n| 日本 | ❤️ |\n",
    "\n```mermaid\ngraph LR\nA[日本]-->B\n```\n",
    "\n```js\n\tlet a = '👩‍👩‍👧';\n```\n",
  );
  const text = fc.array(word, { maxLength: 25 }).map((words) => `t${words.join("")}`);
  const option = fc.record({ label: text, description: text, preview: text }, { requiredKeys: ["label"] });
  const flag = fc.boolean();
  const question = fc.record(
    {
      question: text,
      header: text,
      guess: text,
      options: fc.array(option, { maxLength: 14, size: "max" }),
      multiple: flag,
      required: flag,
      allowComment: flag,
      allowFreeform: flag,
    },
    { requiredKeys: ["question", "options"] },
  );
  const call = fc.record(
    { questions: fc.array(question, { minLength: 1, maxLength: 4 }), context: text, title: text },
    { requiredKeys: ["questions"] },
  );
  const key = fc.oneof(fc.constantFrom(...Object.values(KEY), ..."t2S 語"), text.map(pasted));
  const size = fc.record({
    columns: fc.oneof(fc.integer({ min: 10, max: 40 }), fc.integer({ min: 10, max: 250 })),
    rows: fc.oneof(fc.integer({ min: 8, max: 16 }), fc.integer({ min: 8, max: 80 })),
  });
  await fc.assert(
    fc.property(
      call,
      fc.array(fc.oneof({ arbitrary: key, weight: 6 }, size), { maxLength: 30, size: "max" }),
      size,
      (args, steps, start) => {
        const panel = openPanel(args, start);
        for (const step of [start, ...steps]) {
          if (typeof step === "string") panel.panel.handleInput(step);
          else Object.assign(panel.size, step);
          if (panel.result()) return;
          const lines = panel.render();
          const screen = panel.screen();
          expect(lines.length).toBeLessThanOrEqual(panel.size.rows - 3);
          expect(Math.max(...lines.map(visibleWidth))).toBeLessThanOrEqual(panel.size.columns);
          // biome-ignore lint/suspicious/noControlCharactersInRegex: the cursor, colours and links are the only sequences allowed
          const bare = lines.join("").replace(/\x1b_pi:\/?f?c\x07|\x1b\[[\d;:]*m|\x1b\]8;;[ -~]*(\x07|\x1b\\)/g, "");
          expect(bare).not.toMatch(/\p{Cc}/u);
          const { draft, request } = panel.world.store.get(panel.id);
          const isOnRows = draft.tab < request.questions.length && !panel.panel.capturesViewportInput;
          if (isOnRows) expect(screen).toMatch(/^ ?→/m);
        }
      },
    ),
    { seed: 1, numRuns: Number(process.env.FUZZ_RUNS ?? 250) },
  );
});

test("at 80x24 eight lines of a plan show beside four described options", () => {
  const options = ["Approve", "Revise", "Split", "Reject"].map((label) => ({
    label,
    description: `${label} the plan`,
  }));
  const context = Array.from({ length: 60 }, (_, index) => `Step ${index}`).join("\n");
  const { lines } = openPanel({ question: "Go ahead?", options, guess: "Approve", context });
  expect(lines().filter((line) => line.includes("Step ")).length).toBeGreaterThanOrEqual(8);
  expect(lines().join()).toMatch(/Approve the plan.*Reject/);
});

test("a pick's mark that wraps its label pushes no option off the list", () => {
  const options = [`${"word ".repeat(10)}end`, "Second", "Last"];
  const panel = openPanel({ questions: [{ question: "Which?", options }, "And?"] }, { columns: 60 });
  panel.screen();
  panel.press(KEY.enter);
  panel.press(KEY.shiftTab);
  expect(panel.screen()).toMatch(/✓\n +2\. Second\n +3\. Last/);
});
