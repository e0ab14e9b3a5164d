import { chmodSync } from "node:fs";
import { dirname } from "node:path";
import { expect, test } from "vitest";
import { ask, askLater, DATABASE, NAME, putAway, sandbox } from "../support/pi.ts";
import { until } from "../support/sandbox.ts";

/** Pi with all that it writes to the terminal kept. `variables` go to `env`, between tmux and Pi. */
async function recorded(box, ...variables) {
  const terminal = await box.terminal({ command: ["env", ...variables, process.execPath, ...box.pi] });
  terminal.tmux("pipe-pane", `cat >> ${box.write("output")}`);
  await terminal.say("go");
  return terminal;
}

test("a second question rings while an older one is open, and neither rings twice", async () => {
  const box = sandbox({ script: [askLater(DATABASE), {}, askLater(NAME)] });
  const terminal = await recorded(box, "-u", "TMUX");
  const rung = () => [...box.read("output").matchAll(/\]777;notify;([^?]*\?)/g)].map(([, text]) => text);
  await until(() => rung().length > 0);
  await terminal.panel("MySQL");
  await putAway(terminal);
  await terminal.say("more");
  await terminal.sees("Reply 4.");
  await expect.poll(rung).toEqual(["Pi in project;Which database?", "Pi in project;What name?"]);
});

test.each([
  ["tmux", [], "\x07\x1bPtmux;\x1b\x1b]777;notify;Pi in project;Which database?\x07\x1b\\"],
  ["kitty", ["-u", "TMUX", "KITTY_WINDOW_ID=1"], "\x07\x1b]99;;Pi in project: Which database?\x1b\\"],
  ["tmux in iTerm", ["LC_TERMINAL=iTerm2"], "\x07\x1bPtmux;\x1b\x1b]9;Pi in project: Which database?\x07\x1b\\"],
])("in %s the notification has that terminal's form", async (_, variables, sequence) => {
  const box = sandbox({ script: [ask(DATABASE)] });
  await recorded(box, ...variables);
  await expect.poll(() => box.read("output")).toContain(sequence);
});

test("in Windows Terminal a stand-in for PowerShell gets a toast whose text stays text", async () => {
  const question = "Drop '); Remove-Item $HOME #?";
  const box = sandbox({ script: [ask({ question })] });
  const standIn = box.write("bin/powershell.exe", `#!/bin/sh\necho "$4" > ${box.dir}/toast\n`);
  chmodSync(standIn, 0o755);
  await recorded(box, "WT_SESSION=1", `PATH=${dirname(standIn)}:${box.env.PATH}`);
  const script = Buffer.from(await until(() => box.read("toast")), "base64").toString("utf16le");
  const texts = [...script.matchAll(/FromBase64String\('(.*?)'\)/g)].map(([, text]) => atob(text));
  expect(texts).toEqual(["Pi in project", question]);
  expect(script).not.toContain("Remove-Item");
});

test("the title has a mark while Pi waits, also through a new name and a restart", async () => {
  const box = sandbox({ script: [ask(DATABASE)] });
  const titleOf = (terminal) => () => terminal.tmux("display", "-p", "#{pane_title}").trim();
  const first = await recorded(box);
  await expect.poll(titleOf(first)).toBe("? π - project");
  await first.panel("MySQL");
  await putAway(first);
  await first.say("/name ledger");
  await expect.poll(titleOf(first)).toBe("? π - ledger - project");
  await first.kill("SIGKILL");
  const second = await box.terminal({ args: ["-c"] });
  await second.panel("MySQL");
  expect(titleOf(second)()).toBe("? π - ledger - project");
  second.press("Enter");
  await expect.poll(titleOf(second)).toBe("π - ledger - project");
});
