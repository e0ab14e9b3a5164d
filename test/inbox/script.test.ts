// `ask` and `confirm`, as real processes.
import { mkdirSync, readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { BIN, DATABASE, machine, pick, until } from "../support/inbox.ts";

const ASK = ["ask", "Deploy?", "--option", "Yes", "--option", "No"];
const KEYED = [...ASK, "--key", "deploy"];
const selected = async ({ ended }) => JSON.parse((await ended).stdout).answers[0].selected;
const waiting = (inbox, count = 1) =>
  until(() => {
    const items = inbox.open().filter(({ request }) => inbox.isAwaited(request.id));
    return items.length === count && items;
  });

test("waits, prints the result, and leaves no journal", async () => {
  const box = machine();
  const script = box.start(KEYED);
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

async function killed(box, inbox, args) {
  const script = box.start(args);
  const [item] = await waiting(inbox);
  script.child.kill("SIGKILL");
  await script.ended;
  return item;
}

test("a killed run's question is withdrawn, and the next run asks anew", async () => {
  const box = machine();
  const inbox = box.viewer();
  const item = await killed(box, inbox, ASK);
  expect((await box.run("list", "--json")).stdout).toBe("[]\n");
  expect(await pick(inbox, item, 0)).toMatchObject({ state: "refused", message: expect.stringMatching(/no longer/) });
  const again = box.start(ASK);
  await pick(inbox, (await waiting(inbox))[0], 1);
  expect(await selected(again)).toEqual(["No"]);
});

test("only the same question with the same key in the same folder gets a queued answer, and once", async () => {
  const box = machine();
  const inbox = box.viewer();
  expect((await pick(inbox, await killed(box, inbox, KEYED), 1)).state).toBe("queued");
  const cwd = join(box.agentDir, "other");
  mkdirSync(cwd);
  const others = [[KEYED, { cwd }], [ASK], [[...ASK, "--key", "Deploy"]], [[...KEYED, "--context", "to production"]]];
  for (const [args, options] of others)
    expect((await box.start([...args, "--timeout", "0"], options).ended).code).toBe(3);
  expect(await selected(box.start(KEYED))).toEqual(["No"]);
  expect(JSON.parse((await box.run(...KEYED, "--timeout", "0")).stdout).status).toBe("pending");
});

test.each([
  [ASK, ["answer", "No"], 0, "answered"],
  [ASK, ["answer", ""], 3, "skipped"],
  [ASK, ["cancel"], 3, "cancelled"],
  [["confirm", "Deploy?"], ["answer", "yes"], 0, "answered"],
  [["confirm", "Deploy?"], ["answer", "no"], 3, "answered"],
  [["confirm", "Deploy?"], ["cancel"], 3, "cancelled"],
])("%j after %j exits with %i", async (args, [command, ...written], code, status) => {
  const box = machine();
  const script = box.start(args);
  await box.run(command, (await waiting(box.viewer()))[0].request.id, ...written);
  const ended = await script.ended;
  expect([ended.code, JSON.parse(ended.stdout).status]).toEqual([code, status]);
});

test("an agent's Yes confirms, and the terminal says whose it was", async () => {
  const box = machine();
  const script = box.start(["confirm", "Deploy?"]);
  await box.run("answer", "--as-agent", (await waiting(box.viewer()))[0].request.id, "yes");
  expect(await script.ended).toMatchObject({ code: 0, stderr: expect.stringContaining("An agent answered") });
});

test("confirm shows its context, and takes neither own words nor a skip", async () => {
  const box = machine();
  box.start(["confirm", "Deploy (recommended)?", "--context", "Three commits"]);
  const [{ request }] = await waiting(box.viewer());
  expect(request).toMatchObject({ context: "Three commits", questions: [{ freeform: false, required: true }] });
  expect(request.questions[0].guess).toBeUndefined();
});

test("a Yes to a file that has changed is first shown the change, and then does not confirm", async () => {
  const box = machine();
  const plan = join(box.agentDir, "plan.md");
  writeFileSync(plan, "Copy\nKeep");
  const script = box.start(["confirm", "Apply?", "--context", "@plan.md"]);
  const [{ request }] = await waiting(box.viewer());
  writeFileSync(plan, "Copy\nDrop");
  const stopped = await box.run("answer", request.id, "yes");
  expect(stopped).toMatchObject({ code: 1, stdout: "On disk\n  At line 2:\n  - Keep\n  + Drop\n" });
  await box.run("answer", request.id, "yes");
  expect(await script.ended).toMatchObject({ code: 3, stderr: expect.stringContaining("plan.md has changed") });
});

test("a time limit never takes the guess, and withdraws the question", async () => {
  const box = machine();
  const { code, stdout, stderr } = await box.run(...ASK, "--guess", "Yes", "--timeout", "1");
  expect([code, JSON.parse(stdout), stderr]).toEqual([
    3,
    { status: "withdrawn", id: expect.any(String) },
    expect.stringMatching(/within 1 second\./),
  ]);
  expect(box.files("open")).toEqual([]);
});

test.each([
  [[...ASK, "--timeout", "soon"]],
  [[...ASK, "--key", " "]],
  [["ask", "-", "--guess", "Yes"]],
  [["confirm", "Deploy?", "--guess", "Yes"]],
  [["confirm"]],
  [["answer", "--force", "abc", "Yes"]],
])("%j is wrong usage", async (args) => {
  expect(await machine().run(...args)).toEqual({ code: 2, stdout: "", stderr: expect.stringContaining("Usage:") });
});

test("a -h that a variable brings does not confirm", async () => {
  expect((await machine().run("confirm", "Deploy?", "--context", "-h")).code).toBe(2);
});

test("a closed stderr does not end the wait", async () => {
  const box = machine();
  const script = box.start([...ASK, "--context", "@gone.md"]);
  script.child.stderr.destroy();
  await box.run("answer", (await waiting(box.viewer()))[0].request.id, "no");
  expect(await selected(script)).toEqual(["No"]);
});

test("an answer that a full disk cannot take stays queued", async () => {
  const box = machine();
  const script = box.start(KEYED, { program: ["sh", "-c", '"$0" "$@" > /dev/full', process.execPath, BIN] });
  const inbox = box.viewer();
  await pick(inbox, (await waiting(inbox))[0], 0);
  expect(await script.ended).toMatchObject({ code: 1, stderr: expect.stringMatching(/^ask-anywhere: .*no space/) });
  expect((await box.run("list")).stdout).toContain("queued");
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
  const script = box.start(KEYED);
  script.child.stdout.destroy();
  await pick(inbox, (await waiting(inbox))[0], 0);
  expect(await script.ended).toMatchObject({ code: 1, stderr: expect.stringMatching(/could not be printed/) });
  expect(await selected(box.start(KEYED))).toEqual(["Yes"]);
});

test("does not wait where the inbox cannot be written", async () => {
  const box = machine();
  mkdirSync(box.data);
  writeFileSync(box.folder, "");
  expect(await box.run(...ASK)).toMatchObject({ code: 1, stderr: expect.stringMatching(/cannot be used.*Nobody/s) });
});
