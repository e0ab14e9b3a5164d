// The built command, against askers in this process and in others.
import { readdirSync, readFileSync, statSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import manifest from "../../package.json" with { type: "json" };
import { withAnswer } from "../../src/core/draft.ts";
import { BIN, DATABASE, machine, pick, until } from "../support/inbox.ts";
import { formOf } from "../support/store.ts";

const FEATURES = { question: "Which features?", options: ["Auth", "Billing", "Search"], multiple: true };
const KEY = { question: "The API key?", secret: true };

/** A session that has asked. `id` is the request's id in the inbox, and `own` the session's id for it. */
function asked(call, options = {}) {
  const box = machine();
  const asker = box.session(options);
  const own = asker.asker.askAndWait(formOf(call)).request.id;
  const id = box.viewer().open()[0].request.id;
  return { box, asker, own, id, result: () => asker.result(own) };
}

describe("usage", () => {
  test("help and version go to stdout with status 0", async () => {
    const box = machine();
    expect(await box.run("--version")).toEqual({ code: 0, stdout: `${manifest.version}\n`, stderr: "" });
    expect(await box.run("--help")).toMatchObject({ code: 0, stdout: expect.stringMatching(/answer .*ID ANSWER/) });
    expect((await box.run("answer", "-h")).stdout).toMatch(/^Usage: ask-anywhere answer.*never an argument/s);
  });

  test.each([
    [["lsit"], /no command "lsit"/],
    [["list", "--jsno"], /--jsno/],
    [["show"], /id is missing/],
    [["cancel", "a", "b"], /Unexpected argument "b"/],
    [["answer", "abc"], /answer is missing/],
    [["ask"], /question is missing/],
    [["ask", "Which", "one?"], /Unexpected argument "one\?"/],
    [["ask", "-", "--option", "A"], /is whole/],
  ])("%j is wrong usage", async (args, cause) => {
    expect(await machine().run(...args)).toEqual({ code: 2, stdout: "", stderr: expect.stringMatching(cause) });
  });

  test("without a terminal and a command it lists, and makes no folder", async () => {
    const box = machine();
    expect(await box.run()).toEqual({ code: 0, stdout: "Nothing is waiting.\n", stderr: "" });
    expect((await box.run("list", "--json")).stdout).toBe("[]\n");
    expect(readdirSync(box.agentDir)).toEqual([]);
  });
});

describe("list and show", () => {
  test("list gives each request with its state and source", async () => {
    const { box, id } = asked({ questions: [DATABASE, FEATURES] }, { name: "checkout" });
    const gone = box.session({ session: "two", cwd: "/home/me/blog" });
    gone.ask({ question: "Publish?", options: ["Yes", "No"] });
    await gone.publisher.close();
    const inbox = box.viewer();
    await pick(inbox, inbox.open()[1], 0);
    expect((await box.run("list")).stdout.split("\n")).toEqual([
      expect.stringMatching(new RegExp(`^${id} +\\d+d +waiting +shop · pi checkout +Which database\\? \\(\\+1\\)$`)),
      expect.stringMatching(/ queued +blog · pi +Publish\?$/),
      "",
    ]);
    const [first, second] = JSON.parse((await box.run("list", "--json")).stdout);
    expect(first).toEqual({
      id,
      kind: "question",
      state: "open",
      askedAt: "1970-01-01T00:00:00.000Z",
      source: { agent: "pi", cwd: "/home/me/shop", name: "checkout", running: true },
      questions: [{ ...DATABASE, multiple: false }, FEATURES],
    });
    expect(second).toMatchObject({ state: "queued", source: { running: false } });
  });

  test("show prints the request, the draft and the comments", async () => {
    const options = [{ label: "Drop", description: "For good", preview: "DROP TABLE old;" }, "Keep"];
    const call = { context: "Plan\nDrop the old table", questions: [{ question: "And now?", options }, KEY] };
    const { box, asker, own, id } = asked(call);
    const draft = withAnswer(asker.store.get(own).draft, 0, { picks: [1], note: "for a week" });
    asker.store.edit(own, { ...draft, comments: [{ from: 2, to: 2, text: "Not yet" }] });
    await until(() => box.files("draft").length > 0);
    const { stdout } = await box.run("show", id);
    expect(stdout).toContain("Context\n  Plan\n  Drop the old table\n");
    expect(stdout).toContain("  And now?\n  1. Drop\n     For good\n     | DROP TABLE old;\n  2. Keep\n");
    expect(stdout).toContain("Question 2 (secret)\n");
    expect(stdout).toMatch(/Draft\n.*:\n {4}Keep\n {4}Note: for a week\n/);
    expect(stdout).toContain("Comments\n  On context, line 2:\n    > Drop the old table\n    Not yet\n");
  });

  test("text from another agent stays text, and cannot pass for a line of ours", async () => {
    const nasty = "\x1b[2J\x1b]0;title\x07\x9b31m\u202e\rok\nSent";
    const { box, asker, own, id } = asked({ question: nasty, options: [nasty, "B"] }, { name: nasty, cwd: nasty });
    asker.store.edit(own, withAnswer(asker.store.get(own).draft, 0, { text: nasty, note: nasty }));
    await until(() => box.files("draft").length > 0);
    for (const args of [["list"], ["list", "--json"], ["show", id], ["show", nasty]]) {
      const { stdout, stderr } = await box.run(...args);
      expect(stdout + stderr).toContain("ok");
      expect(stdout + stderr).not.toMatch(/[^\P{Cc}\n]|\u202e|^Sent/mu);
    }
  });
});

describe("answer and cancel", () => {
  test("one argument answers each question, and a second answer is told of the first", async () => {
    const { box, id, result } = asked({
      questions: [DATABASE, FEATURES, { question: "Flags?" }, { question: "More?" }],
    });
    expect(await box.run("answer", id, "sqlite", "1, Search", "--force", "")).toEqual({
      code: 0,
      stdout: expect.stringMatching(/^Sent\n.* → SQLite\n.* → Auth, Search\nFlags\? → “--force”\nMore\? → skipped\n$/),
      stderr: "",
    });
    expect(result().answers).toMatchObject([
      { selected: ["SQLite"] },
      { selected: ["Auth", "Search"] },
      { text: "--force" },
      { skipped: true },
    ]);
    expect(await box.run("cancel", id)).toMatchObject({
      code: 1,
      stderr: expect.stringMatching(/command line: SQLite/),
    });
  });

  test("an unknown id, a wrong count and an unfit answer are refused with the cause", async () => {
    const { box, id, result } = asked({ ...DATABASE, allowFreeform: false, required: true });
    for (const [args, cause] of [
      [["nothere", "1"], /No request has the id "nothere"/],
      [[id, "1", "2"], /1 question, and 2 answers were given/],
      [[id, "Oracle"], /“Oracle” is none of the options/],
      [[id, "1,2"], /takes one answer/],
      [[id, ""], /needs an answer/],
    ]) {
      expect(await box.run("answer", ...args)).toEqual({ code: 1, stdout: "", stderr: expect.stringMatching(cause) });
    }
    expect(result()).toBeUndefined();
  });

  test("the id that the agent knows works too, unless two sessions use it", async () => {
    const { box, own, result } = asked(DATABASE);
    const other = box.session({ session: "two" });
    other.ask(DATABASE);
    expect((await box.run("cancel", own)).stderr).toMatch(/Several sessions/);
    other.store.settle(own, { status: "withdrawn", via: "model" });
    expect((await box.run("cancel", ` ${own.toUpperCase()}`)).stdout).toBe("Sent\n");
    expect(result().status).toBe("cancelled");
  });

  test("an answer to a session that does not run is queued, with the way to resume it", async () => {
    const { box, asker, own, id } = asked(DATABASE);
    await asker.publisher.close();
    const { code, stdout } = await box.run("answer", id, "2");
    expect([code, stdout]).toEqual([
      0,
      "Queued\nThe agent hears it when you run: pi --session one\nWhich database? → SQLite\n",
    ]);
    expect((await box.run("show", id)).stdout).toMatch(/queued.*SQLite.*pi --session one/s);
    expect(box.session({ branch: asker.branch }).result(own).answers[0].selected).toEqual(["SQLite"]);
  });

  test.each([
    [
      "holds it for the next message",
      (asker) => [asker.asker.release("interrupted"), asker.outbox.pause()],
      /next message/,
    ],
    ["is not running", (asker) => asker.publisher.close(), /pi --session one/],
  ])("an answer whose asker %s can be changed and taken back", async (_name, stop, arrival) => {
    const { box, asker, own, id } = asked(DATABASE);
    await stop(asker);
    const states = async () => JSON.parse((await box.run("list", "--json")).stdout).map(({ state }) => state);
    expect((await box.run("answer", id, "1")).stdout).toMatch(new RegExp(`^Queued.*${arrival.source}`, "s"));
    expect((await box.run("cancel", id)).stdout).toMatch(/^Taken back/);
    expect(await states()).toEqual(["open"]);
    await box.run("answer", id, "MySQL");
    expect((await box.run("answer", id, "1,2")).code).toBe(1);
    expect((await box.run("show", id)).stdout).toMatch(/queued.*MySQL/s);
    expect((await box.run("answer", id, "2")).stdout).toMatch(/^Queued/);
    expect(await states()).toEqual(["queued"]);
    await asker.publisher.close();
    expect(box.session({ branch: asker.branch }).result(own).answers[0].selected).toEqual(["SQLite"]);
  });

  test.each(["PI_SESSION_ID", "CLAUDECODE", "CODEX_THREAD_ID", "GEMINI_CLI", "OPENCODE"])(
    "with %s set, only --as-agent answers, and the result says so",
    async (mark) => {
      const { box, id, result } = asked(DATABASE);
      const run = (...args) => box.start(args, { env: { [mark]: "1" } }).ended;
      expect(await run("answer", id, "1")).toMatchObject({ code: 1, stderr: expect.stringContaining(mark) });
      expect([(await run("cancel", id)).code, result()]).toEqual([1, undefined]);
      expect((await run("answer", "--as-agent", id, "1")).code).toBe(0);
      expect(result()).toMatchObject({ status: "answered", by: "agent" });
    },
  );

  test("an agent cannot change the person's queued answer", async () => {
    const { box, asker, id } = asked(DATABASE);
    await asker.publisher.close();
    await box.run("answer", id, "2");
    expect(await box.run("answer", "--as-agent", id, "1")).toMatchObject({
      code: 1,
      stderr: expect.stringMatching(/SQLite/),
    });
  });

  test("what was typed elsewhere is named as not sent", async () => {
    const { box, asker, own, id } = asked(DATABASE);
    asker.store.edit(own, withAnswer(asker.store.get(own).draft, 0, { text: "DuckDB" }));
    await until(() => box.files("draft").length > 0);
    expect((await box.run("answer", id, "1")).stderr).toMatch(/Not sent.*DuckDB/);
  });

  test("a secret comes from stdin, never from an argument, and lies in its own file only", async () => {
    const { box, id, result } = asked(KEY);
    const refused = await box.run("answer", id, "sk-marked");
    expect(refused).toMatchObject({ code: 1, stderr: expect.stringMatching(/pipe the value in.*in a terminal/) });
    expect(refused.stderr).not.toContain("sk-marked");
    expect((await box.start(["answer", id, "-"], { input: "sk-marked\n" }).ended).stdout).toMatch(
      /^Sent\n.* → the path of the secret's file\n$/,
    );
    const holders = readdirSync(box.agentDir, { recursive: true })
      .map((name) => join(box.agentDir, name))
      .filter((path) => statSync(path).isFile() && readFileSync(path, "utf8").includes("sk-marked"));
    expect(holders).toEqual([result().answers[0].secret]);
    expect(readFileSync(holders[0], "utf8")).toBe("sk-marked");
  });
});

test("the bin runs through a link", async () => {
  const box = machine();
  const link = join(box.agentDir, "ask-anywhere");
  symlinkSync(BIN, link);
  expect((await box.start(["--version"], { program: [link] }).ended).stdout).toBe(`${manifest.version}\n`);
});
