// What the panel owes to Pi itself: its commands, its clipboard, its frames and its transcript.
import { spawn } from "node:child_process";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { expect, onTestFinished, test } from "vitest";
import { startDisplay } from "../support/display.ts";
import { ask, DATABASE, NAME, prompted } from "../support/pi.ts";
import { until } from "../support/sandbox.ts";
import { PNG } from "../window/rig.ts";

const GUESSED = { ...DATABASE, guess: "SQLite" };

test("keys from before a slow first frame never count", async () => {
  const extensions = [join(import.meta.dirname, "../support/stand-ins/slow-frame.ts")];
  const { box, terminal } = await prompted({ script: [ask(GUESSED)], extensions });
  await until(() => box.read("drawing") === "");
  terminal.press("3", "Enter");
  // The frame outlasts the 300 ms in which Enter is ignored.
  await sleep(400);
  box.write("drawn");
  expect(await terminal.panel("Sends: SQLite")).not.toContain("✓");
  terminal.press("Up", "Enter");
  expect((await box.results(2))[0].answers[0].selected).toEqual(["PostgreSQL"]);
});

test.each(["/model", "/decisions"])("%s is checked before it is sent as an answer", async (command) => {
  const { box, terminal } = await prompted({ script: [ask(NAME)] });
  await terminal.panel("Type something");
  await terminal.say(command);
  await terminal.sees("is a command");
  terminal.press("C-u");
  await terminal.say("ledger");
  expect((await box.results(2))[0].answers[0].text).toBe("ledger");
});

test("pasted tabs arrive", async () => {
  const { box, terminal } = await prompted({ script: [ask(NAME)] });
  await terminal.panel("Type something");
  terminal.paste("all:\n\tcc\t-o a");
  terminal.press("Enter");
  expect((await box.results(2))[0].answers[0].text).toBe("all:\n\tcc\t-o a");
});

test.runIf(process.platform === "linux")("Pi's paste key attaches the clipboard's picture", async () => {
  const display = await startDisplay({ width: 200, height: 200 });
  onTestFinished(() => display.stop());
  const { box, terminal } = await prompted({ script: [ask(DATABASE)], env: display.env, ask: { surface: "terminal" } });
  const copy = ["-quiet", "-selection", "clipboard", "-t", "image/png", box.write("shot.png", PNG)];
  const owner = spawn("xclip", copy, { env: { ...process.env, ...display.env }, stdio: "ignore" });
  onTestFinished(() => owner.kill());
  const targets = () => display.run("xclip", "-selection", "clipboard", "-t", "TARGETS", "-o").catch(() => "");
  await expect.poll(targets).toContain("image/png");
  await terminal.panel("Type something");
  terminal.press("C-v");
  await terminal.sees("pi-clipboard-");
  terminal.press("Enter");
  expect((await box.request(2)).at(-1).content[1]).toMatchObject({ type: "image", mimeType: "image/png" });
  await terminal.sees("Reply 2.");
  // The editor has its own paste key back.
  const before = terminal.screen().split("pi-clipboard-").length;
  terminal.press("C-v");
  await expect.poll(() => terminal.screen().split("pi-clipboard-").length).toBe(before + 1);
});

test("at 80x24 the reply to an Ask back can be read with the next question", async () => {
  const reply = "First, it is one host.\n\nSecond, writes are rare.\n\nThird, backups are files.";
  const script = [ask(GUESSED), { ...ask(GUESSED), text: reply }];
  const { terminal } = await prompted({ script }, { columns: 80, rows: 24 });
  await terminal.panel("Type something");
  terminal.press("C-t");
  await terminal.say("Why?");
  await terminal.sees(/│ First, it is one host[\s\S]*│ Second[\s\S]*│ Third, backups are files[\s\S]*SQLite/);
});
