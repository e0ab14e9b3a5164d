// Documents in the panel, and its reader, as a person sees them.
import { visibleWidth } from "@earendil-works/pi-tui";
import * as fc from "fast-check";
import { describe, expect, test } from "vitest";
import { fence } from "../../src/core/document/fence.ts";
import { AS_TYPED, documents, numberedLines, PLAN, TEN_COLUMNS } from "../support/documents.ts";
import { KEY, openPanel, panelOn, pasted, theme } from "../support/panel.ts";

const [HOME, END, DELETE] = ["\x1b[H", "\x1b[F", "\x1b[3~"];
const times = (count, key) => Array(count).fill(key);

function ask(where, text, size = {}) {
  const options = [{ label: "Yes", preview: where === "preview" ? text : undefined }, "No"];
  return openPanel({ question: "Go ahead?", options, context: where === "context" ? text : undefined }, size);
}
const read = (where, text, size) => ask(where, text, size).press(KEY.ctrlO);
const cursor = (panel) => panel.lines().find((line) => line.startsWith("›"));
const comment = (panel, text) => panel.press(KEY.ctrlN).type(text).press(KEY.enter);

async function sentComments(panel) {
  panel.press(KEY.esc, KEY.enter);
  await expect.poll(panel.result).toBeDefined();
  return panel.result().comments;
}

describe("text", () => {
  test.each(Object.entries(AS_TYPED).flatMap(([where, texts]) => texts.map((text) => [where, text])))(
    "in a %s shows as typed: %j",
    (where, text) => {
      const lines = ask(where, text, { rows: 50 })
        .lines()
        .map((line) => line.replace(/^[ │]+/, ""));
      expect(lines).toEqual(expect.arrayContaining(text.split("\n")));
    },
  );

  test("keeps every word and path, at any width", async () => {
    const holds = ({ text, words }, where, columns) => {
      const panel = read(where, text, { columns, rows: 400 });
      // Code goes on after a mark where it is too long for its row.
      const screen = panel
        .lines()
        .join("\n")
        .replace(/\n[ │]*↳ /g, "");
      expect(words.filter((word) => !screen.includes(word))).toEqual([]);
      expect(Math.max(...panel.render().map(visibleWidth))).toBeLessThanOrEqual(columns);
    };
    const places = fc.constantFrom("context", "preview");
    await fc.assert(fc.property(documents, places, fc.integer({ min: 56, max: 140 }), holds), {
      seed: 14,
      numRuns: 200,
    });
  });

  test("that is a sentence wraps between words in a preview", () => {
    const sentence = `${"It keeps the old table for one more week and ".repeat(3)}then drops it.`;
    expect(
      ask("preview", sentence, { rows: 40 })
        .screen()
        .replace(/\s*\n │ /g, " "),
    ).toContain(sentence);
  });

  test("in a question has its heading and table drawn", () => {
    const question = "## Plans\n\n| Plan | Cost |\n|---|---|\n| Small | 5 |\n\nWhich **plan**?";
    const screen = openPanel({ question, options: ["Small", "Large"] }, { rows: 40 }).screen();
    expect(screen).toContain("│ Small │ 5    │");
    expect(screen).not.toMatch(/##|\|/);
  });

  test("under 100 quotation marks is drawn to its end", () => {
    const panel = read("context", `${">".repeat(100)} ${"some prose ".repeat(330)}finis`);
    expect(panel.press(END).screen()).toContain("finis");
  });

  test("in a table too wide for a grid is a record for each row", () => {
    const screen = read("context", TEN_COLUMNS).screen();
    expect(screen).toContain("Notes: The copy takes an hour and holds no lock on the table");
    expect(screen).toContain("J: ten");
  });

  test("of a bare diagram is drawn, and a pie has its values", () => {
    expect(ask("context", "flowchart LR\n  API --> Queue").screen()).toMatch(/│ API ├─+▶│ Queue │/);
    expect(read("preview", 'pie\n"ok": 99.6\n"bad": 0.4').screen()).toMatch(/>99% +\(99\.6\)\n.*<1% +\(0\.4\)/);
  });
});

describe("the reader", () => {
  test("numbers lines, and goes to either end of 10,000", () => {
    const panel = read("context", numberedLines(10_000));
    expect(cursor(panel.press(KEY.down))).toMatch(/^› +2 +Entry number 2\.$/);
    expect(cursor(panel.press(END))).toMatch(/^›10000 +Entry number 10000\.$/);
    expect(panel.press(HOME).screen()).toContain("Go ahead?");
  });

  test("shows every line to someone who pages through it", () => {
    const panel = read("context", numberedLines(100));
    const seen = times(8, " ").map((key) => panel.screen() + panel.press(key).screen());
    expect(new Set(seen.join().match(/Entry number \d+/g)).size).toBe(100);
  });

  test("searches as one types, steps round the matches, and goes back on Esc", () => {
    const panel = read("context", numberedLines(500)).type("/NUMBER 49");
    expect([cursor(panel), panel.screen()]).toEqual([
      expect.stringContaining("number 49."),
      expect.stringContaining("1 of 11"),
    ]);
    expect(cursor(panel.press(KEY.enter, "n"))).toContain("number 490.");
    expect(cursor(panel.press("N", "N"))).toContain("number 499.");
    expect(panel.type("/nowhere").screen()).toContain("No match");
    expect(cursor(panel.press(KEY.backspace, KEY.esc))).toContain("number 499.");
  });

  test("sends comments on Markdown, a diff and a table with their source lines", async () => {
    const panel = read("context", PLAN).press(...times(3, KEY.down), KEY.shiftDown);
    comment(panel, "Keep it for a week");
    comment(panel.type("/+const").press(KEY.enter), "Why?");
    comment(panel.press(END), "Too risky");
    expect(panel.screen()).toMatch(/Drop the old table\n +┃ Lines 4-5: Keep it for a week/);
    expect(await sentComments(panel)).toEqual([
      { on: "context", lines: "4-5", quote: "2. Copy the rows\n3. Drop the old table", text: "Keep it for a week" },
      { on: "context", lines: "9", quote: '+const table = "new";', text: "Why?" },
      { on: "context", lines: "15", quote: "| Drop | high |", text: "Too risky" },
    ]);
  });

  test("comments on a preview under its option's label, with a line break", async () => {
    const panel = read("preview", "a = 1;\nb = 2;").press(
      KEY.down,
      KEY.ctrlN,
      "x",
      KEY.newline,
      pasted("y"),
      KEY.enter,
    );
    expect(await sentComments(panel)).toEqual([
      { on: "Yes", question: "Go ahead?", lines: "2", quote: "b = 2;", text: "x\ny" },
    ]);
  });

  test("edits a comment from any of its lines or by a click, and removes one only when asked twice", async () => {
    const panel = read("context", numberedLines(9)).press(KEY.shiftDown, KEY.shiftDown);
    comment(comment(panel, "One").press(KEY.up), " more");
    panel.mouse("One more");
    panel.type("!").press(KEY.esc, END);
    comment(panel, "Two").press(DELETE, KEY.up, KEY.down, DELETE);
    expect(panel.screen()).toContain("Line 9: Two");
    panel.press(DELETE, KEY.ctrlN, KEY.enter);
    expect(await sentComments(panel)).toMatchObject([{ lines: "1-3", text: "One more!" }]);
  });

  test("opens on a half-typed comment in the next panel", () => {
    const first = read("context", numberedLines(300)).press(END, KEY.ctrlN).type("Half");
    const next = panelOn(first.world.store, first.id).type(" done");
    expect(next.screen()).toMatch(/number 300\.\n.*Comment on line 300\n.*Half done/);
  });

  test("keeps its line through a change of width", () => {
    const panel = read("context", times(60, "word ".repeat(40)).join("\n")).press(...times(30, KEY.down));
    panel.size.columns = 40;
    expect(cursor(panel)).toMatch(/^›31 /);
  });

  test("never sends or answers, and fits, whatever is pressed at whatever size", async () => {
    const keys = [
      KEY.enter,
      KEY.enter,
      KEY.up,
      KEY.down,
      KEY.shiftDown,
      KEY.shiftUp,
      KEY.tab,
      KEY.ctrlN,
      KEY.ctrlT,
      KEY.backspace,
    ];
    const pressed = fc.array(fc.constantFrom(...keys, HOME, END, DELETE, ..."/ 1en", pasted("a\nb")), {
      maxLength: 40,
      size: "max",
    });
    const holds = (sequence, columns, rows) => {
      const options = [{ label: "Yes", preview: fence("a\nb") }, "No"];
      const panel = openPanel({ question: "Go ahead?", context: PLAN, options }, { columns, rows }).press(KEY.ctrlO);
      const { answers } = panel.world.store.get(panel.id).draft;
      for (const key of sequence) {
        const lines = panel.press(key).render();
        expect([lines.length <= rows, Math.max(...lines.map(visibleWidth)) <= columns]).toEqual([true, true]);
      }
      expect([panel.result(), panel.world.store.get(panel.id).draft.answers]).toEqual([undefined, answers]);
    };
    await fc.assert(fc.property(pressed, fc.integer({ min: 8, max: 100 }), fc.integer({ min: 4, max: 30 }), holds), {
      seed: 14,
      numRuns: 80,
    });
  });
});

test("the window opens from the reader, also in the middle of a comment", () => {
  const panel = read("context", "Drop the table").press(KEY.ctrlN).type("Keep").press("\x12").type(" it");
  expect(panel.effects).toEqual(["window"]);
  expect(panel.screen()).toContain("Keep it");
});

test("every line of a docstring has its colour", () => {
  const context = `\`\`\`python\nx = """\n${"in the string\n".repeat(60)}"""\n\`\`\``;
  const { press, render } = openPanel({ question: "Go?", context }, { rows: 80 });
  press(KEY.ctrlO);
  const rows = render().filter((row) => row.includes("in the string"));
  expect(rows.filter((row) => row.includes(theme.fg("syntaxString", "in the string")))).toHaveLength(60);
});
