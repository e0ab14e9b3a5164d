// What the transcript and /decisions keep of an answer.
import { expect, test } from "vitest";
import { ask, DATABASE, prompted } from "../support/pi.ts";

test("a line comment shows in the transcript, with its quote when expanded, and in /decisions", async () => {
  const script = [{ ask: { context: "Create the table.\nDrop the old one.", questions: [DATABASE] } }];
  const { terminal } = await prompted({ script }, { rows: 45 });
  await terminal.panel("Drop the old one.");
  terminal.press("C-o");
  await terminal.sees("comment");
  terminal.press("Down", "C-n");
  terminal.type("Keep it a week\r");
  await terminal.sees("Keep it a week");
  await terminal.escape("esc later");
  terminal.type("2\r");
  await terminal.sees(/Database: SQLite\s+On context, line 2: Keep it a week\s+Reply 2\./);
  terminal.press("C-o");
  await terminal.sees(/On context, line 2: Keep it a week\s+│ Drop the old one\./);
  await terminal.say("/decisions");
  await terminal.sees(/Which database\? +SQLite\n +On context, line 2: Keep it a week/);
});

test("an Ask back says what it was about", async () => {
  const { terminal } = await prompted({ script: [ask(DATABASE)] });
  await terminal.panel("MySQL");
  terminal.press("Down", "C-t");
  terminal.type("How large?\r");
  await terminal.sees(/You asked: How large\?\s+About: Which database\? → SQLite/);
});

test("a secret shows as its path, and a look at it in /decisions keeps the file", async () => {
  const { box, terminal } = await prompted({ script: [ask({ question: "Which key?", header: "Key", secret: true })] });
  await terminal.panel("will not go to the model");
  terminal.type("hunter2\r");
  const [{ answers }] = await box.results(2);
  const { secret } = answers[0];
  await terminal.sees(`Key: ${secret} (secret)`);
  await terminal.say("/decisions");
  expect(await terminal.sees(`Which key?  ${secret} (secret)`)).not.toContain("hunter2");
  terminal.press("Enter");
  await terminal.sees("will not go to the model");
  for (const hint of ["esc back", "esc later"]) {
    if (!terminal.screen().includes(hint)) continue;
    terminal.press("Escape");
    await terminal.loses(hint);
  }
  await terminal.say("/question");
  await terminal.sees("No question is waiting");
  expect(box.read(secret.slice(box.dir.length))).toBe("hunter2");
});
