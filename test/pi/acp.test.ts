import { setTimeout as sleep } from "node:timers/promises";
import { expect, onTestFinished, test } from "vitest";
import { acpEditor } from "../support/acp.ts";
import { launchChromium } from "../support/browser.ts";
import { ask, DATABASE, NAME, sandbox, saved } from "../support/pi.ts";

async function asked(...questions) {
  const box = sandbox({ script: [ask(...questions)] });
  const editor = await acpEditor(box);
  return { box, editor, turn: editor.prompt("go") };
}

const resultsIn = (box) =>
  box.entries().flatMap(({ message }) => (message?.role === "toolResult" ? [message.details] : []));

async function pageFrom(editor) {
  const browser = await launchChromium();
  onTestFinished(() => browser.close());
  const page = await browser.newPage();
  await page.goto(/http:\/\/127\.0\.0\.1\S+/.exec(editor.chat())[0]);
  await page.waitForSelector("html[data-armed]");
  return page;
}

test.each([
  ["the dialog's cancel", (dialog, editor) => [dialog.cancel, editor.abort]],
  ["the abort", (dialog, editor) => [editor.abort, dialog.cancel]],
])("Stop is no dismissal when %s comes first, and the page goes on with the draft", async (_first, halves) => {
  const { box, editor, turn } = await asked({ ...DATABASE, multiple: true });
  await editor.choose("MySQL");
  const [first, second] = halves(await editor.dialog(), editor);
  first();
  // Long enough for Pi to act on the first half alone.
  await sleep(100);
  second();
  expect(await turn).toMatchObject({ stopReason: "cancelled" });
  await expect.poll(editor.chat).toContain("The question stays open");
  expect(resultsIn(box)).toMatchObject([{ status: "pending", next: expect.stringContaining("interrupted") }]);

  const page = await pageFrom(editor);
  await page.getByRole("button", { name: "Submit" }).click();
  await page.locator(".screen h1").waitFor();
  expect(await editor.prompt("go on")).toMatchObject({ stopReason: "end_turn" });
  const results = await box.results(box.requests().length);
  expect(results).toMatchObject([{ status: "pending" }, { answers: [{ selected: ["MySQL"] }] }]);
});

test("Later ends the turn, and /question shows the request again", async () => {
  const { box, editor, turn } = await asked(DATABASE);
  await editor.choose("Later");
  await turn;
  const next = editor.prompt("/question");
  await editor.choose("SQLite");
  expect(await next).toMatchObject({ stopReason: "end_turn" });
  expect((await box.results(3)).map(({ status }) => status)).toEqual(["pending", "answered"]);
});

test("the Cancel row dismisses a request", async () => {
  const { box, editor } = await asked(DATABASE);
  await editor.choose("Cancel");
  expect(await box.results(2)).toMatchObject([{ status: "cancelled" }]);
});

test("a form that starts with free text shows its lists, and the page takes the text", async () => {
  const { box, editor } = await asked({ ...NAME, required: true }, DATABASE);
  const first = await editor.dialog();
  expect(first.title).toMatch(/What name\?[\s\S]*open http:/);
  first.choose("Next");
  await editor.choose("SQLite");
  const last = await editor.dialog();
  const page = await pageFrom(editor);
  await page.getByRole("textbox", { name: "Type something" }).first().fill("ledger");
  await saved(box, "ledger");
  last.choose("Show what was typed");
  const shown = await editor.dialog();
  expect(shown.title).toContain("ledger");
  shown.choose("Done");
  await editor.choose("Submit");
  expect((await box.results(2))[0].answers).toMatchObject([{ text: "ledger" }, { selected: ["SQLite"] }]);
  expect(JSON.stringify([box.requests(), box.entries()])).not.toContain(new URL(page.url()).pathname);
});

test("Type something gives the page's address, and an answer sent there ends the turn", async () => {
  const { box, editor, turn } = await asked(DATABASE);
  await editor.choose("Type something");
  expect((await editor.dialog()).rows).toContain("2. SQLite");
  const field = (await pageFrom(editor)).getByRole("textbox", { name: "Type something" });
  await field.fill("DuckDB");
  await field.press("Control+Enter");
  expect(await turn).toMatchObject({ stopReason: "end_turn" });
  expect((await box.results(2))[0].answers).toMatchObject([{ text: "DuckDB" }]);
});
