import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { numberedLines, ROUNDS } from "../support/documents.ts";
import { prompted } from "../support/pi.ts";

test.each(["fullscreen", "regular"])(
  "the reader gets its keys in %s mode, and the model the comment",
  async (tuiMode) => {
    const call = { context: numberedLines(300), questions: [{ question: "Go ahead?", options: ["Yes", "No"] }] };
    const { box, terminal } = await prompted({ script: [{ ask: call }], settings: { tuiMode } });
    await terminal.panel("Go ahead?");
    terminal.press("C-o", "End");
    await expect.poll(() => terminal.screen()).toContain("Line 300 of 300");
    terminal.press("Home");
    terminal.type("/number 120");
    terminal.press("Enter", "S-Down", "C-n");
    terminal.type("Keep these");
    terminal.press("Enter");
    await expect.poll(() => terminal.screen()).toContain("Lines 120-121: Keep these");
    terminal.press("C-o", "Enter");
    const [{ comments }] = await box.results(2);
    const quote = "Entry number 120.\nEntry number 121.";
    expect(comments).toEqual([{ on: "context", lines: "120-121", quote, text: "Keep these" }]);
  },
);

test("a plan's second round survives a reload, and a change on disk stops its approval once", async () => {
  const ask = { context: "@plan.md", questions: [{ question: "Go ahead?", options: ["Approve", "Revise"] }] };
  const write = (content) => ({ tool: "write", args: { path: "plan.md", content } });
  const script = [write(ROUNDS[0]), { ask }, write(ROUNDS[1]), { ask: { ...ask, wait: false } }];
  const { box, terminal } = await prompted({ script });
  await terminal.panel("Go ahead?");
  terminal.press("C-o", "Down", "Down", "C-e");
  terminal.type(" Or later.");
  terminal.press("Enter", "C-o", "2", "Enter");
  expect((await box.results(3)).at(-1).comments).toMatchObject([{ replace: "Drop the old table at once. Or later." }]);
  await box.request(5);
  await terminal.say("/reload");
  await expect.poll(() => terminal.screen()).toContain("Reloaded");
  await terminal.say("/question");
  await terminal.panel("Since you read it, 3 changes");
  terminal.press("C-o");
  await expect.poll(() => terminal.screen()).toContain("Earlier comment, lines changed");
  writeFileSync(join(box.cwd, "plan.md"), ROUNDS[1].replace("Email", "Bill"));
  terminal.press("C-o", "1", "Enter");
  await expect.poll(() => terminal.screen()).toContain("+ Bill all customers.");
  terminal.press("Enter");
  expect(JSON.stringify(await box.request(6))).toContain("contextChanged");
  await terminal.sees("for the text before its file changed");
});
