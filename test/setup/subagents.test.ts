import { lstatSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { fieldOf } from "../../src/hosts/cli/setup/edit/frontmatter.ts";
import { sandbox } from "../support/pi.ts";
import { ROOT } from "../support/sandbox.ts";
import { installLauncher, LAUNCHER } from "../support/subagents.ts";
import { snapshot } from "./rig.ts";

const PACKAGES = join(ROOT, ".tools/packages/node_modules");
const ENTRY = join(ROOT, "src/index.ts");
const SETTINGS = "agent/settings.json";
const agent = (fields) => `---\nname: scout\n${fields}\ndescription: Looks\n---\ntools: a body line\n`;

test.each([
  ["tools: read, bash", "tools: read, bash, ask_user"],
  ["tools: read  # few, for now", "tools: read, ask_user  # few, for now"],
  ['tools: "read, bash"', 'tools: "read, bash, ask_user"'],
  ["tools: [read, 'bash']", "tools: [read, 'bash', ask_user]"],
  ["tools: [\n  read,\n  bash,\n]", "tools: [\n  read,\n  bash, ask_user,\n]"],
  ["tools:\n  - read\n  # why\n  - bash # mind", "tools:\n  - read\n  # why\n  - bash # mind\n  - ask_user"],
  ["tools:\n- read", "tools:\n- read\n- ask_user"],
])("%j gains the name and loses it again, with any line ending", (before, after) => {
  for (const ending of ["\n", "\r\n", "\r"]) {
    const text = (fields) => agent(fields).replaceAll("\n", ending);
    expect(fieldOf(text(before), "tools").with("ask_user")).toBe(text(after));
    const field = fieldOf(text(after), "tools");
    expect(field.without(field.items.length - 1)).toBe(text(before));
  }
});

test("it shows the change and makes none without --yes, keeps comments, can be run twice, and is undone", async () => {
  const box = sandbox();
  const launcher = installLauncher(box, ["package.json", "agents"]);
  const before = `{\n  // mine\n  "packages": ${JSON.stringify([ROOT, LAUNCHER])},\n  "subagents": {\n    "agentOverrides": { "worker": { "tools": ["read"] } } // few\n  }\n}\n`;
  box.write(SETTINGS, before);
  box.write("agent/agents/scout.md", agent("tools: read\nsubagentOnlyExtensions: ./mine.ts"));
  const files = () => [box.read(SETTINGS), ...["agent/agents", launcher].map((name) => snapshot(join(box.dir, name)))];
  const original = files();
  const shown = await box.command("setup", "subagents");
  expect(shown).toMatchObject({ code: 1, stderr: expect.stringContaining("add --yes") });
  expect(shown.stdout).toContain(`scout.md\n  + tools: "ask_user", "${ENTRY}"\n`);
  expect(box.read(SETTINGS)).toBe(before);

  expect((await box.command("setup", "subagents", "--yes")).code).toBe(0);
  const after = box.read(SETTINGS);
  expect(after).toMatch(/\/\/ mine[\s\S]*\/\/ few/);
  const { agentOverrides, defaultSubagentOnlyExtensions } = JSON.parse(after.replace(/\/\/ .*/g, "")).subagents;
  expect(defaultSubagentOnlyExtensions).toEqual([ENTRY]);
  expect(agentOverrides.worker.tools).toEqual(["read", "ask_user", ENTRY]);
  expect(Object.keys(agentOverrides)).toEqual(["worker"]);
  expect(box.read(`${launcher}/agents/delegate.md`)).toContain(`contact_supervisor, ask_user, ${ENTRY}\n`);
  expect(box.read("agent/agents/scout.md")).toBe(
    agent(`tools: read, ask_user, ${ENTRY}\nsubagentOnlyExtensions: ./mine.ts`),
  );

  expect((await box.command("setup", "subagents")).stdout).toContain("Nothing needs to change.");
  expect(box.read(SETTINGS)).toBe(after);
  await box.command("setup", "subagents", "--remove", "--yes");
  expect(files()).toEqual(original);
});

test("the overrides of version 1 go, and the person's other fields stay", async () => {
  const tools = ["read", "grep", "find", "ls", "bash", "ask_user"];
  const scout = { model: "m", tools: [...tools.slice(0, -1), "write", "contact_supervisor", "ask_user"] };
  const agentOverrides = { oracle: { tools }, scout, worker: { tools: ["read", "ask_user"] } };
  const box = sandbox({ packages: [ROOT, LAUNCHER], settings: { subagents: { agentOverrides } } });
  installLauncher(box, ["package.json", "agents"]);
  await box.command("setup", "subagents", "--yes");
  expect(JSON.parse(box.read(SETTINGS)).subagents.agentOverrides).toEqual({
    scout: { model: "m" },
    worker: { tools: ["read", "ask_user", ENTRY] },
  });
});

test.each(["tools: mcp:docs", "tools: +codemode", "tools: read\nrunner: cli"])(
  "an agent with %j is left alone",
  async (fields) => {
    const box = sandbox();
    box.write("agent/agents/scout.md", agent(fields));
    expect((await box.command("setup", "subagents")).stdout).toContain("Nothing needs to change.");
  },
);

test("in a terminal it asks, and a link stays a link", async () => {
  const box = sandbox();
  const original = box.write("elsewhere/scout.md", agent("tools: read"));
  box.write("agent/agents/other.md", agent("tools: none"));
  symlinkSync(original, join(box.agentDir, "agents/scout.md"));
  const command = [process.execPath, join(ROOT, "dist/hosts/cli/bin.js"), "setup", "subagents"];
  for (const [keys, said, tools] of [
    ["\r", "Nothing was changed.", "tools: read"],
    ["y\r", "Changed", `tools: read, ask_user, ${ENTRY}`],
  ]) {
    const terminal = await box.terminal({ command });
    await terminal.sees("Change 1 file? [y/N]");
    terminal.type(keys);
    await terminal.sees(said);
    expect(box.read("elsewhere/scout.md")).toBe(agent(tools));
  }
  expect(lstatSync(join(box.agentDir, "agents/scout.md")).isSymbolicLink()).toBe(true);
});

test.each([
  ['{ "packages": [ }', "line 1"],
  [JSON.stringify({ packages: [LAUNCHER], subagents: [] }), '"subagents" must be an object'],
])("settings that read %s stop it before any change", async (text, cause) => {
  const box = sandbox();
  installLauncher(box, ["package.json", "agents"]);
  box.write(SETTINGS, text);
  box.write("agent/agents/scout.md", agent("tools: read"));
  expect(await box.command("setup", "subagents", "--yes")).toMatchObject({
    code: 1,
    stderr: expect.stringContaining(cause),
  });
  expect([box.read(SETTINGS), box.read("agent/agents/scout.md")]).toEqual([text, agent("tools: read")]);
});

test.each([
  ["npm:pi-ask-anywhere@1.0.0", "npm/node_modules/pi-ask-anywhere"],
  ["git:example.com/me/pi-ask-anywhere@v1", "git/example.com/me/pi-ask-anywhere"],
  ["https://example.com/me/pi-ask-anywhere.git", "git/example.com/me/pi-ask-anywhere"],
  ["git:git@example.com:me/pi-ask-anywhere", "git/example.com/me/pi-ask-anywhere"],
])("it names Pi's copy from %s, in place of an earlier one", async (source, folder) => {
  const subagents = { defaultSubagentOnlyExtensions: ["/old/pi-ask-anywhere/src/index.ts", "/mine.ts"] };
  const box = sandbox({ packages: [{ source }, LAUNCHER], settings: { subagents } });
  installLauncher(box, ["package.json", "agents"]);
  box.write(`agent/${folder}/package.json`, { name: "pi-ask-anywhere" });
  await box.command("setup", "subagents", "--yes");
  expect(JSON.parse(box.read(SETTINGS)).subagents.defaultSubagentOnlyExtensions).toEqual([
    "/mine.ts",
    join(box.agentDir, folder, "src/index.ts"),
  ]);
});

test("with only @tintinweb/pi-subagents nothing changes, and an unknown name is wrong usage", async () => {
  const box = sandbox({ packages: [ROOT, join(PACKAGES, "@tintinweb/pi-subagents")] });
  box.write("agent/agents/scout.md", agent("tools: read"));
  expect((await box.command("setup", "subagents")).stdout).toContain("Nothing needs to change.");
  expect(await box.command("setup", "nothing")).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("subagents"),
  });
});
