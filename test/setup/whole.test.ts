// `setup` without a name, `/ask-setup` and `uninstall`, with the built command.
import { chmodSync, existsSync, mkdirSync, readFileSync, readlinkSync, rmSync, statSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { backgroundFlags, saveBackgroundFlags } from "../../src/inbox/page/server-state.ts";
import { BIN, pick, until } from "../support/inbox.ts";
import { sandbox } from "../support/pi.ts";
import { home, otherServer, packageCopy, serveInBackground, serverId } from "./rig.ts";

const COMMAND = ".local/bin/ask-anywhere";
const MINE = { ".claude/settings.json": '{ "env": { "TOKEN": "sk-mine" } }', ".gemini/settings.json": "// mine\n{}\n" };

test("without a terminal it lists what it finds, --yes does it, and uninstall gives every file back", async () => {
  const box = home(MINE);
  const before = box.snapshot();
  const listed = await box.run("setup");
  expect(listed.stdout).toContain('"command":"… ask-anywhere hook claude …","timeout"');
  expect(listed.stdout).toMatch(/bin\/ask-anywhere\n.*\.claude\/settings\.json\n.*\.gemini\/settings\.json\n/s);
  expect(listed.stdout).not.toMatch(/sk-mine|\.codex/);
  expect(listed.stdout).toMatch(/hooks\.Stop, hooks\.SubagentStop.*: \{/);
  expect([listed.code, box.snapshot(), existsSync(box.data)]).toEqual([1, before, false]);

  expect(await box.run("setup", "--yes")).toMatchObject({ code: 0, stderr: "" });
  const onPath = await box.start(["list", "--json"], { program: ["ask-anywhere"], env: box.env }).ended;
  expect(JSON.parse(onPath.stdout)).toEqual([]);
  await serveInBackground(box);
  expect((await box.run("uninstall")).stderr).toContain("add --yes");
  expect(await box.run("uninstall", "--yes")).toMatchObject({ code: 0, stderr: "" });
  expect([box.snapshot(), serverId(box), backgroundFlags(box.data)]).toEqual([before, undefined, undefined]);
  expect(existsSync(box.data)).toBe(true);
  await box.run("uninstall", "--purge", "--yes");
  expect(existsSync(box.data)).toBe(false);
});

test("one broken file holds up no other client, and keeps the command and the record for another try", async () => {
  const box = home(MINE);
  await box.run("setup", "--yes");
  box.write(".claude/settings.json", "{]");
  expect(await box.run("uninstall", "--purge", "--yes")).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("line 1"),
  });
  expect([box.read(".gemini/settings.json"), existsSync(box.data)]).toEqual([MINE[".gemini/settings.json"], true]);
  expect((await box.start(["list"], { program: ["ask-anywhere"], env: box.env }).ended).code).toBe(0);
  expect((await box.run("setup", "--yes")).code).toBe(1);
  expect(box.read(".gemini/settings.json")).toContain(BIN);
});

test("a read-only file and a broken link are named and stay, and the other files keep their permissions", async () => {
  const box = home({ ...MINE, ".codex/config.toml": "" });
  const [claude, gemini, codex] = [...Object.keys(MINE), ".codex/hooks.json"].map(box.path);
  chmodSync(claude, 0o444);
  chmodSync(gemini, 0o666);
  symlinkSync("gone", codex);
  expect(await box.run("setup", "--yes")).toMatchObject({
    code: 1,
    stderr: expect.stringMatching(/settings\.json .*read-only.*\n.*hooks\.json .*link to a file that is missing/),
  });
  expect([readFileSync(claude, "utf8"), readlinkSync(codex)]).toEqual([MINE[".claude/settings.json"], "gone"]);
  expect([readFileSync(gemini, "utf8"), statSync(gemini).mode & 0o777]).toEqual([expect.stringContaining(BIN), 0o666]);
});

test("each settings folder of a client is set up by itself, and uninstall clears them all", async () => {
  const box = home({ ...MINE, "work/settings.json": "{}" });
  const before = box.snapshot();
  const env = { ...box.env, CLAUDE_CONFIG_DIR: box.path("work") };
  await box.setup("claude", { approvals: true });
  await box.start(["setup", "claude", "--yes"], { env }).ended;
  expect(box.read(".claude/settings.json")).toContain("hook claude --approvals");
  expect(box.read("work/settings.json")).toContain("hook claude");
  expect(box.read("work/settings.json")).not.toContain("--approvals");
  expect(await box.run("uninstall", "--yes")).toMatchObject({ code: 0, stderr: "" });
  expect(box.snapshot()).toEqual(before);
});

test("Homebrew's Node is named by its lasting path, and the command runs even when its Node is gone", async () => {
  const box = home({ ...MINE, "brew.cjs": "process.execPath = '/brew/Cellar/node@24/24.1.0/bin/node';" });
  const program = [process.execPath, "--require", box.path("brew.cjs"), BIN];
  await box.start(["setup", "--yes"], { program, env: box.env }).ended;
  expect(box.read(".claude/settings.json")).toContain(" /brew/opt/node@24/bin/node ");
  const { stdout } = await box.start(["doctor"], { program: ["ask-anywhere"], env: box.env }).ended;
  expect(stdout).toMatch(/✗ Claude Code: .*out of date/);
});

test("a package that has moved is named, and setup then changes its paths and none of the person's edits", async () => {
  const [settings, config] = [".claude/settings.json", ".codex/config.toml"];
  const box = home({ [settings]: "{}\n", [config]: "" });
  const old = packageCopy(box);
  for (const args of [[], ["codex", "--mcp"]]) await old.run("setup", ...args, "--yes");
  const hooks = JSON.parse(box.read(settings)).hooks;
  hooks.PermissionRequest[0].hooks[0].timeout = 99;
  hooks.Stop[0].hooks.unshift({ command: "first" });
  hooks.Stop.push({ hooks: [{ command: "last" }] });
  box.write(settings, { hooks });
  box.write(config, box.read(config).replace("3540", "100"));
  const wanted = [settings, config].map((name) => box.read(name).replaceAll(old.program[1], BIN));
  rmSync(old.root, { recursive: true });
  expect((await box.start([], { program: ["ask-anywhere"], env: box.env }).ended).stderr).toContain("bin.js is gone");
  await box.run("setup", "--yes");
  expect([settings, config].map(box.read)).toEqual(wanted);
  expect((await box.run("doctor")).code).toBe(0);
  await box.run("uninstall", "--yes");
  expect([box.read(settings).match(/(?<="command": ")[^"]*/g), box.read(config)]).toEqual([["first", "last"], ""]);
});

test("a link to the command that the person made stays, and a folder that is not on the PATH is named", async () => {
  const box = home();
  mkdirSync(box.path(".local/bin"), { recursive: true });
  symlinkSync(BIN, box.path(COMMAND));
  const before = box.snapshot();
  const { stdout } = await box.start(["setup", "--yes"], { env: { ...box.env, PATH: "" } }).ended;
  expect(stdout).toContain(`export PATH="${box.path(".local/bin")}:$PATH"`);
  await box.run("uninstall", "--yes");
  expect(box.snapshot()).toEqual(before);
});

test("the guided pass connects what stays ticked, serves the page, rings, and ends with an answer from elsewhere", async () => {
  const tmux = sandbox();
  const box = home(MINE);
  const rung = [];
  const port = await otherServer((request, response) => rung.push(request.method) && response.end());
  await serveInBackground(box);
  const flags = backgroundFlags(box.data);
  await box.run("serve", "--stop");
  saveBackgroundFlags(box.data, flags);
  const variables = Object.entries(box.env).map((pair) => pair.join("="));
  const terminal = await tmux.terminal({
    rows: 60,
    command: ["env", ...variables, process.execPath, BIN, "setup"],
  });
  for (const [wanted, keys] of [
    ["Make these changes?", "\x1b[B \r"],
    ["Answer on your phone too?", "\x1b[B\r"],
    ["At which address", "ftp://a\r"],
    ["It must be an address", `\x15http://127.0.0.1:${flags.port}\r`],
    ["Ring it through", "\r"],
    ["On which topic?", `\x15http://127.0.0.1:${port}/mine\r`],
    ["Subscribe to that topic", "\r"],
  ]) {
    await terminal.sees(wanted);
    terminal.type(keys);
  }
  await terminal.sees(/#pair=.*Does this test question reach you/s);
  await until(() => rung.includes("POST"));
  const inbox = box.viewer();
  await pick(inbox, inbox.open()[0], 0);
  await terminal.sees(/arrived, by way of the phone.*Done\./s);
  await until(() => !terminal.isAlive());
  expect(box.read(".claude/settings.json")).toBe(MINE[".claude/settings.json"]);
  expect(box.read(".gemini/settings.json")).toContain(BIN);
  expect(JSON.parse(readFileSync(join(box.agentDir, "ask.json"), "utf8")).ntfy.url).toMatch(/\/mine$/);
  expect((await box.run("doctor")).code).toBe(0);
  await box.run("uninstall", "--yes");
  expect(existsSync(join(box.agentDir, "ask.json"))).toBe(false);
});

test("/ask-setup runs the pass in Pi's terminal, and Pi goes on after it, finished or stopped", async () => {
  const box = sandbox();
  const terminal = await box.terminal({ rows: 40 });
  async function goBack(said) {
    await terminal.sees(new RegExp(`${said}.*Press Enter to return`, "s"));
    terminal.press("Enter");
    await terminal.loses("Press Enter to return");
  }
  await terminal.say("/ask-setup");
  await terminal.sees("Make these changes?");
  terminal.press("C-c");
  await terminal.sees("Press Enter to return");
  // The pass is no dialog of another extension.
  await box.listed(0);
  await goBack("Stopped.");
  expect(box.read(COMMAND)).toBeUndefined();
  await terminal.say("/ask-setup");
  for (const wanted of [
    "◆  Make these changes?",
    "◆  Answer on your phone too?",
    "◆  Does this test question reach you?",
  ]) {
    await terminal.sees(wanted);
    terminal.press("Enter");
  }
  await goBack("“Yes” has arrived");
  expect(box.read(COMMAND)).toContain(BIN);
  await terminal.say("hello");
  await terminal.sees("Reply 1.");
});
