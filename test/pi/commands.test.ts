import { describe, expect, test } from "vitest";
import { ask, DATABASE, NAME, prompted, sandbox } from "../support/pi.ts";
import { textOf } from "../support/sandbox.ts";

async function answered() {
  const { box, terminal } = await prompted({ script: [ask(DATABASE, NAME)] });
  await terminal.panel("MySQL");
  terminal.type("2\rledger\r\r");
  await terminal.sees("Reply 2.");
  return { box, terminal };
}

test("# recalls a question, and leaves #123 and headings alone", async () => {
  const { box, terminal } = await answered();
  terminal.type("about #");
  await terminal.sees(/#Database[\s\S]*#Name/);
  terminal.type("nm");
  await terminal.loses("#Database");
  terminal.press("Tab");
  await terminal.sees("about What name?");
  await terminal.say(" see #123");
  expect(textOf((await box.request(3)).at(-1))).toBe("about What name? see #123");
  await terminal.sees("Reply 3.");
  await terminal.say("# Data");
  expect(textOf((await box.request(4)).at(-1))).toBe("# Data");
});

describe("/decisions", () => {
  test("sends one correction for a changed answer, and none for an unchanged one", async () => {
    const { box, terminal } = await answered();
    for (const keys of ["\r", "3\r"]) {
      await terminal.say("/decisions");
      await terminal.sees(/What name\? +ledger/);
      terminal.type("sqlite");
      await terminal.loses("What name?");
      terminal.press("Enter");
      await terminal.sees("→ 2. SQLite");
      terminal.type(keys);
      await terminal.loses("esc later");
    }
    expect((await box.results(3)).slice(1)).toMatchObject([
      { answers: [{ selected: ["MySQL"] }], was: [{ selected: ["SQLite"] }] },
    ]);
    await terminal.sees("Database: SQLite → MySQL");
  });

  test("leaves nothing waiting after only a look", async () => {
    const { box, terminal } = await answered();
    await terminal.say("/decisions");
    await terminal.sees("Copy as Markdown");
    terminal.press("Down", "Enter");
    await terminal.sees("→ 2. SQLite");
    terminal.press("Escape");
    await terminal.loses("esc later");
    await terminal.say("/question");
    await terminal.sees("No question is waiting");
    expect(box.requests()).toHaveLength(2);
  });

  test("uses the whole width, and shows notes", async () => {
    const question = "Which of these databases should hold the ledger once the second region opens?";
    const { terminal } = await prompted({ script: [ask({ ...DATABASE, question })] }, { columns: 120 });
    await terminal.panel("MySQL");
    terminal.type("2\x0eonly for now\r\r");
    await terminal.sees("Reply 2.");
    await terminal.say("/decisions");
    await terminal.sees(`✓ ${question}  SQLite\n    Note: only for now`);
    terminal.tmux("resize-window", "-x", "84");
    await terminal.sees(`✓ ${question}\n    SQLite\n    Note: only for now`);
  });

  test("copies the list as Markdown", async () => {
    const { terminal } = await answered();
    terminal.tmux("set", "-s", "set-clipboard", "on");
    await terminal.say("/decisions");
    await terminal.sees("Copy as Markdown");
    terminal.press("Up", "Enter");
    await terminal.sees("Copied 2 decisions");
    expect(terminal.tmux("show-buffer")).toBe(
      "## Decisions\n\n- **Which database?** SQLite\n- **What name?** ledger\n",
    );
  });

  test("assumptions await review in the terminal, and are corrected or confirmed together", async () => {
    const box = sandbox({ script: [ask({ ...DATABASE, guess: "SQLite" }, { ...NAME, guess: "ledger" })] });
    await box.run("-p", "go");
    const terminal = await box.terminal({ args: ["-c"] });
    await terminal.sees("2 assumptions to review");
    await terminal.say("/decisions");
    await terminal.sees("Confirm 2 assumptions");
    terminal.type("which\r");
    await terminal.sees("→ 2. SQLite");
    terminal.type("1\r");
    expect((await box.results(3)).at(-1)).toMatchObject({
      answers: [{ selected: ["PostgreSQL"] }],
      was: [{ assumed: ["SQLite"] }],
    });
    await terminal.sees("1 assumption to review");
    await terminal.say("/decisions");
    await terminal.sees("Confirm 1 assumption");
    terminal.press("Enter");
    await terminal.loses("to review");
    expect(box.requests()).toHaveLength(3);
  });
});

test("/ask-debug exists only when asked for, completes its samples and shows the result", async () => {
  const box = sandbox({ env: { PI_ASK_USER_DEBUG: "1" } });
  const terminal = await box.terminal();
  terminal.type("/ask-debug rea");
  await terminal.sees("readable-context");
  terminal.press("Tab");
  await terminal.sees("/ask-debug readable-context");
  terminal.press("Enter");
  await terminal.panel("40 writes a second");
  terminal.press("Enter");
  await terminal.sees('"selected":["SQLite"]');
  expect(box.requests()).toEqual([]);
  const plain = await sandbox().terminal();
  plain.type("/ask-");
  expect(await plain.sees("ask-settings")).not.toContain("ask-debug");
});

test("/ask-settings saves beside the file's comments, and the next request follows it", async () => {
  const box = sandbox({ ask: '{\n  // mine\n  "notify": false\n}\n' });
  const terminal = await box.terminal();
  await terminal.say("/ask-settings");
  await terminal.sees("ask_user settings");
  terminal.press("Down", "Down", "Down", "Enter");
  await expect.poll(() => box.read("agent/ask.json")).toMatch(/\/\/ mine\n.*"notify": false,\n.*"guidance": "full"/);
  terminal.press("Escape");
  await terminal.loses("ask_user settings");
  await terminal.say("go");
  expect(JSON.stringify(await box.request(1))).toContain("pi.barChart");
});
