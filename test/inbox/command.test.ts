// The built command, against askers in this process and in others.
import { mkdirSync, readdirSync, readFileSync, statSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import manifest from "../../package.json" with { type: "json" };
import { askAndWait } from "../../src/asking/asker.ts";
import { withAnswer } from "../../src/core/draft.ts";
import { BIN, DATABASE, machine, pick, until } from "../support/inbox.ts";
import { formOf } from "../support/store.ts";

const FEATURES = { question: "Which features?", options: ["Auth", "Billing", "Search"], multiple: true };
const KEY = { question: "The API key?", secret: true };

/** A session that has asked. `id` is the request's id in the inbox, and `own` the session's id for it. */
function asked(call, options = {}) {
  const box = machine();
  const asker = box.session(options);
  const own = askAndWait(asker.store, formOf(call)).request.id;
  const id = box.viewer().open()[0].request.id;
  return { box, asker, own, id, result: () => asker.result(own) };
}

describe("usage", () => {
  test("help and version go to stdout with status 0", async () => {
    const box = machine();
    expect(await box.run("--version")).toEqual({ code: 0, stdout: `${manifest.version}\n`, stderr: "" });
    expect(await box.run("--help")).toMatchObject({ code: 0, stdout: expect.stringMatching(/answer ID ANSWER/) });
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
    [["ask", "-", "--option", "A"], /own options/],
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

  test("an answer that the asker holds for the next message says so, for as long as it does", async () => {
    const { box, asker, own, id } = asked(DATABASE);
    const inbox = box.viewer();
    asker.store.subscribe(({ type }) => type === "settled" && asker.store.setHeld(own, true));
    expect((await box.run("answer", id, "1")).code).toBe(0);
    expect((await box.run("show", id)).stdout).toMatch(/with your next message/);
    await until(() => inbox.get(id).held);
    asker.store.setHeld(own, false);
    await until(() => !inbox.get(id).held);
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

describe("ask", () => {
  const ASK = ["ask", "Deploy?", "--option", "Yes", "--option", "No"];
  const selected = async ({ ended }) => JSON.parse((await ended).stdout).answers[0].selected;
  const waiting = (inbox, count = 1) =>
    until(() => {
      const items = inbox.open().filter(({ request }) => inbox.isAwaited(request.id));
      return items.length === count && items;
    });

  test("waits, prints the result, and leaves no journal", async () => {
    const box = machine();
    const script = box.start(ASK);
    const [item] = await waiting(box.viewer());
    expect(item.source.agent).toBe("script");
    await box.run("answer", item.request.id, "no");
    const stdout = '{"status":"answered","answers":[{"question":"Deploy?","selected":["No"]}]}\n';
    expect(await script.ended).toEqual({ code: 0, stdout, stderr: "" });
    expect(readdirSync(join(box.data, "journals"))).toEqual([]);
  });

  test("takes a whole call on stdin, as an editor on Windows saves it", async () => {
    const box = machine();
    const input = `\ufeff${JSON.stringify({ questions: [DATABASE, { question: "Name?" }] }, null, 2)}\n`;
    const script = box.start(["ask", "-"], { input: input.replaceAll("\n", "\r\n") });
    const [item] = await waiting(box.viewer());
    await box.run("answer", item.request.id, "1", "a\u202eb\x9b");
    expect(JSON.parse((await script.ended).stdout).answers[1].text).toBe("a\u202eb\x9b");
  });

  test("shows the file that its context names", async () => {
    const box = machine();
    writeFileSync(join(box.agentDir, "plan.md"), "Drop the old table");
    box.start(["ask", "-"], { input: JSON.stringify({ context: "@plan.md", questions: [DATABASE] }) });
    const [item] = await waiting(box.viewer());
    expect((await box.run("show", item.request.id)).stdout).toContain("Context (plan.md)\n  Drop the old table\n");
  });

  test.each([
    ["nothing", " \n", /is empty/],
    ["a call without a question", "{}", /no question was given/],
    ["broken JSON", '{"question": "A?", ', /JSON/],
    ["UTF-16", Buffer.from("\ufeff{}", "utf16le"), /not UTF-8/],
    ["too much", "x".repeat(3_000_000), /limit of 2 MB/],
  ])("refuses %s on stdin", async (_name, input, cause) => {
    const ended = await machine().start(["ask", "-"], { input }).ended;
    expect(ended).toEqual({ code: 1, stdout: "", stderr: expect.stringMatching(cause) });
  });

  test("two scripts in one folder that ask the same each get their own answer", async () => {
    const box = machine();
    const inbox = box.viewer();
    const one = box.start(ASK);
    await waiting(inbox);
    const two = box.start(ASK);
    const items = await waiting(inbox, 2);
    await pick(inbox, items[1], 1);
    await pick(inbox, items[0], 0);
    expect([await selected(one), await selected(two)]).toEqual([["Yes"], ["No"]]);
  });

  test("after a kill -9 the same call in the same folder gets the queued answer, once", async () => {
    const box = machine();
    const inbox = box.viewer();
    const killed = box.start(ASK);
    const [item] = await waiting(inbox);
    killed.child.kill("SIGKILL");
    await killed.ended;
    expect((await pick(inbox, item, 1)).state).toBe("queued");
    mkdirSync(join(box.agentDir, "other"));
    box.start(ASK, { cwd: join(box.agentDir, "other") });
    await waiting(inbox);
    expect(await selected(box.start(ASK))).toEqual(["No"]);
    box.start(ASK);
    await waiting(inbox, 2);
  });

  test("Ctrl+C withdraws the question", async () => {
    const box = machine();
    const script = box.start(ASK);
    await waiting(box.viewer());
    script.child.kill("SIGINT");
    expect(await script.ended).toMatchObject({ code: 130, stdout: expect.stringContaining('"withdrawn"') });
    expect(box.files("open")).toEqual([]);
  });

  test("an answer whose reader has gone is kept for the next call", async () => {
    const box = machine();
    const inbox = box.viewer();
    const script = box.start(ASK);
    script.child.stdout.destroy();
    await pick(inbox, (await waiting(inbox))[0], 0);
    expect(await script.ended).toMatchObject({ code: 1, stderr: expect.stringMatching(/could not be printed/) });
    expect(await selected(box.start(ASK))).toEqual(["Yes"]);
  });

  test("does not wait where the inbox cannot be written", async () => {
    const box = machine();
    mkdirSync(box.data);
    writeFileSync(box.folder, "");
    expect(await box.run(...ASK)).toMatchObject({ code: 1, stderr: expect.stringMatching(/cannot be used.*Nobody/s) });
  });
});

test("the bin runs through a link", async () => {
  const box = machine();
  const link = join(box.agentDir, "ask-anywhere");
  symlinkSync(BIN, link);
  expect((await box.start(["--version"], { program: [link] }).ended).stdout).toBe(`${manifest.version}\n`);
});
