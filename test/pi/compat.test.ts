// Each of these fails when Pi changes something that compat.ts leans on.
import { expect, test } from "vitest";
import { asAttachment, attachedFile } from "../../src/hosts/pi/compat.ts";
import { sandbox } from "../support/pi.ts";
import { ROOT, until } from "../support/sandbox.ts";

const probed = (options = {}) =>
  sandbox({ packages: [], extensions: [`${ROOT}/test/support/compat-probe.ts`], ...options });

async function look(box, terminal) {
  const count = box.log("probe.jsonl").length;
  terminal.type("?");
  return until(() => box.log("probe.jsonl")[count]);
}

test("a blocked status outlasts its overlay, which neither pads the screen nor stops a switch of TUI mode", async () => {
  const box = probed({ env: { PI_PROGRAM_STATUS: "1" }, settings: { tuiMode: "regular" } });
  const terminal = await box.terminal();
  terminal.tmux("pipe-pane", `cat >> ${box.write("output")}`);
  const state = () => [...box.read("output").matchAll(/\]7501;state=(\w+)/g)].at(-1)?.[1];
  const before = await terminal.sees("seeing");
  await terminal.say("/block");
  await expect.poll(state).toBe("blocked");
  await expect.poll(terminal.screen).toBe(before);

  await terminal.say("/settings");
  await terminal.sees("Auto-compact");
  await terminal.say("TUI mode");
  await expect.poll(() => JSON.parse(box.read("agent/settings.json")).tuiMode).toBe("fullscreen");
  terminal.press("Escape");
  await terminal.loses("Interface layout");
  await expect.poll(state).toBe("blocked");
  await terminal.say("/unblock");
  await expect.poll(state).toBe("idle");
});

test("the editor is told from a dialog and a selector, and /tree puts a result in it", async () => {
  const box = probed();
  const terminal = await box.terminal();
  expect(await look(box, terminal)).toEqual({ isInEditor: true });
  await terminal.say("/dialog");
  await terminal.sees("A dialog");
  expect(await look(box, terminal)).toEqual({ isInEditor: false });
  terminal.press("Enter");
  await terminal.loses("A dialog");

  await terminal.say("/result");
  await terminal.sees("k3f9a2");
  await terminal.say("go");
  await terminal.sees("Reply 1.");
  await terminal.say("/tree");
  await terminal.sees("Session Tree");
  expect(await look(box, terminal)).toEqual({ isInEditor: false });
  terminal.type("late");
  await terminal.sees(/^›.*late/m);
  terminal.press("Enter");
  await terminal.sees("No summary");
  terminal.press("Enter");
  await expect.poll(() => look(box, terminal)).toEqual({ isInEditor: true, resultId: "k3f9a2" });
});

test.each([
  [["--mode", "rpc", "--thinking", "off"], false],
  [["-p", "go"], true],
])("the command line %j holds a prompt: %s", async (args, hasStartupPrompt) => {
  const box = probed();
  await box.run(...args);
  expect(box.log("probe.jsonl")[0]).toEqual({ hasStartupPrompt });
});

test("files given as @path are a prompt, in the markup that is read and written here", async () => {
  const box = probed();
  const [notes, answers] = [box.write("project/notes.md", "Notes"), box.write("project/answers.json", "{\n}")];
  await box.run("-p", "@notes.md", "@answers.json");
  const [start, { prompt }] = box.log("probe.jsonl");
  expect(start).toEqual({ hasStartupPrompt: true });
  expect(prompt.trim()).toBe(`${asAttachment(notes, "Notes")}\n${asAttachment(answers, "{\n}")}`);
  expect(attachedFile(prompt, "answers.json")).toBe("{\n}");
  expect(attachedFile(prompt, "other.json")).toBeUndefined();
});
