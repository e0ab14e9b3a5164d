// Each client's files, through setup and back.
import { rmSync, statSync } from "node:fs";
import { parse as parseToml } from "@decimalturn/toml-patch";
import { parse as parseJsonc } from "jsonc-parser";
import { describe, expect, test } from "vitest";
import { checkAgents } from "../../src/hosts/cli/doctor/agents.ts";
import { changesText } from "../../src/hosts/cli/setup/review.ts";
import { BIN } from "../support/inbox.ts";
import { home } from "./rig.ts";

const MCP = { mcp: true };
const json = (table) => ({
  mine: `{\n  // my theme\n  "theme": "dark",\n  "${table}": {\n    "docs": { "token": "sk-mine" } // keep\n  }\n}\n`,
  others: [
    "{}",
    "// nothing yet",
    `{"token":"sk-mine","${table}":{}}`,
    `{\n\t"${table}": {\n\t\t// none yet\n\t},\n\t"token": "sk-mine",\n}`,
  ],
  taken: `{"${table}": {"ask": {"command": "other"}}}`,
  broken: '{"token": sk-mine}',
  servers: (text) => parseJsonc(text)[table],
});
const CLIENTS = {
  claude: { file: ".claude.json", ...json("mcpServers") },
  gemini: { file: ".gemini/settings.json", ...json("mcpServers") },
  opencode: { file: ".config/opencode/opencode.jsonc", ...json("mcp") },
  codex: {
    file: ".codex/config.toml",
    mine: '# my theme\ntheme = "dark"\n\n[mcp_servers.docs]\ntoken = "sk-mine" # keep\n\n[projects."/a b"]\ntrust_level = "trusted"\n',
    others: [
      "# nothing yet\n",
      'token = "sk-mine"',
      "at = 2026-01-02T03:04:05Z\nbig = 9007199254740993\nratio = 1.0\n\n\n# the end\n",
      'mcp_servers = { docs = { token = "sk-mine" } }\n',
      "[mcp_servers]\n",
      'a = 1  \r\n\n[b] \ntoken = "sk-mine"\t\r\n',
      'a = """\r\nb \r\n"""\r\nc = 1',
    ],
    taken: '[mcp_servers.ask]\ncommand = "other"\n',
    broken: "token = sk-mine\n",
    servers: (text) => parseToml(text).mcp_servers,
  },
};

describe.each(Object.entries(CLIENTS))("setup %s", (name, { file, mine, others, taken, broken, servers }) => {
  test("starts a file that names the server and the inbox, and removing leaves no file or folder", async () => {
    const box = home();
    await box.setup(name, MCP);
    const { command, args = [], env, environment } = servers(box.read(file.replace("jsonc", "json"))).ask;
    expect([command, args].flat().slice(0, 3)).toEqual([process.execPath, BIN, "mcp"]);
    expect((env ?? environment).PI_CODING_AGENT_DIR).toBe(box.agentDir);
    expect(statSync(box.path(file.replace("jsonc", "json"))).mode & 0o777).toBe(0o600);
    await box.setup(name, "remove");
    expect(box.snapshot()).toEqual({});
  });

  test.each([mine, `\ufeff${mine.replaceAll("\n", "\r\n")}`, "", ...others])(
    "gives %j back byte for byte, prints nothing of it, and changes nothing the second time",
    async (text) => {
      const box = home({ [file]: text });
      const before = box.snapshot();
      const added = await box.setup(name, MCP);
      expect(servers(box.read(file).replace("\ufeff", "")).ask).toBeDefined();
      expect((await box.setup(name)).files).toEqual([]);
      const removed = await box.setup(name, "remove");
      expect(box.snapshot()).toEqual(before);
      expect([added, removed].map(changesText).join()).not.toContain("sk-mine");
    },
  );

  test("keeps what the person changed in between, in our entry too", async () => {
    const box = home({ [file]: mine });
    await box.setup(name, MCP);
    const change = (text) => text.replace("dark", "light").replace("keep", "kept");
    const changed = change(box.read(file)).replace(/\b3600(000)?\b/, "77");
    box.write(file, changed);
    await box.setup(name);
    expect(box.read(file)).toBe(changed);
    await box.setup(name, "remove");
    expect(box.read(file)).toBe(change(mine));
  });

  test("mends the paths of a Node and a package that have moved", async () => {
    const box = home({ [file]: mine });
    await box.setup(name, MCP);
    const whole = servers(box.read(file));
    box.write(
      file,
      box.read(file).replaceAll(process.execPath, "/gone/node").replaceAll(BIN, "/gone/dist/hosts/cli/bin.js"),
    );
    await box.setup(name);
    expect(servers(box.read(file))).toEqual(whole);
  });

  test.each([
    ["that it cannot parse", broken, /cannot be used.*line 1/],
    ["in which another server has the name", taken, /another program has/],
  ])("leaves a file %s", async (_what, text, cause) => {
    const box = home({ [file]: text });
    const before = box.snapshot();
    const { message } = await box.setup(name, MCP).catch((error) => error);
    expect([message, message.includes("sk-mine"), box.snapshot()]).toEqual([
      expect.stringMatching(cause),
      false,
      before,
    ]);
  });
});

describe.each([
  [
    "codex",
    ".codex/hooks.json",
    { ".codex/hooks.json": '{"hooks":{"SessionStart":[{"hooks":[{"command":"mine"}]}]}}' },
  ],
  ["opencode", ".config/opencode/plugins/ask-anywhere.js", { ".config/opencode/plugins/mine.js": "" }],
])("the relay of %s", (name, ours, mine) => {
  const { file, servers } = CLIENTS[name];

  test("goes in without the server, takes approvals only while asked to, and comes out exactly", async () => {
    const box = home({ ...mine, [file]: CLIENTS[name].mine });
    const before = box.snapshot();
    const flags = [];
    for (const goal of [{}, { approvals: true }, {}, { approvals: false }]) {
      await box.setup(name, goal);
      flags.push(box.read(ours).includes("--approvals"));
    }
    expect([flags, box.read(file)]).toEqual([[false, true, true, false], before[file]]);
    await box.setup(name, "remove");
    expect(box.snapshot()).toEqual(before);
  });

  test("is missed by doctor beside version 1's server, which stays when it goes in", async () => {
    const box = home({ [file]: CLIENTS[name].mine });
    await box.setup(name, MCP);
    const server = servers(box.read(file)).ask;
    for (const path of [box.path(ours), box.data]) rmSync(path, { recursive: true });
    const findings = () => checkAgents(box.context);
    expect(await findings()).toMatchObject([{ text: expect.stringContaining(ours), cure: expect.any(String) }]);
    await box.setup(name);
    expect(servers(box.read(file)).ask).toEqual(server);
    expect(await findings()).toMatchObject([
      { text: name === "codex" ? expect.stringContaining("trust") : "connected" },
    ]);
  });
});

test("a server that the person registered only gains fields, and gets its own form back", async () => {
  const mine = '[mcp_servers.ask]\ncommand = "ask-anywhere"\nargs = ["mcp"]\nenv_vars = ["BROWSER", "DISPLAY"]\n';
  const box = home({ ".codex/config.toml": mine });
  await box.setup("codex", MCP);
  expect(parseToml(box.read(".codex/config.toml")).mcp_servers.ask).toMatchObject({
    command: "ask-anywhere",
    args: ["mcp"],
    env_vars: expect.arrayContaining(["BROWSER", "XAUTHORITY"]),
    tool_timeout_sec: 3600,
  });
  await box.setup("codex");
  await box.setup("codex", "remove");
  expect(box.read(".codex/config.toml")).toBe(mine);
});

describe("CLAUDE_CODE_MCP_AUTO_BACKGROUND_MS", () => {
  const SETTINGS = ".claude/settings.json";
  const ask = { type: "stdio", command: process.execPath, args: [BIN, "mcp", "--wait", "3540"], timeout: 3_600_000 };
  const earlier = (value) => ({
    ".claude.json": { mcpServers: { ask } },
    [SETTINGS]: {
      permissions: { allow: ["Read", "mcp__ask__ask_user"] },
      env: { CLAUDE_CODE_MCP_AUTO_BACKGROUND_MS: value },
    },
  });

  test("as version 1 wrote it is taken out, and that version's server stays until it is removed", async () => {
    const box = home(earlier("0"));
    await box.setup("claude");
    expect(JSON.parse(box.read(SETTINGS)).env).toBeUndefined();
    expect(JSON.parse(box.read(".claude.json")).mcpServers.ask).toMatchObject(ask);
    await box.setup("claude", "remove");
    expect([SETTINGS, ".claude.json"].map((name) => JSON.parse(box.read(name)))).toEqual([
      { permissions: { allow: ["Read"] } },
      {},
    ]);
  });

  test.each([
    ["5000", earlier("5000")],
    ["0", { [SETTINGS]: { env: { CLAUDE_CODE_MCP_AUTO_BACKGROUND_MS: "0" } } }],
  ])("at the person's own %s stays", async (value, files) => {
    const box = home(files);
    for (const goal of [MCP, {}, "remove"]) await box.setup("claude", goal);
    expect(JSON.parse(box.read(SETTINGS)).env).toEqual({ CLAUDE_CODE_MCP_AUTO_BACKGROUND_MS: value });
  });
});
