import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { ask, DATABASE, NAME, putAway, sandbox } from "../support/pi.ts";
import { textOf } from "../support/sandbox.ts";

const FILE = "project/.pi/pending-questions.json";
const GUESSED = { ...DATABASE, guess: "SQLite, one host" };
const filed = (box) => JSON.parse(box.read(FILE)).requests;

async function unanswered() {
  const box = sandbox({ script: [ask(DATABASE)] });
  await box.run("-p", "go");
  const fill = (answer) => box.write(FILE, box.read(FILE).replace("null", answer));
  return { box, fill };
}

test("guesses are assumed, the rest is filed, and stdout stays Pi's", async () => {
  const options = [{ label: "a", description: "First" }, "b"];
  const box = sandbox({
    script: [{ ask: { context: "Why.", questions: [GUESSED, { question: "Which?", options }] } }],
  });
  const { stdout, stderr, code } = await box.run("-p", "go");
  expect([stdout, code]).toEqual(["Reply 2.\n", 0]);
  expect(stderr).toMatch(/1 question saved to .pi\/pending-questions.json.*pi -c/);
  expect(await box.results(2)).toMatchObject([
    { status: "pending", id: filed(box)[0].id, answers: [{ assumed: ["SQLite"] }] },
  ]);
  expect(filed(box)).toMatchObject([
    { context: "Why.", questions: [{ question: "Which?", descriptions: { a: "First" }, answer: null }] },
  ]);
});

test("in JSON mode every line of stdout is JSON, and all guesses are `assumed`", async () => {
  const box = sandbox({ script: [ask(GUESSED)] });
  const { stdout } = await box.run("--mode", "json", "go");
  expect(
    stdout
      .trimEnd()
      .split("\n")
      .map((line) => JSON.parse(line).type),
  ).toContain("tool_execution_end");
  expect(await box.results(2)).toEqual([
    {
      status: "assumed",
      answers: [{ question: "Which database?", assumed: ["SQLite"] }],
      next: expect.stringContaining("assumptions"),
    },
  ]);
  expect(box.read(FILE)).toBeUndefined();
});

test.each([
  [["--ask-headless", "file"], undefined, "pending", 2],
  [[], { headless: "file" }, "pending", 2],
  [["--ask-headless", "assume"], { headless: "file" }, "assumed", undefined],
  [["--no-session"], { headless: "file" }, "assumed", undefined],
])("with %j and settings %j the result is %s", async (args, settings, status, count) => {
  const box = sandbox({ script: [ask(GUESSED, NAME)], ask: settings });
  await box.run(...args, "-p", "go");
  expect([(await box.results(2))[0].status, box.read(FILE) && filed(box)[0].questions.length]).toEqual([status, count]);
});

describe("the ways to answer", () => {
  test("fill in, then pi -c -p", async () => {
    const { box, fill } = await unanswered();
    const [{ id }] = filed(box);
    fill('"sqlite"');
    expect(await box.run("-c", "-p", "go on")).toEqual({ stdout: "Reply 3.\n", stderr: "", code: 0 });
    expect((await box.results(3)).at(-1)).toEqual({
      status: "answered",
      id,
      answers: [{ question: "Which database?", selected: ["SQLite"] }],
    });
    expect(box.read(FILE)).toBeUndefined();
    await box.run("-c", "-p", "more");
    expect(await box.results(4)).toHaveLength(2);
  });

  test("fill in, then pi -c", async () => {
    const { box, fill } = await unanswered();
    fill("3");
    const terminal = await box.terminal({ args: ["-c"] });
    expect((await box.results(3)).at(-1).answers[0].selected).toEqual(["MySQL"]);
    await terminal.sees("Database: MySQL");
    await expect.poll(() => box.read(FILE)).toBeUndefined();
  });

  test("pi -c, and the panel", async () => {
    const { box } = await unanswered();
    const terminal = await box.terminal({ args: ["-c"] });
    await terminal.panel("MySQL");
    terminal.press("Enter");
    expect((await box.results(3)).at(-1).answers[0].selected).toEqual(["PostgreSQL"]);
    await expect.poll(() => box.read(FILE)).toBeUndefined();
  });

  test("attach the file to a prompt, after which the first session does not ask again", async () => {
    const { box } = await unanswered();
    const [first] = box.sessionFiles();
    await box.run("-p", "@.pi/pending-questions.json", "I prefer PostgreSQL");
    expect(textOf((await box.request(3)).at(-1))).toMatch(/Which database\?[\s\S]*I prefer PostgreSQL/);
    expect(box.read(FILE)).toBeUndefined();
    const terminal = await box.terminal({ args: ["--session", first] });
    await terminal.say("/question");
    await terminal.sees("No question is waiting");
  });

  test("a new session does not take another's answers, and says which session does", async () => {
    const { box, fill } = await unanswered();
    fill("1");
    const [, session] = /pi --session (\S+)/.exec((await box.run("-p", "something else")).stderr);
    expect([await box.results(3), filed(box).length]).toEqual([[], 1]);
    await box.run("--session", session, "-p", "go on");
    expect((await box.results(4)).at(-1).status).toBe("answered");
  });

  test("an invalid answer is named on stderr, and can be put right", async () => {
    const { box, fill } = await unanswered();
    fill("9");
    const text = box.read(FILE);
    expect((await box.run("-c", "-p", "go on")).stderr).toMatch(
      /^ask_user: .*“Which database\?”: 9 is none of the 3 options.*\n$/,
    );
    expect(box.read(FILE)).toBe(text);
    box.write(FILE, text.replace('"answer": 9', '"answer": 1'));
    await box.run("-c", "-p", "again");
    expect((await box.results(4)).at(-1).status).toBe("answered");
  });
});

test("an answer that is filled in while Pi is open goes with the next message, in one run", async () => {
  const box = sandbox({ script: [{ ask: { questions: [DATABASE] } }, { text: "Filed." }, { after: "never" }] });
  await box.run("-p", "go");
  const terminal = await box.terminal({ args: ["-c"] });
  await terminal.panel("MySQL");
  await putAway(terminal);
  box.write(FILE, box.read(FILE).replace("null", '"SQLite"'));
  await terminal.say("go on");
  expect((await box.request(3)).slice(-2).map(textOf)).toEqual([expect.stringContaining("SQLite"), "go on"]);
});

test("a request that an editor's old buffer dropped is filed again on resume", async () => {
  const box = sandbox({ script: [ask(DATABASE), {}, ask(NAME)] });
  await box.run("-p", "go");
  const buffer = box.read(FILE);
  await box.run("-c", "-p", "more");
  box.write(FILE, buffer.replace("null", "2"));
  expect((await box.run("-c", "-p", "go on")).stderr).toContain("lacked 1 open request");
  expect((await box.results(5)).at(-1).answers[0].selected).toEqual(["SQLite"]);
  expect(filed(box)).toMatchObject([{ questions: [{ question: "What name?", answer: null }] }]);
});

test("a pending file and a session that the first release wrote are answered", async () => {
  const box = sandbox();
  const fixture = (name) => readFileSync(new URL(`../fixtures/${name}`, import.meta.url), "utf8");
  const session = box.write("old.jsonl", fixture("pending-file-1.session.jsonl").replaceAll("/scratch", box.dir));
  const answers = ['"sqlite"', "[1, 3]", '"ledger"'];
  box.write(
    FILE,
    fixture("pending-file-1.json").replaceAll("null", () => answers.shift()),
  );
  expect((await box.run("--session", session, "-p", "go on")).stderr).toBe("");
  expect((await box.results(1)).at(-1).answers).toMatchObject([
    { selected: ["SQLite"] },
    { selected: ["Lint", "Tests"] },
    { text: "ledger" },
  ]);
  expect(box.read(FILE)).toBeUndefined();
});

test.each([
  ["on the command line", ["@.pi/pending-questions.json", "here"], '"hunter2-value"'],
  ["in the prompt", ["see @.pi/pending-questions.json"], '"hunter2-value"'],
  ["with a fault", ["@.pi/pending-questions.json", "here"], "hunter2-value"],
])("a secret that was written in the pending file stays there when that is attached %s", async (_name, args, value) => {
  const box = sandbox({ script: [ask({ question: "API key?", secret: true })] });
  await box.run("-p", "go");
  box.write(FILE, box.read(FILE).replace('"answer": null', `"answer": ${value}`));
  const { stderr } = await box.run("-c", "-p", ...args);
  expect(stderr).toMatch(/enter it in Pi|cannot be read/);
  expect(JSON.stringify([stderr, await box.request(3), box.entries()])).not.toContain("hunter2");
  expect(await box.listed(1)).toMatchObject([{ state: "open" }]);
});

test("twenty runs at once in one folder lose nothing", { timeout: 300_000 }, async () => {
  const box = sandbox();
  const runs = Array.from({ length: 20 }, (_, run) => {
    const own = sandbox({ script: [{ after: "now", ...ask({ question: `Question ${run}?` }) }] });
    own.cwd = box.cwd;
    return { own, ended: own.run("-p", "go") };
  });
  await expect
    .poll(() => runs.every(({ own }) => own.requests().length > 0), { timeout: 240_000, interval: 250 })
    .toBe(true);
  for (const { own } of runs) own.write("now");
  await Promise.all(runs.map(({ ended }) => ended));
  expect(new Set(filed(box).map(({ questions }) => questions[0].question)).size).toBe(20);
});

test("where the folder cannot be written, the questions go into the result", async () => {
  const box = sandbox({ script: [ask(DATABASE)] });
  // Permissions do not stop root, and a file in the folder's place stops everyone.
  box.write("project/.pi");
  expect((await box.run("-p", "go")).stderr).toContain("cannot be written");
  expect(await box.results(2)).toMatchObject([
    { status: "pending", questions: ["Which database? (one of: PostgreSQL; SQLite; MySQL)"] },
  ]);
});

test("a subagent made through the SDK, with no interface, assumes", async () => {
  const box = sandbox({ script: [ask(GUESSED)] });
  box.pi = [`${import.meta.dirname}/../support/subagent.ts`];
  expect(await box.run()).toMatchObject({ code: 0, stdout: "" });
  expect((await box.results(2))[0].status).toBe("assumed");
});
