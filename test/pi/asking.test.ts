import { readFileSync, realpathSync, symlinkSync } from "node:fs";
import { dirname } from "node:path";
import { encode } from "gpt-tokenizer/encoding/o200k_base";
import { describe, expect, test } from "vitest";
import { SAMPLES } from "../../src/core/samples.ts";
import { ask, DATABASE, NAME, prompted, putAway, sandbox } from "../support/pi.ts";
import { PI, ROOT, textOf } from "../support/sandbox.ts";
import { addedTokens } from "../support/tokens.ts";

test.each(["fullscreen", "regular"])(
  "a questionnaire is answered in %s mode, and the transcript tells of it",
  async (tuiMode) => {
    const { box, terminal } = await prompted(
      { script: [{ ask: SAMPLES["kitchen-sink"].call }], settings: { tuiMode } },
      { rows: 40 },
    );
    await terminal.panel("Where should the ledger");
    terminal.type("Duck");
    await terminal.escape("esc later");
    terminal.press("Up", "Up", "Enter", "3", "Enter", "2", "Enter", "C-n");
    terminal.type("or books");
    terminal.press("Enter", "Enter", "Enter");
    expect(await box.results(2)).toEqual([
      {
        status: "answered",
        answers: [
          { question: "Where should the ledger keep its entries?", selected: ["PostgreSQL"] },
          {
            question: "Which checks should run before each release?",
            selected: ["Unit tests", "Migration dry run", "Load test"],
          },
          { question: "How should existing data move over?", selected: ["Write to both"] },
          { question: "What should the new package be called?", text: "ledger-store", note: "or books" },
        ],
      },
    ]);
    const screen = await terminal.sees("Reply 2.");
    expect(screen).toMatch(/✓ Questions answered\n +Store: PostgreSQL/);
    expect(screen).not.toContain('"status"');
    terminal.press("C-o");
    await terminal.sees("Not sent (Store): Duck");
  },
);

test("the tool adds at most 200 tokens to a request", async () => {
  const added = await addedTokens({ packages: [ROOT] });
  expect(added).toBeLessThanOrEqual(200);
  expect(added).toBeGreaterThan(100);
});

test("a bad call gets a short error and opens nothing", async () => {
  const { box, terminal } = await prompted({
    script: [{ ask: { context: "filler ".repeat(30_000), questions: [{}] } }],
  });
  const result = (await box.request(2)).at(-1);
  expect([result.isError, textOf(result)]).toEqual([
    true,
    expect.stringMatching(/^questions\[0\]\.question is missing/),
  ]);
  expect(encode(textOf(result)).length).toBeLessThan(50);
  expect(await terminal.sees("Reply 2.")).not.toContain("esc later");
});

test("two calls in one message are asked in order", async () => {
  const { box, terminal } = await prompted({
    script: [{ ask: [DATABASE, { question: "What name?", choices: '["ledger"]' }] }],
  });
  expect(await terminal.panel("→ 1. PostgreSQL")).toContain("2 questions waiting · next: What name?");
  terminal.press("Enter");
  await terminal.panel("→ 1. ledger");
  terminal.press("Enter");
  expect((await box.results(2)).map(({ answers }) => answers[0].selected)).toEqual([["PostgreSQL"], ["ledger"]]);
});

test("Esc never strands a call: the shortcut and /question bring it back with its draft", async () => {
  const { box, terminal } = await prompted({ script: [ask(DATABASE)], ask: { shortcut: "f2" } });
  await terminal.panel("MySQL");
  terminal.type("Duck");
  await terminal.sees("Duck");
  await putAway(terminal);
  await terminal.sees("1 question waiting · Database  f2 or /question");
  terminal.press("F2");
  await terminal.sees("Duck");
  await putAway(terminal);
  await terminal.say("/question");
  await terminal.sees("Duck");
  terminal.type("DB\r");
  expect((await box.results(2))[0].answers[0].text).toBe("DuckDB");
});

test("hostile text stays text, and a shrinking terminal does not end Pi", async () => {
  const label = "A\x1b]0;owned\x07\x1b[2J\x1b[5A日本語👩‍👩‍👧".repeat(30);
  const question = { question: label, header: label, options: [{ label, description: label, preview: label }, "B"] };
  const { box, terminal } = await prompted({ script: [ask(question)], settings: { tuiMode: "regular" } });
  await terminal.panel("Type something");
  for (const [x, y] of [
    [11, 8],
    [37, 12],
    [100, 30],
  ]) {
    terminal.tmux("resize-window", "-x", String(x), "-y", String(y));
    await terminal.sees(new RegExp(`^──.{0,${x - 3}}─$`, "m"));
  }
  expect(terminal.tmux("display", "-p", "#{pane_title}")).not.toContain("owned");
  terminal.type("2\r");
  expect((await box.results(2))[0].answers[0].selected).toEqual(["B"]);
});

test("in fullscreen the mouse works, and Page Up stays with the transcript", async () => {
  const text = Array.from({ length: 60 }, (_, line) => `Paragraph ${line}.`).join("\n\n");
  const { box, terminal } = await prompted({ script: [{ text, ...ask(NAME, { ...DATABASE, multiple: true }) }] });
  await terminal.panel("Paragraph 59.");
  terminal.press("PPage");
  await terminal.loses("Paragraph 59.");
  terminal.mouse("○ Database");
  await terminal.sees("MySQL");
  terminal.mouse("MySQL");
  await terminal.sees("[✓] MySQL");
  terminal.press("Enter", "Enter", "Enter");
  expect((await box.results(2))[0].answers).toMatchObject([{ skipped: true }, { selected: ["MySQL"] }]);
});

describe("text fields are Pi's editor", () => {
  test("with path and @ completion", async () => {
    const box = sandbox({ script: [ask(NAME)] });
    box.write("project/notes/plan.md");
    const terminal = await box.terminal();
    await terminal.say("go");
    await terminal.panel("Type something");
    terminal.type("see notes/pl\t");
    await terminal.sees("see notes/plan.md");
    terminal.type(" @pla");
    await terminal.sees(/→ plan\.md/);
    terminal.press("Enter");
    await terminal.sees("see notes/plan.md notes/plan.md");
    terminal.press("Enter");
    expect((await box.results(2))[0].answers[0].text).toBe("see notes/plan.md notes/plan.md");
  });

  test("with a large paste and the external editor", async () => {
    const { box, terminal } = await prompted({ script: [ask(NAME)], env: { VISUAL: "sed -i s/^line.0$/edited/" } });
    const lines = Array.from({ length: 200 }, (_, line) => `line ${line}`);
    await terminal.panel("Type something");
    terminal.paste(lines.join("\n"));
    await terminal.sees("[paste #1");
    terminal.press("C-g");
    await terminal.loses("[paste #1");
    await terminal.sees("line 199");
    terminal.press("Enter");
    expect((await box.results(2))[0].answers[0].text).toBe(lines.with(0, "edited").join("\n"));
  });
});

test("on a Pi that is too old it stays off, and says so once", async () => {
  const box = sandbox();
  const installed = dirname(dirname(dirname(realpathSync(PI))));
  // Pi reads its version from the package.json in this folder.
  box.write("old/package.json", {
    ...JSON.parse(readFileSync(`${installed}/package.json`, "utf8")),
    version: "1.4.10",
  });
  symlinkSync(`${installed}/dist`, `${box.dir}/old/dist`);
  box.env.PI_PACKAGE_DIR = `${box.dir}/old`;
  const { stderr } = await box.run("-p", "go");
  expect(stderr).toMatch(/^pi-ask-anywhere is off: it needs Pi 1.5.2 or later, and this is 1.4.10.*\n$/);
  expect(JSON.stringify(await box.request(1))).not.toContain("ask_user");
});

test.each(["before", "after"])(
  "with another ask_user loaded %s ours, Pi starts and one warning says what to remove",
  async (order) => {
    const rival = `${ROOT}/test/support/stand-ins/rival.ts`;
    const packages = order === "before" ? [rival, ROOT] : [ROOT, rival];
    const box = sandbox({ script: [ask(DATABASE)], packages });
    const { code, stderr } = await box.run("-p", "go");
    expect([code, stderr.match(/another extension provides ask_user.*rival\.ts/g)?.length]).toEqual([0, 1]);
    expect(textOf((await box.request(2)).at(-1))).toBe("from the rival");
  },
);
