import { appendFileSync, readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { ask, askLater, DATABASE, NAME, prompted, putAway, sandbox, typeSaved } from "../support/pi.ts";
import { textOf, until } from "../support/sandbox.ts";

/** A questionnaire with its first answer given and its second half typed. */
async function halfTyped(step = ask(NAME, DATABASE), options = {}) {
  const { box, terminal } = await prompted({ script: [step], ...options });
  await terminal.panel("What name?");
  terminal.type("ledger\r");
  await terminal.sees("MySQL");
  await typeSaved(box, terminal, "Duck");
  return { box, terminal };
}

/** Types the rest, and expects the model to get the whole of it, once. */
async function finish(box, terminal) {
  await terminal.panel(/→ +Duck/);
  const count = box.requests().length;
  terminal.type("DB\r");
  await terminal.sees("Send these answers?");
  terminal.press("Enter");
  const answered = (await box.results(count + 1)).filter(({ status }) => status === "answered");
  expect(answered.map(({ answers }) => answers.map(({ text }) => text))).toEqual([["ledger", "DuckDB"]]);
  return box.request(count + 1);
}

test.each(["SIGKILL", "SIGHUP", "SIGTERM"])(
  "%s loses nothing, and the model gets a true account of its call",
  async (signal) => {
    const { box, terminal } = await halfTyped();
    await terminal.kill(signal);
    const messages = await finish(box, await box.terminal({ args: ["-c"] }));
    expect(
      messages.filter(({ role }) => role === "toolResult").map((message) => JSON.parse(textOf(message)).status),
    ).toEqual(["pending"]);
  },
);

test("a closed terminal saves even the last second of typing", async () => {
  const { box, terminal } = await prompted({ script: [ask(NAME, DATABASE)] });
  await terminal.panel("What name?");
  terminal.type("ledger\rDuck");
  await terminal.sees("Duck");
  await terminal.kill("SIGHUP");
  await finish(box, await box.terminal({ args: ["-c"] }));
});

test("/reload", async () => {
  const { box, terminal } = await halfTyped(askLater(NAME, DATABASE));
  await putAway(terminal);
  await terminal.say("/reload");
  await terminal.sees("Reloaded");
  await finish(box, terminal);
  expect(terminal.screen()).not.toContain('"status"');
});

test("/new leaves the request behind, and /resume brings it back", async () => {
  const { box, terminal } = await halfTyped(askLater(NAME, DATABASE));
  await putAway(terminal);
  await terminal.say("/new");
  await terminal.loses("waiting");
  await terminal.say("/resume");
  await terminal.sees(/Resume[\s\S]*go/);
  terminal.press("Enter");
  await finish(box, terminal);
});

test("/fork takes the request along, with what was typed after the fork's point", async () => {
  const { box, terminal } = await prompted({ script: [askLater(NAME, DATABASE)] });
  await terminal.panel("Reply 2.");
  await putAway(terminal);
  await terminal.say("second");
  await terminal.sees("Reply 3.");
  terminal.press("M-a");
  await terminal.sees("esc later");
  terminal.type("ledger\rDuck");
  await terminal.sees("Duck");
  await putAway(terminal);
  await terminal.say("/fork");
  await terminal.sees(/Message 2 of 2/);
  terminal.press("Enter");
  await terminal.sees("Opens when you send");
  terminal.press("C-u", "M-a");
  await finish(box, terminal);
  expect(box.sessionFiles()).toHaveLength(2);
});

async function goBack(terminal, text) {
  await terminal.say("/tree");
  await terminal.sees("Session Tree");
  for (let row = 0; row < 8 && !terminal.screen().match(/^›.*$/m)?.[0].includes(text); row++) {
    const before = terminal.screen();
    terminal.press("Up");
    await until(() => terminal.screen() !== before);
  }
  terminal.press("Enter");
  await terminal.sees("No summary");
  terminal.press("Enter");
}

test("/tree keeps a half-typed answer where the request is on the branch, and hides it where it is not", async () => {
  const { box, terminal } = await halfTyped(askLater(NAME, DATABASE));
  await putAway(terminal);
  await goBack(terminal, "user: go");
  await terminal.loses("waiting");
  terminal.press("C-u");
  await goBack(terminal, "Reply 2.");
  await finish(box, terminal);
});

test("/tree back to before an answer reopens the question", async () => {
  const { box, terminal } = await prompted({ script: [{ text: "One thing.", ...ask(DATABASE) }] });
  await terminal.panel("MySQL");
  terminal.type("2\r");
  await terminal.sees("Reply 2.");
  await goBack(terminal, "One thing.");
  await terminal.panel("→ 2. SQLite");
  terminal.type("3\r");
  expect((await box.results(3)).flatMap(({ answers = [] }) => answers[0]?.selected ?? [])).toEqual(["MySQL"]);
});

test("/tree to the call's own row offers to answer again, and the model then knows only the new answer", async () => {
  const { box, terminal } = await prompted({ script: [ask(DATABASE)] });
  await terminal.panel("MySQL");
  terminal.type("2\r");
  await terminal.sees("Reply 2.");
  await goBack(terminal, "[ask_user");
  await terminal.sees(/Answer again\s+Keep: SQLite/);
  terminal.press("Enter");
  await terminal.panel("→ 2. SQLite");
  await terminal.kill("SIGKILL");
  const again = await box.terminal({ args: ["-c"] });
  await again.panel("→ 2. SQLite");
  again.type("3\r");
  expect(await box.results(3)).toMatchObject([{ status: "pending" }, { answers: [{ selected: ["MySQL"] }] }]);
});

test.each([
  ["takes it", ["Enter"], ["pending"]],
  ["declines it", ["Down", "Enter"], ["answered"]],
])("a prompt after the person %s sees the call as it then stands", async (_name, keys, statuses) => {
  const { box, terminal } = await prompted({ script: [ask(DATABASE)] });
  await terminal.panel("MySQL");
  terminal.type("2\r");
  await terminal.sees("Reply 2.");
  await goBack(terminal, "[ask_user");
  await terminal.sees("Answer again");
  terminal.press(...keys);
  await terminal.loses("Answer again");
  if (statuses[0] === "pending") await terminal.panel("MySQL").then(() => putAway(terminal));
  await terminal.say("go on");
  expect((await box.results(3)).map(({ status }) => status)).toEqual(statuses);
});

test.each([
  ["its message ended with `stop`", [{ ...ask(DATABASE), stopReason: "stop" }], []],
  ["its id was used before", [NAME, DATABASE].map((each) => ({ ...ask(each), callId: "call_0" })), ["answered"]],
])("a call that a crash cut off gets one true result, though %s", async (_name, script, before) => {
  const { box, terminal } = await prompted({ script });
  if (before.length > 0) await terminal.panel("Type something").then(() => terminal.type("ledger\r"));
  await terminal.panel("MySQL");
  await terminal.kill("SIGKILL");
  const again = await box.terminal({ args: ["-c"] });
  await again.panel("MySQL");
  again.type("3\r");
  const messages = await box.request(script.length + 1);
  const results = messages.filter(({ role }) => role === "toolResult").map((message) => JSON.parse(textOf(message)));
  expect(results.map(({ status }) => status)).toEqual([...before, "pending"]);
  expect(JSON.parse(textOf(messages.at(-1))).answers[0].selected).toEqual(["MySQL"]);
});

test("calls that share an id are answered once each, and keep their own rows on resume", async () => {
  const sized = { question: "Which size?", header: "Size", options: ["Small", "Large"] };
  const script = [{ ask: [ask(NAME).ask, ask(DATABASE).ask] }, ask(sized)].map((step) => ({
    ...step,
    callId: "call_0",
  }));
  const { box, terminal } = await prompted({ script });
  await terminal.panel("Type something").then(() => terminal.type("ledger\r"));
  await terminal.panel("MySQL").then(() => terminal.type("2\r"));
  await terminal.panel("Large").then(() => terminal.type("2\r"));
  await terminal.sees("Reply 3.");
  await terminal.kill("SIGHUP");
  const again = await box.terminal({ args: ["-c"], rows: 50 });
  await again.sees(/Name: ledger.*Size: Large/s);
  await again.say("more");
  expect((await box.results(4)).map(({ answers }) => answers[0].question)).toEqual(
    [NAME, DATABASE, sized].map(({ question }) => question),
  );
});

test("a draft typed in a second Pi does not hide the first one's answer", async () => {
  const { box, terminal } = await prompted({ script: [askLater(NAME)] });
  await terminal.panel("Reply 2.");
  const second = await box.terminal({ args: ["-c"] });
  await second.panel("Type something");
  terminal.type("ledger\r");
  await terminal.sees("Reply 3.");
  await typeSaved(box, second, "other");
  await second.kill("SIGHUP");
  await terminal.kill("SIGHUP");
  await box.run("-c", "-p", "and now?");
  expect((await box.results(4)).at(-1).answers).toEqual([{ question: "What name?", text: "ledger" }]);
});

test("/tree to a late answer reopens its question, and shows no JSON", async () => {
  const { terminal } = await prompted({ script: [askLater(DATABASE)] });
  await terminal.panel("Reply 2.");
  terminal.type("2\r");
  await terminal.sees("Reply 3.");
  await goBack(terminal, "ask-anywhere-result");
  await terminal.panel("→ 2. SQLite");
  await putAway(terminal);
  expect(terminal.screen()).not.toContain('"status"');
});

test("a session of format 1 opens whole", async () => {
  const box = sandbox();
  const fixture = readFileSync(new URL("../fixtures/session-format-1.jsonl", import.meta.url), "utf8");
  const file = box.write("old.jsonl", fixture.replaceAll("/scratch", box.dir));
  const terminal = await box.terminal({ args: ["--session", file], rows: 100 });
  expect(await terminal.panel("→ the platform te")).toMatch(/ask_user Who reviews it\?\s+── Reviews/);
  terminal.type("am\r");
  expect((await box.results(1)).at(-1).answers).toEqual([{ question: "Who reviews it?", text: "the platform team" }]);
  await terminal.sees("Reply 1.");
  await terminal.say("/decisions");
  const screen = await terminal.sees("Copy as Markdown");
  expect(screen).not.toContain("Passed over");
  expect(screen.match(/✓ .*\? .*/g).map((row) => row.split(/ {2,}/)[1])).toEqual([
    "the platform team",
    "8080",
    "ledgers",
    "Lint, Tests, fuzzing",
    "SQLite",
    "MIT (assumed, confirmed)",
  ]);
});

test("in a session of format 1, a long list's search is still a search", async () => {
  const box = sandbox();
  const fixture = readFileSync(new URL("../fixtures/session-format-1-search.jsonl", import.meta.url), "utf8");
  const file = box.write("old.jsonl", fixture.replaceAll("/scratch", box.dir));
  const terminal = await box.terminal({ args: ["--session", file] });
  await terminal.panel("a new file");
  terminal.press("Enter");
  await terminal.sees("Searching?");
  terminal.press("Enter");
  await terminal.sees("Send these answers?");
  terminal.press("Enter");
  expect((await box.results(1)).at(-1).answers).toEqual([
    { question: "Searching?", selected: ["file-110"] },
    { question: "Writing?", text: "a new file" },
  ]);
});

test("/compact, and a crash after it", async () => {
  const { box, terminal } = await halfTyped(askLater(NAME, DATABASE), {
    settings: { compaction: { keepRecentTokens: 1 } },
  });
  await putAway(terminal);
  await terminal.say("second");
  await terminal.sees("Reply 3.");
  await terminal.say("/compact");
  await until(() => box.entries().some(({ type }) => type === "compaction"));
  await terminal.kill("SIGKILL");
  await finish(box, await box.terminal({ args: ["-c"] }));
});

test("damaged and later entries get one warning, and the rest loads", async () => {
  const { box, terminal } = await halfTyped();
  await terminal.kill("SIGKILL");
  for (const [id, data] of [
    ["bad1", { v: 1, op: "draft", id: 5 }],
    ["bad2", { v: 3, op: "new" }],
  ]) {
    const { id: parentId, timestamp } = box.entries().at(-1);
    appendFileSync(
      box.sessionFiles()[0],
      `${JSON.stringify({ type: "custom", customType: "ask-anywhere", id, parentId, timestamp, data })}\n`,
    );
  }
  const again = await box.terminal({ args: ["-c"], columns: 160 });
  expect((await again.sees("Passed over")).match(/Passed over.*/g)).toEqual([
    expect.stringContaining("1 damaged, 1 from a later version"),
  ]);
  await finish(box, again);
});
