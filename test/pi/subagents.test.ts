import { describe, expect, test } from "vitest";
import { ask, DATABASE, NAME, prompted, putAway, sandbox, saved } from "../support/pi.ts";
import { PI, until } from "../support/sandbox.ts";

const GUESSED = { ...DATABASE, guess: "SQLite" };
const CHILD = `"${process.execPath}" "${PI}" --model scripted/seeing`;

/** A parent whose model starts `pi -p` in the background, and is then idle. */
async function family({ steps = [ask(GUESSED)], args = "--no-session", before = "", ...options } = {}) {
  const command = `${before} ${CHILD} ${args} -p '[as child]' </dev/null >/dev/null 2>../child/stderr & echo $! >../child/pid`;
  const { box, terminal } = await prompted({
    script: [{ tool: "bash", args: { command } }],
    others: { child: steps },
    ...options,
  });
  const pid = Number(await until(() => box.read("child/pid")));
  box.stops.push(() => {
    try {
      process.kill(pid, "SIGKILL");
    } catch {
      // It has ended by itself.
    }
  });
  return { box, terminal, pid };
}

/** What the same call gets in a run that has no parent. Ids are random. */
async function alone(steps, ...args) {
  const box = sandbox({ script: steps });
  await box.run(...args, "-p", "go");
  return withoutIds(await box.results(2));
}

function withoutIds([result]) {
  return JSON.parse(JSON.stringify(result).replaceAll(result.id ?? "no id", "ID"));
}

test("a subagent's question opens in its parent's panel, which marks the title, and the answer goes back", async () => {
  const { box, terminal } = await family({ args: "--no-session --name scout" });
  await terminal.panel("From project · subagent scout");
  expect(terminal.tmux("display", "-p", "#{pane_title}")).toMatch(/^\? /);
  terminal.type("3\r");
  expect(await box.results(2, "child")).toMatchObject([{ status: "answered", answers: [{ selected: ["MySQL"] }] }]);
  await terminal.sees("Sent to project · subagent scout");
  expect(box.requests()).toHaveLength(2);
  await box.listed(0);
});

test("it leaves a half-typed message alone, and outlasts the parent's /reload and /new", async () => {
  const { box, terminal } = await family({ steps: [{ after: "now", ...ask(GUESSED) }] });
  await terminal.sees("Reply 2.");
  terminal.type("/reloa");
  await terminal.sees("/reloa");
  box.write("now");
  expect(await terminal.sees("Which database?  from project · subagent")).not.toContain("esc later");
  terminal.type("d\r");
  await terminal.sees("Reloaded");
  await terminal.panel("MySQL");
  await putAway(terminal);
  await terminal.say("/new");
  await terminal.sees("New session");
  await terminal.panel("MySQL");
  terminal.press("Enter");
  expect((await box.results(2, "child"))[0].status).toBe("answered");
});

describe("when the wait ends unanswered", () => {
  test.each([
    ["assumed", [ask(GUESSED, NAME)], "--no-session", /went\s+on\s+without\s+an\s+answer/],
    ["filed", [ask(NAME)], "", /keeps\s+the\s+question/],
    ["partly filed", [ask(GUESSED, NAME)], "", /went\s+on\s+with\s+its\s+guesses/],
  ])("the result is that of a run without a parent: %s", async (_, steps, args, told) => {
    const { box, terminal } = await family({ steps, args, ask: { subagentWait: 1 } });
    expect(withoutIds(await box.results(2, "child"))).toEqual(await alone(steps, ...args.split(" ").filter(Boolean)));
    await terminal.sees("project · subagent: “");
    await terminal.sees(told);
    await terminal.loses("esc later");
    await box.listed(args ? 0 : 1);
  });

  test("the parent's /decisions lists the assumption, and a correction reaches the parent's model", async () => {
    const { box, terminal } = await family({ ask: { subagentWait: 0 } });
    await terminal.sees("1 assumption to review");
    await expect.poll(() => box.read("child/stderr")).toContain("“Which database?” is assumed: SQLite");
    await terminal.say("/decisions");
    await terminal.sees(/Which database\? +SQLite \(assumed\)\n +Asked by project · subagent/);
    terminal.press("Down", "Enter");
    await terminal.sees("→ 2. SQLite");
    terminal.type("1\r");
    expect(await box.results(3)).toMatchObject([
      { answers: [{ selected: ["PostgreSQL"] }], was: [{ assumed: ["SQLite"] }] },
    ]);
  });
});

test("the wait is longer for someone who has begun to answer", async () => {
  const { box, terminal } = await family({ steps: [ask(NAME)], ask: { subagentWait: 6 } });
  await terminal.sees("From project");
  const [{ askedAt }] = await box.listed(1);
  terminal.type("led");
  await until(() => Date.now() > Date.parse(askedAt) + 7500);
  terminal.type("ger\r");
  expect(await box.results(2, "child")).toMatchObject([{ status: "answered", answers: [{ text: "ledger" }] }]);
});

test("a subagent whose parent is killed goes on, and the resumed parent hears what it assumed and missed", async () => {
  const { box, terminal } = await family();
  await terminal.panel("MySQL");
  terminal.type("not on a laptop");
  await saved(box, "not on a laptop", "draft");
  await terminal.kill("SIGKILL");
  expect(withoutIds(await box.results(2, "child"))).toEqual(await alone([ask(GUESSED)], "--no-session"));
  await box.listed(0);
  const resumed = await box.terminal({ args: ["-c"] });
  await resumed.sees("1 assumption to review");
  await resumed.sees(/Not sent \(.*\): not on a laptop/);
});

test("an assumption goes to the session that started the subagent, and not to the one that replaced it", async () => {
  const steps = [{ after: "now", ...ask(GUESSED) }];
  const { box, terminal } = await family({ steps, ask: { subagentWait: 0 } });
  await terminal.sees("Reply 2.");
  await terminal.say("/new");
  await terminal.sees("New session");
  box.write("now");
  await saved(box, '"agent":"subagent"', "assumed");
  await terminal.say("/decisions");
  await terminal.sees("Nothing has been asked");
  await terminal.kill("SIGKILL");
  await (await box.terminal({ args: ["-c"] })).sees("1 assumption to review");
});

test("a fork goes on with its subagent, and gets the assumption", async () => {
  const { box, terminal } = await family({ steps: [{ after: "now", ...ask(GUESSED) }], ask: { subagentWait: 0 } });
  await terminal.sees("Reply 2.");
  await terminal.say("/clone");
  await until(() => box.sessionFiles().length === 2);
  box.write("now");
  await terminal.sees("1 assumption to review");
});

test("what was typed for a subagent that is stopped stays in the parent's session", async () => {
  const { box, terminal, pid } = await family();
  await terminal.panel("MySQL");
  terminal.type("not on a laptop");
  await saved(box, "not on a laptop", "draft");
  process.kill(pid, "SIGKILL");
  await terminal.sees("The agent no longer asks this.");
  await terminal.kill("SIGKILL");
  const resumed = await box.terminal({ args: ["-c"] });
  await resumed.say("/decisions");
  await resumed.sees("Not sent: not on a laptop");
});

test.each(["SIGKILL", "SIGTERM"])("the panel closes when its subagent gets %s", async (signal) => {
  const { box, terminal, pid } = await family();
  await terminal.panel("MySQL");
  process.kill(pid, signal);
  await terminal.sees("The agent no longer asks this.");
  await terminal.loses("esc later");
  await box.listed(0);
});

test.each([
  ["--ask-headless auto", { args: "--ask-headless auto" }],
  ["a headless setting", { ask: { headless: "assume" } }],
  ["another agent directory", { before: "cp -r ../agent ../other; PI_CODING_AGENT_DIR=$ASK_TEST_DIR/other" }],
])("a run with %s does not wait", async (_, options) => {
  const { box } = await family(options);
  expect((await box.results(2, "child"))[0].status).toBe("assumed");
});

test("under an RPC host, a subagent's question is one of the host's dialogs", async () => {
  const script = [{ tool: "bash", args: { command: `${CHILD} --no-session -p '[as child]' </dev/null` } }];
  const box = sandbox({ script, others: { child: [ask(GUESSED)] } });
  const rpc = box.rpc();
  rpc.prompt("go");
  (await rpc.dialog()).choose("MySQL");
  expect(await box.results(2, "child")).toMatchObject([{ status: "answered", answers: [{ selected: ["MySQL"] }] }]);
});
