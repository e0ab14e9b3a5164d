// What each real client's model is told of the project's decisions: at a session's start, and after a compaction.
import { expect, test } from "vitest";
import { recordOf } from "../../src/decisions/record.ts";
import { dataDir } from "../../src/system/paths.ts";
import { decision, fillRecord } from "../support/decisions.ts";
import { pick } from "../support/inbox.ts";
import { startClient } from "./interactive.ts";
import { claude, codex, gemini, opencode } from "./terminals.ts";

const options = ["PostgreSQL", "SQLite"].map((label) => ({ label, description: `Use ${label}` }));
const OURS = /word for word, newest|user pinned|ledger of region|had gone back/;
const PINNED = /user pinned.*\n- Which store should hold the ledger of region 1,/;
const BOTH = /user pinned.*They still hold:\n- Which database\?\n {2}Answer: SQLite/s;

/** The texts in a request that come from the record. */
function sent({ body }) {
  const texts = [];
  JSON.stringify(body, (_, value) => {
    if (typeof value === "string" && OURS.test(value)) texts.push(value);
    return value;
  });
  return texts.join("\n");
}

/** Starts the client in a project that has another session's decision. */
async function start(name, describe, tool, fields = {}, flags = []) {
  const prepare = (url, box) => {
    fillRecord(dataDir(box.agentDir), box.cwd, [decision(1, fields)]);
    return describe(url, box);
  };
  const client = await startClient(name, prepare, { isMain: (each) => each.name === tool, flags });
  const record = recordOf(dataDir(client.box.agentDir), client.box.cwd);
  const recorded = (count) => client.soon(() => record.search().decisions.length === count + 1);
  return { ...client, record, recorded };
}

test("Claude Code", async () => {
  const client = await start("claude", claude("default"), "Bash", {}, ["--mcp"]);
  const { terminal, inbox, record, recorded, prompt, turn, open, soon } = client;
  const ask = (question) => ({
    name: "AskUserQuestion",
    args: { questions: [{ question, header: "DB", multiSelect: false, options }] },
  });
  async function decide(model, question, count) {
    model.respond("", ask(question));
    await pick(inbox, (await open(1))[0], 1);
    await recorded(count);
    return turn();
  }
  let model = await prompt("store the orders");
  expect(sent(model)).toBe("");
  model = await decide(model, "Which database?", 1);
  model.respond("Stored.");
  await terminal.sees("Stored.");

  async function decideAndRewind(text, question, count) {
    (await decide(await prompt(text), question, count)).respond("Undecided.");
    await terminal.sees("Undecided.");
    await terminal.say("/rewind");
    await terminal.sees("❯ (current)");
    terminal.press("Up");
    await terminal.loses("❯ (current)");
    terminal.press("Enter");
    await terminal.sees("Restore conversation");
    terminal.press("Enter");
    await terminal.loses("Undecided.");
    await terminal.loses("Restore conversation");
    terminal.press("C-u");
    await terminal.loses(text);
  }
  /** The prompt is typed while the summary is written, as people do. */
  async function compactAndSay(text) {
    await terminal.say("/compact");
    const summary = await turn();
    await terminal.say(text);
    summary.respond("<analysis>Little.</analysis>\n<summary>They talked.</summary>");
    const next = await turn();
    next.respond(`Gone on: ${text}.`);
    await terminal.sees(`Gone on: ${text}.`);
    return sent(next);
  }
  await decideAndRewind("and the logs", "For the logs?", 2);
  (await prompt("no logs")).respond("None then.");
  await terminal.sees("None then.");
  await decideAndRewind("and the cache", "For the cache?", 3);
  let told = await compactAndSay("go on");
  expect(told).toContain("- Which database?\n  Answer: SQLite");
  expect(told).toMatch(/They do not hold.*\n- For the cache\?\n {2}Answer: SQLite(?!\n-)/);
  expect(told).not.toMatch(/For the logs|ledger of region/);

  await terminal.say("/branch");
  await terminal.sees("Branched");
  told = await compactAndSay("in the fork");
  expect(told).toContain("They still hold:\n- Which database?\n  Answer: SQLite");
  expect(told).not.toMatch(/For the/);

  record.pin(decision(1).id, true);
  await terminal.say("/clear");
  await terminal.loses("Gone on");
  model = await prompt("start over");
  expect(sent(model)).toMatch(PINNED);
  expect(sent(model)).not.toContain("Which database?");
  model.respond("", ask("Which database?"));
  const [again] = await open(1);
  expect(again.request.questions[0].earlier).toMatchObject({ selected: ["SQLite"] });
  await pick(inbox, again, 0);

  // Our server still has the first session's id in its environment.
  const questions = [{ question: "Through MCP?", options: ["Yes", "No"] }];
  (await turn()).respond("", { name: "mcp__ask__ask_user", args: { questions } });
  await pick(
    inbox,
    await soon(() => inbox.open().find(({ request }) => request.questions[0].question === "Through MCP?")),
    0,
  );
  (await turn()).respond("Both known.");
  await terminal.sees("Both known.");
  expect(await compactAndSay("once more")).toContain(
    "hold:\n- Through MCP?\n  Answer: Yes\n- Which database?\n  Answer: PostgreSQL",
  );
});

test("Codex", async () => {
  const { terminal, inbox, recorded, prompt, turn, open } = await start("codex", codex, "request_user_input_async", {
    pinned: true,
  });
  async function say(model, text) {
    model.respond(text);
    await terminal.sees(new RegExp(`${text}(?![\\s\\S]*to interrupt)`));
  }
  async function decide(model, title, count) {
    const questions = [{ title, options: options.map(({ label }) => label) }];
    model.respond("", { name: "request_user_input_async", args: { questions } });
    const [item] = await open(1);
    await say(await turn(), `Asked ${count}`);
    await pick(inbox, item, 1);
    await recorded(count);
    await say(await turn(), `Stored ${count}`);
  }
  async function goBack(count) {
    await terminal.escape("esc again");
    await terminal.escape("Browsing transcript");
    terminal.press("Left", "Enter");
    await terminal.loses(`Stored ${count}`);
    await terminal.sees("Conversation reverted");
    terminal.press("C-u");
    await terminal.sees("Ask Codex");
  }
  async function command(text) {
    terminal.paste(text);
    await terminal.sees(`› ${text}`);
    terminal.press("Enter");
  }
  async function compactAndSay(text) {
    await command("/compact");
    (await turn()).respond("They talked.");
    await terminal.sees(/Context compacted(?![\s\S]*(to interrupt|Gone on))/i);
    const next = await prompt(text);
    await say(next, `Gone on: ${text}`);
    return sent(next);
  }
  const model = await prompt("store the orders");
  expect(sent(model)).toMatch(PINNED);
  await decide(model, "Which database?", 1);
  await decide(await prompt("and the logs"), "For the logs?", 2);
  await goBack(2);
  await decide(await prompt("and the files"), "Where do files go?", 3);
  await decide(await prompt("and the cache"), "For the cache?", 4);
  await goBack(4);
  const told = await compactAndSay("go on");
  expect(told).toMatch(/user pinned.*They still hold:\n- Where do files go\?\n.*\n- Which database\?/s);
  expect(told).not.toContain("For the");
  await command("/fork");
  await terminal.sees("Fork created");
  expect(await compactAndSay("in the fork")).toBe(told);
});

test("opencode", async () => {
  const { terminal, inbox, recorded, prompt, turn, open } = await start("opencode", opencode, "question", {
    pinned: true,
  });
  /** A turn's footer gets its duration at the end. A prompt that comes before a summary starts is never answered. */
  const ended = (text) => terminal.sees(new RegExp(`${text}[\\s\\S]*▣ .* · m · \\d(?![\\s\\S]*interrupt)`));
  const model = await prompt("store the orders");
  expect(sent(model)).toMatch(PINNED);
  const ask = (question) => ({ name: "question", args: { questions: [{ question, header: "DB", options }] } });
  model.respond("", ask("Which database?"));
  await pick(inbox, (await open(1))[0], 1);
  await recorded(1);
  const next = await turn();
  expect(sent(next)).toBe(sent(model));
  next.respond("Stored.");
  await ended("Stored.");

  (await prompt("and the logs")).respond("", ask("For the logs?"));
  await pick(inbox, (await open(1))[0], 1);
  await recorded(2);
  (await turn()).respond("Logged.");
  await ended("Logged.");
  terminal.press("C-x", "u");
  await terminal.sees("reverted");
  terminal.press("Enter");
  (await turn()).respond("No logs.");
  await ended("No logs.");

  terminal.type("/compact");
  await terminal.sees("Compact session");
  terminal.press("Enter");
  await ended("─ Compaction ─");
  const told = sent(await prompt("go on"));
  expect(told).toMatch(BOTH);
  expect(told).not.toContain("For the logs?");
});

test("Gemini CLI", async () => {
  const { terminal, record, recorded, prompt } = await start("gemini", gemini, "ask_user", { pinned: true });
  const model = await prompt("store the orders");
  expect(sent(model)).toMatch(PINNED);
  const questions = [{ question: "Which database?", header: "DB", type: "choice", options }];
  model.respond("", { name: "ask_user", args: { questions } });
  await terminal.sees("Enter to select");
  terminal.press("Enter");
  await recorded(1);
  expect(record.search("database").decisions).toMatchObject([{ answer: { selected: ["PostgreSQL"] } }]);
});

test.each([
  ["claude", claude("default"), "Bash"],
  ["codex", codex, "request_user_input_async"],
  ["gemini", gemini, "ask_user"],
])("%s gets the longest text that a hook of ours gives, whole", async (name, describe, tool) => {
  // With so few tokens for its length, one pin fills the room of both lists.
  const answer = { ...decision(1).answer, note: `${"absolute ".repeat(1015)}end` };
  const { prompt } = await start(name, describe, tool, { pinned: true, answer });
  expect(sent(await prompt("store the orders"))).toContain(answer.note);
});
