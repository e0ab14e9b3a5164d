// Other people's subagent launchers, each run for real.
import { cpSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { ask, DATABASE, sandbox } from "../support/pi.ts";
import { ROOT, textOf } from "../support/sandbox.ts";
import { installLauncher, LAUNCHER } from "../support/subagents.ts";

const PACKAGES = join(ROOT, ".tools/packages/node_modules");
const EXAMPLE = join(ROOT, "node_modules/@earendil-works/pi-coding-agent/examples/extensions/subagent");
const ASKS = [ask({ ...DATABASE, guess: "SQLite" })];
const agent = (name, fields) => `---\nname: ${name}\ndescription: Helps\n${fields}\n---\nHelp.\n`;

/** `delegate(agent, conversation)` is the launcher's tool call. `boss` is an agent that may delegate in its turn. */
const LAUNCHERS = {
  "Pi's example": {
    delegate: (name, as) => ({ tool: "subagent", args: { agent: name, task: `[as ${as}]` } }),
    install(box) {
      for (const file of ["index.ts", "agents.ts"])
        cpSync(join(EXAMPLE, file), join(box.agentDir, "extensions/subagent", file));
    },
    boss: "tools: read, subagent",
  },
  "pi-subagents in the background": {
    delegate: (name, as) => ({
      tool: "subagent",
      args: { agent: name, task: `[as ${as}]`, async: as === "boss" || undefined },
    }),
    packages: [LAUNCHER],
    install: installLauncher,
    bundled: "delegate",
    boss: "tools: read, subagent",
  },
  "pi-subagents in the foreground": {
    delegate: (name, as) => ({ tool: "subagent", args: { agent: name, task: `[as ${as}]`, async: false } }),
    packages: [LAUNCHER],
    install: installLauncher,
    bundled: "delegate",
    boss: "tools: read, subagent",
  },
  "@tintinweb/pi-subagents": {
    delegate: (name, as) => ({
      tool: "Agent",
      args: { subagent_type: name, prompt: `[as ${as}]`, description: "Help", run_in_background: false },
    }),
    packages: [join(PACKAGES, "@tintinweb/pi-subagents")],
    boss: "tools: read\nallowed_subagents: all",
  },
};

describe.each(Object.entries(LAUNCHERS))("%s", (_, { delegate, install, packages = [], bundled, boss }) => {
  async function launched(first, options = {}) {
    const others = { boss: [delegate("helper", "child")], child: ASKS };
    const box = sandbox({ script: [first], others, packages: [ROOT, ...packages], ...options });
    // The launchers keep their runs in the temporary folder.
    box.env.PI_SUBAGENTS_TEMP_ROOT = join(box.dir, "runs");
    install?.(box);
    box.write("agent/agents/helper.md", agent("helper", "tools: read"));
    box.write("agent/agents/boss.md", agent("boss", boss));
    expect((await box.command("setup", "subagents", "--yes")).code).toBe(0);
    const terminal = await box.terminal({ rows: 40 });
    await terminal.say("go");
    return { box, terminal };
  }

  test.each([
    ["a subagent", () => delegate(bundled ?? "helper", "child")],
    ["a subagent's subagent", () => delegate("boss", "boss")],
  ])("%s is answered in the parent's panel", { timeout: 120_000 }, async (_, first) => {
    const { box, terminal } = await launched(first());
    await terminal.panel(/From project · subagent( helper\S*| delegate)? · /);
    terminal.type("3\r");
    expect(await box.results(2, "child")).toMatchObject([{ status: "answered", answers: [{ selected: ["MySQL"] }] }]);
    await box.listed(0);
    await terminal.sees("Reply 2.");
  });

  test("an assumption reaches the parent's dock", { timeout: 120_000 }, async () => {
    const { box, terminal } = await launched(delegate("helper", "child"), { ask: { subagentWait: 0 } });
    expect((await box.results(2, "child"))[0].status).toBe("assumed");
    await terminal.sees("1 assumption to review");
    await terminal.sees("Reply 2.");
  });
});

describe("with pi-subagents, setup adds ask_user and nothing else", { timeout: 120_000 }, () => {
  const { delegate } = LAUNCHERS["pi-subagents in the foreground"];
  /** As version 1 left it. */
  const earlier = {
    defaultSubagentOnlyExtensions: [join(ROOT, "src/index.ts")],
    agentOverrides: {
      scout: { tools: ["read", "grep", "find", "ls", "bash", "write", "contact_supervisor", "ask_user"] },
      oracle: { tools: ["read", "grep", "find", "ls", "bash", "ask_user"] },
    },
  };

  async function run(script, settings, project) {
    const others = { scout: [], oracle: [], helper: [] };
    const box = sandbox({ script, others, settings });
    box.env.PI_SUBAGENTS_TEMP_ROOT = join(box.dir, "runs");
    const launcher = installLauncher(box);
    box.write("agent/agents/helper.md", agent("helper", "tools: read"));
    box.write("project/.pi/agents/scout.md", agent("scout", "tools: read, grep"));
    box.write("project/.pi/settings.json", project(join(box.dir, launcher)));
    expect((await box.command("setup", "subagents", "--yes")).code).toBe(0);
    expect(await box.run("--approve", "-p", "go")).toMatchObject({ code: 0 });
    const toolsOf = (name) =>
      box
        .requests(name)[0]
        ?.messages.flatMap(({ toolsAdded = [] }) => toolsAdded.map((tool) => tool.name))
        .filter((tool) => tool !== "contact_supervisor")
        .sort();
    return { box, toolsOf };
  }

  test("a project's agent keeps its list, a disabled one stays off, and a project's default extensions break none", async () => {
    const { box, toolsOf } = await run(
      ["scout", "helper", "oracle"].map((name) => delegate(name, name)),
      { packages: [ROOT, LAUNCHER], subagents: { ...earlier, disableBuiltins: true } },
      () => ({ subagents: { defaultSubagentOnlyExtensions: [] } }),
    );
    expect(toolsOf("scout")).toEqual(["grep", "read"]);
    expect(toolsOf("helper")).toEqual(["ask_user", "read"]);
    expect(toolsOf("oracle")).toBeUndefined();
    expect(textOf((await box.request(4)).at(-1))).toMatch(/unknown agent|disabled/i);
  });

  test("an agent of the person's runs where only the project installs the launcher", async () => {
    const { toolsOf } = await run([delegate("helper", "helper")], {}, (launcher) => ({ packages: [launcher] }));
    expect(toolsOf("helper")).toEqual(["ask_user", "read"]);
  });
});
