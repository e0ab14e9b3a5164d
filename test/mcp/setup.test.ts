import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { parse as parseToml } from "@decimalturn/toml-patch";
import { parse as parseJsonc } from "jsonc-parser";
import { describe, expect, test } from "vitest";
import { BIN, machine } from "../support/inbox.ts";

const json = (table) => ({
  mine: `{\n  // my theme\n  "theme": "dark",\n  "${table}": {\n    "docs": { "command": "docs" } // keep\n  }\n}\n`,
  taken: `{"${table}": {"ask": {"command": "other"}}}`,
  broken: '{"theme": dark}',
  servers: (text) => parseJsonc(text)[table],
});
const CLIENTS = {
  claude: { file: ".claude.json", ...json("mcpServers") },
  gemini: { file: ".gemini/settings.json", ...json("mcpServers") },
  opencode: { file: ".config/opencode/opencode.jsonc", ...json("mcp") },
  codex: {
    file: ".codex/config.toml",
    mine: '# my theme\nmodel = "x"\n\n[mcp_servers.docs]\ncommand = "docs" # keep\n\n[projects."/a b"]\ntrust_level = "trusted"\n',
    taken: '[mcp_servers.ask]\ncommand = "other"\n',
    broken: "model = \n[",
    servers: (text) => parseToml(text).mcp_servers,
  },
};

describe.each(Object.entries(CLIENTS))("setup %s", (name, { file, mine, taken, broken, servers }) => {
  function home(text) {
    const box = machine();
    const path = join(box.agentDir, text === undefined ? file.replace("jsonc", "json") : file);
    mkdirSync(dirname(path), { recursive: true });
    if (text !== undefined) writeFileSync(path, text);
    const setup = () => box.start(["setup", name, "--yes"], { env: { HOME: box.agentDir } }).ended;
    return { box, setup, read: () => readFileSync(path, "utf8") };
  }

  test("starts a file that names the server and the inbox", async () => {
    const { box, setup, read } = home();
    expect((await setup()).code).toBe(0);
    const { command, args = [], env, environment } = servers(read()).ask;
    expect([command, args].flat().slice(0, 3)).toEqual([process.execPath, BIN, "mcp"]);
    expect((env ?? environment).PI_CODING_AGENT_DIR).toBe(box.agentDir);
  });

  test.each([
    ["as written", mine],
    ["from Windows", `\ufeff${mine.replaceAll("\n", "\r\n")}`],
  ])("keeps the rest of a file %s, and changes nothing the second time", async (_how, text) => {
    const { setup, read } = home(text);
    expect(await setup()).toMatchObject({ code: 0, stderr: "" });
    const after = read();
    expect(after).toMatch(/my theme[\s\S]* keep/);
    expect(Object.keys(servers(after.replace("\ufeff", ""))).sort()).toEqual(["ask", "docs"]);
    expect((await setup()).stdout).toContain("Nothing needs to change.");
    expect(read()).toBe(after);
  });

  test.each([
    ["that it cannot parse", broken, "cannot be used"],
    ["in which another server has the name", taken, "another MCP server"],
  ])("leaves a file %s", async (_what, text, cause) => {
    const { setup, read } = home(text);
    expect(await setup()).toMatchObject({ code: 1, stderr: expect.stringContaining(cause) });
    expect(read()).toBe(text);
  });
});

test("setup codex keeps the variables that the person passes on", async () => {
  const box = machine();
  const path = join(box.agentDir, "config.toml");
  writeFileSync(path, '[mcp_servers.ask]\ncommand = "ask-anywhere"\nenv_vars = ["BROWSER"]\n');
  await box.start(["setup", "codex", "--yes"], { env: { CODEX_HOME: box.agentDir } }).ended;
  const { env_vars: passed } = parseToml(readFileSync(path, "utf8")).mcp_servers.ask;
  expect(passed).toEqual(expect.arrayContaining(["BROWSER", "DISPLAY"]));
});
