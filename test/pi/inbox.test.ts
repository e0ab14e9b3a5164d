import { rmSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { BIN } from "../support/inbox.ts";
import { ask, askLater, DATABASE, NAME, prompted, putAway, sandbox } from "../support/pi.ts";
import { until } from "../support/sandbox.ts";

const FILE = "project/.pi/pending-questions.json";

test("a waiting call is in the inbox, and an answer there returns it", async () => {
  const { box, terminal } = await prompted({ script: [ask(DATABASE)] });
  await terminal.panel("MySQL");
  const [{ id, source }] = await box.listed(1);
  expect(source).toEqual({ agent: "pi", cwd: box.cwd, running: true });
  expect((await box.command("answer", id, "sqlite")).stdout).toMatch(/^Sent/);
  expect(await box.results(2)).toMatchObject([{ status: "answered", answers: [{ selected: ["SQLite"] }] }]);
  await terminal.loses("esc later");
  await box.listed(0);
});

test("an agent's answer is named as such, to the model and in the transcript", async () => {
  const { box, terminal } = await prompted({ script: [ask(DATABASE)] });
  const [{ id }] = await box.listed(1);
  await box.command("answer", "--as-agent", id, "SQLite");
  expect(await box.results(2)).toMatchObject([{ status: "answered", by: "agent" }]);
  await terminal.sees("Questions answered from an agent's shell");
});

test("an answer to a killed Pi is queued, and its command makes the model hear it once", async () => {
  const { box, terminal } = await prompted({ script: [ask(DATABASE)] });
  await terminal.panel("MySQL");
  await terminal.kill("SIGKILL");
  const [{ id }] = await box.listed(1);
  const { stdout } = await box.command("answer", id, "3");
  const [, session] = new RegExp(`^Queued.*cd ${box.cwd} && pi --session (\\S+)`, "s").exec(stdout);
  const resumed = await box.terminal({ args: ["--session", session] });
  await resumed.sees("Reply 2.");
  await resumed.kill("SIGKILL");
  await box.run("-c", "-p", "more");
  const answered = (await box.results(3)).filter(({ status }) => status === "answered");
  expect(answered).toMatchObject([{ answers: [{ selected: ["MySQL"] }] }]);
  await box.listed(0);
});

test("after Esc an answer is queued, can be changed and taken back, and goes once with the next message", async () => {
  const { box, terminal } = await prompted({ script: [ask(DATABASE)] });
  await terminal.panel("MySQL");
  await putAway(terminal);
  await terminal.escape("Operation aborted");
  const [{ id }] = await box.listed(1);
  expect((await box.command("answer", id, "1")).stdout).toMatch(/^Queued.*with your next message/s);
  await terminal.sees("1 answer queued");
  await terminal.say("/inbox");
  await terminal.sees("· queued");
  terminal.press("Enter");
  await terminal.sees("Take back");
  terminal.press("Down", "Enter");
  await terminal.panel("MySQL");
  terminal.type("2\r");
  await expect.poll(async () => (await box.listed(1))[0].state).toBe("queued");
  expect((await box.command("answer", id, "3")).stdout).toMatch(/^Queued/);
  await terminal.kill("SIGKILL");
  const resumed = await box.terminal({ args: ["-c"] });
  await resumed.sees("1 answer queued for your next message");
  await resumed.say("go on");
  expect(await box.results(2)).toMatchObject([{ status: "pending" }, { answers: [{ selected: ["MySQL"] }] }]);
  await resumed.loses("1 answer queued");
  await box.listed(0);
});

test("a call with no questions waits for the open one, and the model's own shell cannot answer that", async () => {
  const cli = `"${process.execPath}" "${BIN}"`;
  const command = `${cli} answer "$(${cli} list | cut -d' ' -f1)" 1`;
  const script = [askLater(DATABASE), { tool: "bash", args: { command } }, { ask: {} }, { ask: {} }];
  const { box, terminal } = await prompted({ script });
  await terminal.panel("MySQL");
  await until(async () => (await box.command("list")).stdout.includes("waiting"));
  expect(JSON.stringify(box.requests().at(-1))).toContain("An agent runs this command");
  terminal.type("2\r");
  const [{ id }, ...rest] = await box.results(5);
  expect(rest).toMatchObject([1, 2].map(() => ({ id, answers: [{ selected: ["SQLite"] }] })));
  await terminal.sees("Reply 5.");
  await box.listed(0);
});

describe("a filed question", () => {
  async function filed(options = {}) {
    const box = sandbox({ script: [ask(DATABASE)], ...options });
    await box.run("-p", "go");
    const [{ id }] = await box.listed(1);
    return { box, id };
  }

  test("that is answered in the inbox leaves the file", async () => {
    const { box, id } = await filed();
    expect((await box.command("answer", id, "2")).stdout).toMatch(/^Queued/);
    expect(await box.run("-c", "-p", "go on")).toEqual({ stdout: "Reply 3.\n", stderr: "", code: 0 });
    expect((await box.results(3)).at(-1).answers[0].selected).toEqual(["SQLite"]);
    expect(box.read(FILE)).toBeUndefined();
  });

  test("that is answered in the file leaves the inbox", async () => {
    const { box } = await filed();
    box.write(FILE, box.read(FILE).replace("null", "1"));
    await box.run("-c", "-p", "go on");
    await box.listed(0);
  });

  test("that is handed to another session leaves the inbox", async () => {
    const { box } = await filed();
    await box.run("-p", "@.pi/pending-questions.json", "I prefer PostgreSQL");
    await box.listed(0);
  });

  test("rings at once, and is withdrawn when it settles", async () => {
    const { box, id } = await filed({
      ask: { notifyCommand: 'cat >> "$ASK_TEST_DIR/rung"; echo >> "$ASK_TEST_DIR/rung"' },
    });
    const rung = () =>
      box
        .read("rung")
        .split("\n")
        .filter(Boolean)
        .map((line) => JSON.parse(line));
    expect(rung()).toEqual([{ event: "waiting", id, project: "project", question: "Which database?" }]);
    await box.command("answer", id, "2");
    await box.run("-c", "-p", "go on");
    expect(rung().map(({ event }) => event)).toEqual(["waiting", "settled"]);
  });

  test("stays when its session's file is gone, and says so", async () => {
    const { box } = await filed();
    rmSync(box.sessionFiles()[0]);
    expect((await box.command("list")).stdout).toContain("session not found");
  });
});

describe("no stale entry is left by", () => {
  async function left() {
    const { box, terminal } = await prompted({ script: [{ text: "Reply 1." }, askLater(DATABASE)] });
    await terminal.sees("Reply 1.");
    await terminal.say("second");
    await terminal.panel("MySQL");
    await terminal.sees("Reply 3.");
    await putAway(terminal);
    const [{ id }] = await box.listed(1);
    return { box, terminal, id };
  }

  test("/reload", async () => {
    const { box, terminal, id } = await left();
    await terminal.say("/reload");
    await terminal.sees("Reloaded");
    await terminal.panel("MySQL");
    expect(await box.listed(1)).toMatchObject([{ id, source: { running: true } }]);
    expect((await box.command("answer", id, "2")).stdout).toMatch(/^Sent/);
    expect((await box.results(4)).at(-1).status).toBe("answered");
  });

  test("/tree, after which the old id answers nothing", async () => {
    const { box, terminal, id } = await left();
    await terminal.say("/tree");
    await terminal.sees("Session Tree");
    terminal.type("Reply 1");
    await terminal.loses("user: second");
    terminal.press("Enter");
    await terminal.sees("No summary");
    terminal.press("Enter");
    await box.listed(0);
    expect(await box.command("answer", id, "2")).toMatchObject({
      code: 1,
      stderr: expect.stringContaining("no longer"),
    });
  });

  test("/fork", async () => {
    const { box, terminal } = await left();
    await terminal.say("/fork");
    await terminal.sees("Fork from");
    terminal.press("Enter");
    await box.listed(0);
  });

  test("/clone, which takes the question along", async () => {
    const { box, terminal, id } = await left();
    await terminal.say("/clone");
    await until(async () => (await box.listed(1))[0].id !== id);
    expect(await box.listed(1)).toMatchObject([{ source: { running: true } }]);
  });

  test("a withdrawal", async () => {
    const { box, terminal } = await left();
    const [{ id }] = await box.results(3);
    box.write("script.json", [{}, {}, {}, { ask: { withdraw: id } }]);
    await terminal.say("never mind");
    await box.listed(0);
  });
});

test.each([[[]], [["--ask-headless", "wait"]]])(
  "with an inbox that cannot be written, %j asks as usual",
  async (args) => {
    const box = sandbox({ script: [ask(DATABASE), ask(NAME)] });
    // Permissions do not stop root, and a file in the folder's place stops everyone.
    box.write("agent/ask-anywhere/inbox");
    const { stderr } = await box.run(...args, "-p", "go");
    expect(stderr.match(/inbox/g).length).toBeGreaterThan(0);
    expect(stderr.match(/The inbox cannot be used/g)).toHaveLength(1);
    expect(JSON.parse(box.read(FILE)).requests).toHaveLength(2);
  },
);

test("with an inbox that cannot be written, the panel works, with one warning", async () => {
  const box = sandbox({ script: [ask(DATABASE), ask(NAME)] });
  box.write("agent/ask-anywhere/inbox");
  const terminal = await box.terminal({ rows: 50 });
  await terminal.say("go");
  await terminal.panel("MySQL");
  terminal.type("2\r");
  await terminal.panel("── Name");
  terminal.type("ledger\r");
  expect((await terminal.sees("Reply 3.")).match(/The inbox cannot be used/g)).toHaveLength(1);
});

describe('headless: "wait"', () => {
  test.each([[["-p"]], [["--mode", "json", "--no-session"]]])("holds %j until the answer comes", async (args) => {
    const box = sandbox({ script: [ask({ ...DATABASE, guess: "SQLite" })], ask: { headless: "wait" } });
    const { ended } = box.start(...args, "go");
    const [{ id }] = await box.listed(1);
    expect((await box.command("answer", id, "3")).stdout).toMatch(/^Sent/);
    expect(await ended).toMatchObject({ code: 0, stderr: expect.stringMatching(/“Which database\?” waits.*\/inbox/) });
    expect(await box.results(2)).toMatchObject([{ status: "answered", answers: [{ selected: ["MySQL"] }] }]);
  });

  test("leaves the question open when the run is ended", async () => {
    const box = sandbox({ script: [ask(DATABASE)], ask: { headless: "wait" } });
    const { child, ended } = box.start("-p", "go");
    await box.listed(1);
    child.kill("SIGTERM");
    await ended;
    expect(await box.listed(1)).toMatchObject([{ state: "open", source: { running: false } }]);
  });
});

test("assumptions are printed on stderr", async () => {
  const box = sandbox({ script: [ask({ ...DATABASE, guess: "SQLite" }, NAME)] });
  expect(await box.run("--no-session", "-p", "go")).toEqual({
    code: 0,
    stdout: "Reply 2.\n",
    stderr:
      "ask_user: Nobody answered, so “Which database?” is assumed: SQLite\n" +
      "ask_user: Nobody answered, so “What name?” is left to the model\n",
  });
});
