// Claude Code's own dialogs in the inbox. A start is slow, so each test plays several scenes.
import { spawn } from "node:child_process";
import { appendFileSync, existsSync, readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { emptyDraft, withAnswer } from "../../src/core/draft.ts";
import { resultOf } from "../../src/core/result.ts";
import { followUpOf } from "../../src/store/requests.ts";
import { pick, picking } from "../support/inbox.ts";
import { sandbox } from "../support/pi.ts";
import { ROOT, until } from "../support/sandbox.ts";
import { CLIENTS } from "./clients.ts";
import { processesOf, startClient } from "./interactive.ts";
import { startModel } from "./model.ts";
import { claude } from "./terminals.ts";

const DIALOG = "esc to cancel";
const HOOK = /bin\.js hook claude \S*\s?\d+ \d+ $/;
const SENT = { state: "sent" };

const question = (text, more = {}) => ({
  question: text,
  header: "Choice",
  multiSelect: false,
  options: ["PostgreSQL", "SQLite"].map((label) => ({ label, description: `Use ${label}` })),
  ...more,
});
const asking = (...questions) => ({ name: "AskUserQuestion", args: { questions } });
const running = (command) => ({ name: "Bash", args: { command, description: "Make a file" } });
const DATABASE = asking(question("Which database?"));

async function start(mode, flags = []) {
  const isMain = ({ name }) => name === "Bash";
  const client = await startClient("claude", claude(mode), { isMain, flags });
  const { box, terminal, inbox, soon } = client;
  const known = new Set();
  /** Waits until so many requests are open, and one of them is new. An ended one may be listed a moment longer. */
  async function open(count) {
    const isNew = ({ request }) => !known.has(request.id);
    const items = await soon(() => inbox.open().length === count && inbox.open().some(isNew) && inbox.open());
    for (const { request } of items) known.add(request.id);
    return items;
  }
  /** A dialog ignores the keys of its first moments, so this repeats a key that does no harm twice. */
  async function pressUntil(key, effect) {
    const pressing = setInterval(() => effect(terminal.screen()) || terminal.press(key), 700);
    await soon(() => effect(terminal.screen())).finally(() => clearInterval(pressing));
  }
  return {
    ...client,
    open,
    pressUntil,
    /** Also waits for the last dialog to leave the screen, so that it cannot pass for the next. */
    async turn() {
      const model = await client.turn();
      await terminal.loses(DIALOG);
      return model;
    },
    /** Waits for the dialog in both places. */
    async dialog(text = DIALOG) {
      const [item] = await open(1);
      await terminal.sees(text);
      return item;
    },
    leave: (text, key) => pressUntil(key, (screen) => !screen.includes(text)),
    send: (item, change, intent = "send") =>
      inbox.submit(item.request.id, { intent, via: "phone", replacement: { ...emptyDraft(item.request), ...change } }),
    /** No entry and no process of ours is left. */
    isClear: () => soon(() => inbox.unfinished().length + processesOf(box, HOOK).length === 0),
  };
}

const answersOf = ({ request, draft, outcome }) => resultOf(request, draft, outcome).answers;

test("questions: either place wins, Ask back, two at once, Esc, a turn that asks, and a kill", async () => {
  const { box, terminal, inbox, prompt, turn, open, ended, dialog, leave, send, soon, isClear } =
    await start("default");
  let model = await prompt("Add a cache");
  expect(JSON.stringify(model.body)).not.toMatch(/ask_user|ask-anywhere/);

  // The inbox wins.
  const both = asking(question("Which database?"), question("Which to test?", { multiSelect: true }), question("And?"));
  model.respond("The store needs a database.", both);
  let item = await dialog();
  expect(item.request.reason).toEqual({ said: "The store needs a database.", prompt: "Add a cache" });
  expect(item.source).toMatchObject({ agent: "claude-code", cwd: box.cwd });
  let draft = withAnswer(picking(item, 1), 1, { picks: [0, 1], text: "two\nlines", note: "both", state: "confirmed" });
  draft = withAnswer(draft, 2, { state: "skipped", note: "later" });
  expect(await send(item, draft)).toEqual(SENT);
  model = await turn();
  for (const part of ['"Which database?"="SQLite"', "PostgreSQL, SQLite, two", "both", "(skipped)", "later"])
    expect(model.result).toContain(part);

  // An Ask back returns the entries, beside the reply.
  model.respond("", DATABASE);
  item = await dialog();
  expect(await send(item, { ...picking(item, 1), askBack: "How large?" }, "clarify")).toEqual(SENT);
  model = await turn();
  expect(model.result).toMatch(/How large\?.*call AskUserQuestion again/s);
  model.respond("About a gigabyte.", DATABASE);
  item = await dialog();
  expect(item.request).toMatchObject({ before: { why: "entered" }, reply: "About a gigabyte." });
  expect(item.draft.answers[0].picks).toEqual([1]);

  // The dialog wins, while our process is too slow to hear of it before the inbox's answer.
  const [waiting] = await soon(() => processesOf(box, HOOK).length === 1 && processesOf(box, HOOK));
  process.kill(waiting, "SIGSTOP");
  await leave(DIALOG, "Enter");
  model = await turn();
  const late = pick(inbox, item, 1);
  process.kill(waiting, "SIGCONT");
  expect(await late).toMatchObject({ state: "refused", message: expect.stringContaining("PostgreSQL") });
  expect(model.result).toContain('"Which database?"="PostgreSQL"');
  expect((await ended(item)).outcome.via).toBe("client");
  expect(answersOf(await ended(item))).toEqual([{ question: "Which database?", selected: ["PostgreSQL"] }]);

  // Two calls at once: the second is answered here first, and the first in its dialog.
  model.respond("", asking(question("For orders?")), asking(question("For logs?")));
  const two = await open(2);
  const [orders, logs] = ["For orders?", "For logs?"].map((text) =>
    two.find(({ request }) => request.questions[0].question === text),
  );
  expect(await pick(inbox, logs, 1)).toEqual(SENT);
  expect(inbox.open().map(({ request }) => request.id)).toEqual([orders.request.id]);
  await terminal.sees(/^\W*For orders\?\s.*esc to cancel/ms);
  await leave(DIALOG, "Enter");
  model = await turn();
  expect(model.results.slice(-2).sort().join()).toMatch(/"For logs\?"="SQLite".*"For orders\?"="PostgreSQL"/s);

  // A permission prompt is a notice, and Esc ends it.
  model.respond("", running("touch made"));
  item = await dialog("Do you want");
  expect(item.request).toMatchObject({ kind: "notice", command: "touch made" });
  await leave(DIALOG, "Escape");
  await isClear();

  model = await prompt("Ask again");
  model.respond("", DATABASE);
  item = await dialog();
  await leave(DIALOG, "Escape");
  await isClear();

  model = await prompt("Go on");
  // A real model takes longer than Claude Code does to write its transcript.
  const folder = join(box.dir, ".claude/projects");
  const transcript = readdirSync(folder, { recursive: true, encoding: "utf8" }).find((name) => name.endsWith(".jsonl"));
  await soon(() => box.read(join(".claude/projects", transcript)).includes('"content":"Go on"'));
  model.respond("The cache is in. Shall I add tests?");
  [item] = await open(1);
  expect(item.request).toMatchObject({ kind: "notice", context: "The cache is in. Shall I add tests?" });
  expect(item.request.reason.prompt).toBe("Go on");
  model = await prompt("Yes please");
  await isClear();

  // A reply that asks nothing follows an Ask back too.
  model.respond("", DATABASE);
  item = await dialog();
  await send(item, { askBack: "Why?" }, "clarify");
  (await turn()).respond("SQLite needs no server.");
  await open(1);
  expect(followUpOf(inbox, item.request.id).request.context).toBe("SQLite needs no server.");

  (await prompt("Ask once more")).respond("", DATABASE);
  await dialog();
  await terminal.kill("SIGKILL");
  await isClear();
});

test("a plan is commented on, comes back with its changes, and is approved", async () => {
  const { terminal, inbox, prompt, turn, ended, dialog, pressUntil, send, isClear } = await start("acceptEdits");
  (await prompt("Plan a cache")).respond("", { name: "EnterPlanMode", args: {} });
  let model = await turn();
  const [file] = /\/[^\s"`]+\/plans\/[\w-]+\.md/.exec(JSON.stringify(model.body));
  function propose(content) {
    model.respond("", { name: "Write", args: { file_path: file, content } }, { name: "ExitPlanMode", args: {} });
    return dialog("Would you like to proceed?");
  }
  const first = "# Plan\n\n1. Add Redis.\n2. Ship it.";
  let item = await propose(`${first}\n`);
  expect(item.request.context).toBe(first);
  const comments = [{ from: 3, to: 3, text: "Why Redis?", replace: "1. Add a map." }];
  expect(await send(item, { ...picking(item, 0), comments })).toMatchObject({
    message: expect.stringContaining("Choose “Keep planning”"),
  });
  const byAgent = { intent: "send", via: "agent", replacement: picking(item, 0) };
  expect(await inbox.submit(item.request.id, byAgent)).toMatchObject({ state: "refused" });
  expect(await send(item, { ...picking(item, 3), comments })).toEqual(SENT);
  model = await turn();
  expect(model.result).toContain('"lines":"3","quote":"1. Add Redis.","text":"Why Redis?","replace":"1. Add a map."');

  // Sent back in the dialog.
  const second = first.replace("Redis", "a map");
  item = await propose(second);
  expect(item.request.lastRound).toMatchObject({ context: first, comments });
  await pressUntil("End", (screen) => screen.includes("❯ 3."));
  await terminal.say("Shorter");
  model = await turn();
  expect(answersOf(await ended(item))).toMatchObject([{ selected: ["Keep planning"], note: "Shorter" }]);

  item = await propose("# Plan\n\nAdd a map.");
  expect(item.request.lastRound.context).toBe(second);

  // An approval of the text that was shown is none of what the file says now.
  appendFileSync(file, "\nDrop the table.");
  expect(await pick(inbox, item, 0)).toMatchObject({ state: "refused" });
  expect(await pick(inbox, item, 0)).toEqual(SENT);
  model = await turn();
  expect(model.result).toContain("its file has changed");

  // The mode is the one that was picked, whichever came before plan mode.
  for (const [option, mode] of ["manual mode on", "accept edits on", "auto mode on"].entries()) {
    model.respond("", option > 0 ? { name: "EnterPlanMode", args: {} } : { name: "Read", args: { file_path: file } });
    (await turn()).respond("", { name: "ExitPlanMode", args: {} });
    expect(await pick(inbox, await dialog("Would you like to proceed?"), option)).toEqual(SENT);
    model = await turn();
    expect(model.result).toContain("approved your plan");
    await terminal.sees(mode);
  }
  await isClear();
});

test("approvals: allowed, denied, allowed in the dialog, a subagent's, and a hook that fails", async () => {
  const client = await start("default", ["--approvals", "--mcp"]);
  const { box, terminal, inbox, prompt, turn, open, ended, dialog, leave, send, soon, isClear } = client;
  const isMade = (name) => existsSync(join(box.cwd, name));
  let model = await prompt("Make files");
  model.respond("", running("touch one"));
  let item = await dialog("Do you want");
  expect(item.request).toMatchObject({ kind: "approval", command: "touch one", context: "Make a file" });
  expect((await box.command("answer", item.request.id, "allow")).stdout).toContain("Sent");
  model = await turn();
  expect(isMade("one")).toBe(true);

  // Our own tool has its reason too.
  model.respond("One is made.", {
    name: "mcp__ask__ask_user",
    args: { questions: [{ question: "More?", options: ["Yes", "No"] }] },
  });
  [item] = await open(1);
  expect(item.request.reason).toEqual({ said: "One is made.", prompt: "Make files" });
  await pick(inbox, item, 0);
  model = await turn();

  // It was allowed that once.
  model.respond("", running("touch one"));
  item = await dialog("Do you want");
  expect(await send(item, withAnswer(picking(item, 1), 0, { note: "It is there" }))).toEqual(SENT);
  model = await turn();
  expect(model.result).toContain("It is there");

  // No hook fires until the command has ended.
  box.write("project/wait.sh", "touch two; until [ -e go ]; do sleep 0.1; done");
  model.respond("", running("sh wait.sh"));
  item = await dialog("Do you want");
  await leave(DIALOG, "Enter");
  await soon(() => isMade("two"));
  expect(await pick(inbox, item, 1)).toMatchObject({ state: "refused" });
  expect(answersOf(await ended(item))).toMatchObject([{ selected: [item.request.questions[0].options[0].label] }]);
  box.write("project/go");
  model = await turn();

  const task = { description: "Make three", prompt: "Make the third file", run_in_background: true };
  model.respond("", { name: "Agent", args: { ...task, subagent_type: "general-purpose" } });
  const turns = [await turn(), await turn()];
  const isMain = ({ tools }) => tools.some(({ name }) => name === "AskUserQuestion");
  turns.find(isMain).respond("Started. Shall I lint too?");
  const [asked] = await open(1);
  turns.find((each) => !isMain(each)).respond("", running("touch three"));
  item = (await open(2)).find(({ source }) => source.name);
  await terminal.sees("Do you want");
  expect(item).toMatchObject({ request: { kind: "notice" }, source: { name: "subagent general-purpose" } });
  expect(item.request.reason.prompt).toBe("Make the third file");
  await leave("Do you want", "Enter");
  await ended(item);
  (await turn()).respond("Made.");

  // The turn that its end starts leaves the question in the inbox.
  (await turn()).respond("The third is made.");
  await terminal.sees("The third is made.");
  await terminal.loses("esc to interrupt");
  await soon(() => processesOf(box, HOOK).length === 1);
  expect(inbox.open().map(({ request }) => request.id)).toEqual([asked.request.id]);
  model = await prompt("No lint");
  await isClear();

  // Our hook fails, since it cannot make its folder.
  rmSync(join(box.agentDir, "ask-anywhere/waits"), { recursive: true });
  box.write("agent/ask-anywhere/waits");
  model.respond("", DATABASE);
  await terminal.sees(DIALOG);
  await leave(DIALOG, "Enter");
  expect((await turn()).result).toContain('"Which database?"="PostgreSQL"');
  expect(terminal.screen()).not.toMatch(/hook error/i);
});

test("a run without a terminal is neither held nor listed, also from inside another session", async () => {
  const model = await startModel(({ name }) => name === "Bash");
  const box = sandbox({ env: { ...CLIENTS.claude(model.url).env, CLAUDE_CODE_ENTRYPOINT: "cli" } });
  await box.command("setup", "claude", "--yes", "--approvals");
  const program = join(ROOT, ".tools/clients/node_modules/.bin/claude");
  const options = { cwd: box.cwd, env: { ...box.env, TMPDIR: box.dir }, stdio: "ignore" } as const;
  const child = spawn(program, ["--permission-mode", "default", "-p", "go"], options);
  box.stops.push(() => child.kill("SIGKILL"));
  (await until(() => model.turns.shift())).respond("", running("touch one"));
  (await until(() => model.turns.shift())).respond("May I?");
  await until(() => child.exitCode === 0);
  expect(existsSync(join(box.agentDir, "ask-anywhere/waits"))).toBe(false);
});
