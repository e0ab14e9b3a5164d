// Our hook, run by its shell line as a client runs it, on events that the real clients are not easily made to send.
import {
  appendFileSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  statSync,
  utimesSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { attempt } from "../../src/core/attempt.ts";
import { emptyDraft, withAnswer } from "../../src/core/draft.ts";
import { resultOf } from "../../src/core/result.ts";
import { recordOf } from "../../src/decisions/record.ts";
import { hookLine } from "../../src/hosts/shared/hooks/line.ts";
import { decision, fillRecord } from "../support/decisions.ts";
import { BIN, machine, pick, picking, until } from "../support/inbox.ts";

const options = ["PostgreSQL (Recommended)", "SQLite"].map((label) => ({ label, description: label }));
const QUESTION = { question: "Which\u001b[2J database?", header: "DB", multiSelect: false, options };
const ASK = { tool_name: "AskUserQuestion", tool_input: { questions: [QUESTION] } };
const bash = (input) => ({ tool_name: "Bash", tool_input: input });
const QUIET = { code: 0, stderr: "", stdout: expect.stringMatching(/^\n?$/) };

function session(settings = {}) {
  const box = machine();
  const transcript = join(box.agentDir, "transcript.jsonl");
  const folder = join(box.data, "waits");
  // A note is named for the client, which is this process.
  const waiting = () => (existsSync(folder) ? readdirSync(folder) : []).filter((name) => !name.startsWith("+"));
  writeFileSync(join(box.agentDir, "ask.json"), JSON.stringify(settings));
  onTestFinished(() => {
    for (const name of waiting()) attempt(() => process.kill(Number.parseInt(name.split("+")[2], 10), "SIGKILL"));
  });
  const inbox = box.viewer();
  const write = (row) => appendFileSync(transcript, `${JSON.stringify(row)}\n`);
  const run = (input, line = hookLine("claude", "--approvals")) =>
    box.start(["-c", line], { program: ["sh"], input, env: { CLAUDE_CODE_ENTRYPOINT: "cli" } }).ended;
  const fire = (name, fields = {}) =>
    run(
      JSON.stringify({
        hook_event_name: name,
        session_id: "one",
        cwd: box.agentDir,
        transcript_path: transcript,
        ...fields,
      }),
    );
  const call = (id, { tool_name: name, tool_input: input }) =>
    write({ type: "assistant", message: { content: [{ type: "tool_use", id, name, input }] } });
  let calls = 0;
  return {
    ...{ box, inbox, write, run, fire, call, waiting },
    /** The model makes the call, and its dialog opens. */
    async dialog(given, more = {}) {
      const id = `call${++calls}`;
      call(id, given);
      const known = inbox.open().length;
      const hook = fire("PermissionRequest", { ...given, ...more });
      const item = await until(() => inbox.open()[known]);
      const finish = (text) =>
        fire("PostToolBatch", { ...more, tool_calls: [{ ...given, tool_use_id: id, tool_response: text }] });
      const decision = async () => JSON.parse((await hook).stdout).hookSpecificOutput.decision;
      return { id, item, hook, finish, decision };
    },
  };
}

test("a hook that is missing, or cannot read its event, says nothing and vetoes nothing", async () => {
  const { run, fire, inbox } = session();
  const runs = [
    run("{}", hookLine("claude").replace(BIN, "/gone/bin.js")),
    run("{}", hookLine("gemini").replace(process.execPath, "/gone/node")),
    run("{}", hookLine("other")),
    ...["", "null", "{"].map((input) => run(input)),
    fire("SomethingNew"),
    fire("PermissionRequest", { tool_name: 1 }),
    fire("Stop"),
  ];
  for (const ended of await Promise.all(runs)) expect(ended).toEqual(QUIET);
  expect(inbox.all()).toEqual([]);
});

test("answers keep the client's own keys and labels, and are sent only once the client shows that it took them", async () => {
  const { inbox, dialog, fire } = session();
  const { id, item, decision } = await dialog(ASK);
  const withPicture = withAnswer(picking(item, 0), 0, { images: ["/a.png"] });
  const refusal = await inbox.submit(item.request.id, { intent: "send", via: "phone", replacement: withPicture });
  expect(refusal.message).toContain("cannot take a picture");
  const events = [];
  const sent = pick(inbox, item, 0, "agent").then(({ state }) => events.push(state));
  const { updatedInput } = await decision();
  expect(updatedInput).toEqual({
    questions: [QUESTION],
    answers: { [QUESTION.question]: "PostgreSQL (Recommended)" },
    annotations: { [QUESTION.question]: { notes: expect.stringContaining("An agent gave") } },
  });
  const taken = { ...ASK, tool_use_id: id, tool_response: updatedInput };
  await fire("PostToolUse", { ...taken, session_id: "another" });
  events.push("taken");
  await fire("PostToolUse", taken);
  await sent;
  expect(events).toEqual(["taken", "sent"]);
});

test("a denial that crosses a Yes in the dialog is refused, and says what won", async () => {
  const { inbox, dialog, write } = session();
  const { id, item, decision } = await dialog(bash({ command: "rm -r old\r\u202e" }));
  expect(item.request.command).toBe("rm -r old⟨U+000D⟩⟨U+202E⟩");
  const denied = pick(inbox, item, 1);
  expect(await decision()).toMatchObject({ behavior: "deny" });
  write({ type: "call-started", toolUseId: id, name: "Bash" });
  expect(await denied).toMatchObject({ state: "refused", message: expect.stringContaining("Allow") });
});

test("an Allow is sent although the session ends right after taking it", async () => {
  const { inbox, dialog, fire } = session();
  const { item, decision } = await dialog(bash({ command: "ls" }));
  const allowed = pick(inbox, item, 0);
  expect(await decision()).toEqual({ behavior: "allow" });
  await fire("SessionEnd");
  expect(await allowed).toEqual({ state: "sent" });
});

test("of calls alike, each one that starts ends one notice, whether their dialogs open in turn or at once", async () => {
  const { inbox, dialog, call, write, fire, waiting } = session();
  const make = bash({ command: "make" });
  const start = (toolUseId) => write({ type: "call-started", toolUseId, name: "Bash" });
  for (const id of ["second", "third"]) call(id, make);
  start((await dialog(make)).id);
  await until(() => inbox.open().length + waiting().length === 0);
  for (const count of [1, 2]) {
    void fire("PermissionRequest", make);
    await until(() => inbox.open().length === count);
  }
  start("second");
  await until(() => inbox.open().length === 1 && waiting().length === 1);
  start("third");
  await until(() => inbox.open().length === 0);
});

test("a plan's call is found although the same reply wrote its file", async () => {
  const { inbox, call, write, fire } = session();
  const exit = (plan) => ({ tool_name: "ExitPlanMode", tool_input: { plan, planFilePath: "/plan.md" } });
  call("exit", exit("Old"));
  void fire("PermissionRequest", exit("New"));
  const { request } = await until(() => inbox.open()[0]);
  expect(request.context).toBe("New");
  write({ type: "user", message: { content: [{ tool_use_id: "exit", content: "No" }] } });
  await until(() => inbox.get(request.id).outcome);
});

test("leaving plan mode without a plan is a notice that shows no input", async () => {
  const { request } = (await session().dialog({ tool_name: "ExitPlanMode", tool_input: {} })).item;
  expect([request.kind, request.command]).toEqual(["notice", undefined]);
});

test("an approval shows every field, grants that one use, and when dismissed leaves the dialog alone", async () => {
  const { inbox, dialog } = session();
  const input = { command: "curl localhost\nsafe: true", dangerouslyDisableSandbox: true };
  const first = await dialog(bash(input));
  expect(first.item.request.command).toBe("command:\n  curl localhost\n  safe: true\ndangerouslyDisableSandbox: true");
  const allowed = pick(inbox, first.item, 0);
  expect(await first.decision()).toEqual({ behavior: "allow" });
  await first.finish("Done");
  expect(await allowed).toEqual({ state: "sent" });

  const { item, hook } = await dialog(bash({ command: "ls" }));
  await inbox.submit(item.request.id, { intent: "cancel", via: "phone" });
  expect(await hook).toEqual(QUIET);
});

test("what is in doubt is a notice: an unknown field, two calls alike, and a prompt that the transcript lacks", async () => {
  const { inbox, dialog, call, fire, waiting } = session();
  await dialog({ ...ASK, tool_input: { questions: [{ ...QUESTION, ranked: true }] } });
  call("twin", bash({ command: "ls" }));
  await dialog(bash({ command: "ls" }));
  const hook = fire("PermissionRequest", { ...bash({ command: "pwd" }), transcript_path: "/gone" });
  await until(() => inbox.open().length === 3);
  expect(inbox.open().map(({ request }) => request.kind)).toEqual(["notice", "notice", "notice"]);
  await fire("SessionEnd");
  expect(await hook).toEqual(QUIET);
  await until(() => inbox.open().length + waiting().length === 0);
});

test("without a transcript a question is still answered, and the dialog's own answer is kept", async () => {
  const { inbox, dialog, fire } = session();
  const questions = [
    { ...QUESTION, multiSelect: true },
    { ...QUESTION, question: "And?" },
  ];
  const given = { ...ASK, tool_input: { questions } };
  const { item } = await dialog(given, { transcript_path: "/gone" });
  const answers = { [QUESTION.question]: "PostgreSQL (Recommended), SQLite", "And?": "SQLite, I think" };
  await fire("PostToolUse", { ...given, tool_use_id: "any", tool_response: { answers } });
  const { request, draft, outcome } = await until(
    () => inbox.get(item.request.id).outcome && inbox.get(item.request.id),
  );
  expect(resultOf(request, draft, outcome).answers).toMatchObject([
    { selected: ["PostgreSQL (Recommended)", "SQLite"] },
    { text: "SQLite, I think" },
  ]);
});

test("a prompt shows as it was typed, and two subagents of one kind are told apart", async () => {
  const { box, inbox, dialog, write, fire } = session();
  async function promptAfter(...contents) {
    for (const content of contents) write({ type: "user", message: { content } });
    return (await dialog(bash({ command: `ls ${inbox.open().length}` }))).item.request.reason.prompt;
  }
  const slash =
    "<command-message>init</command-message>\n<command-name>/init</command-name>\n<command-args>now</command-args>";
  expect(await promptAfter(slash, "[Request interrupted by user]")).toBe("/init now");
  expect(await promptAfter("<bash-input>env</bash-input>", "<bash-stdout>KEY=1</bash-stdout>")).toBe("!env");
  await fire("SessionEnd");

  mkdirSync(join(box.agentDir, "transcript/subagents"), { recursive: true });
  for (const task of ["Lint", "Test"]) {
    const rows = [
      { type: "user", message: { content: task } },
      { type: "assistant", message: { content: [{ id: task, name: "Bash", input: { command: "make" } }] } },
    ];
    writeFileSync(
      join(box.agentDir, `transcript/subagents/agent-${task}.jsonl`),
      rows.map((row) => `${JSON.stringify(row)}\n`).join(""),
    );
    await fire("PermissionRequest", { ...bash({ command: "make" }), agent_id: task, agent_type: "worker" });
  }
  await until(() => inbox.open().filter(({ source }) => source.name).length === 2);
  expect((await box.run("list")).stdout).toMatch(/subagent worker “Lint”.*subagent worker “Test”/s);
});

test("stops: off leaves out notices, and a turn that asks nothing is listed only with all", async () => {
  const off = session({ stops: "off" });
  off.call("one", { tool_name: "Edit", tool_input: {} });
  await off.fire("PermissionRequest", { tool_name: "Edit", tool_input: {}, agent_id: "a" });
  await off.fire("Stop", { last_assistant_message: "Shall I go on?" });
  const usual = session();
  await usual.fire("Stop", { last_assistant_message: "Done." });
  const all = session({ stops: "all" });
  await all.fire("Stop", { last_assistant_message: "Done." });
  await until(() => all.inbox.open().length === 1 && off.waiting().length + usual.waiting().length === 0);
  expect([off.inbox.all(), usual.inbox.all()]).toEqual([[], []]);
});

test("a session's questions are remembered privately, for that session and for 30 days", async () => {
  const { box, inbox, dialog, write } = session();
  const chats = join(box.data, "chats");
  mkdirSync(chats, { recursive: true });
  writeFileSync(join(chats, "old.jsonl"), "");
  utimesSync(join(chats, "old.jsonl"), 0, 0);
  const first = await dialog(ASK);
  const replacement = { ...picking(first.item, 1), askBack: "Why?" };
  const asked = inbox.submit(first.item.request.id, { intent: "clarify", via: "phone", replacement });
  const { message } = await first.decision();
  write({ type: "user", message: { content: [{ tool_use_id: first.id, content: message }] } });
  expect(await asked).toEqual({ state: "sent" });
  expect(readdirSync(chats).map((name) => statSync(join(chats, name)).mode & 0o777)).toEqual([0o600]);

  const other = await dialog(ASK, { session_id: "another" });
  expect(other.item.request.before).toBeUndefined();
  write({ type: "user", message: { content: [{ tool_use_id: other.id }] } });
  await other.hook;
  // The person has written since, so nothing is filled in.
  write({ type: "user", timestamp: new Date().toISOString(), message: { content: "Something else" } });
  const { item } = await dialog(ASK);
  expect(item.request.before.offered.answers[0].picks).toEqual([1]);
  expect(item.draft).toEqual(emptyDraft(item.request));
});

test("the answer to a question that is only a notice is recorded, and recalled unless that is turned off", async () => {
  const { box, fire, dialog } = session();
  const { id } = await dialog(ASK, { agent_id: "sub" });
  const answers = { [QUESTION.question]: "SQLite" };
  await fire("PostToolUse", { ...ASK, agent_id: "sub", tool_use_id: id, tool_response: { answers } });
  await until(() => recordOf(box.data, box.agentDir).search().decisions.length > 0);
  expect((await fire("SessionStart", { source: "compact" })).stdout).toContain("Answer: SQLite");
  expect(await fire("SessionStart", { source: "compact", session_id: "two" })).toEqual(QUIET);
  writeFileSync(join(box.agentDir, "ask.json"), '{"decisions": false}');
  expect(await fire("SessionStart", { source: "compact" })).toEqual(QUIET);
});

test("a session's end marks what it rewound, and forgetting leaves no copy among the remembered questions", async () => {
  const { box, inbox, fire, dialog, write } = session();
  const record = recordOf(box.data, box.agentDir);
  const chats = join(box.data, "chats");
  const remembered = () => readdirSync(chats).map((name) => readFileSync(join(chats, name), "utf8"));
  const prompt = () =>
    write({ type: "user", parentUuid: "one", timestamp: new Date().toISOString(), message: { content: "Go" } });
  async function decide(session_id, text, count) {
    const { id } = await dialog(ASK, { session_id });
    const tool_response = { answers: { [QUESTION.question]: text } };
    await fire("PostToolUse", { ...ASK, session_id, tool_use_id: id, tool_response });
    write({ type: "user", message: { content: [{ tool_use_id: id }] }, toolUseResult: tool_response });
    await until(() => inbox.open().length === 0 && existsSync(chats) && remembered().join().includes(text));
    return (await until(() => record.search().decisions.length === count && record.search())).decisions[0];
  }
  const { id } = await decide("first", "zebra", 1);
  prompt();
  await decide("second", "yak", 2);
  prompt();
  await fire("SessionEnd", { session_id: "second" });
  expect(record.search().decisions.map(({ left }) => left)).toEqual([true, undefined]);
  expect((await box.run("decisions", "forget", id)).stdout).toBe("Forgotten.\n");
  expect(remembered()).toEqual([expect.not.stringContaining("zebra")]);
});

test("a resume right after a rewind and a compaction takes back what that told, and a later one says nothing", async () => {
  const { box, fire, write } = session();
  fillRecord(box.data, box.agentDir, [decision(1, { session: "one" }), decision(3, { session: "one", left: true })]);
  write({ type: "user", parentUuid: "kept", timestamp: decision(2).at, message: { content: "Go" } });
  write({ type: "system", logicalParentUuid: "kept", timestamp: decision(4).at });
  expect((await fire("SessionStart", { source: "resume" })).stdout.match(/do not hold|region \d/g)).toEqual([
    "do not hold",
    "region 3",
  ]);
  write({ type: "assistant", timestamp: decision(5).at });
  expect(await fire("SessionStart", { source: "resume" })).toEqual(QUIET);
});

test("a fork has its parent's answers from before they parted, also one that the parent has since left", async () => {
  const { box, fire, write } = session();
  const before = [decision(1, { session: "parent", left: true }), decision(3, { session: "parent" })];
  fillRecord(box.data, box.agentDir, [...before, decision(4, { session: "one" })]);
  write({ type: "assistant", requestSessionId: "parent", timestamp: decision(2).at });
  write({ type: "assistant", requestSessionId: "one", timestamp: decision(5).at });
  expect((await fire("SessionStart", { source: "compact" })).stdout.match(/(?<=region )\d/g)).toEqual(["4", "1"]);
});

test("Gemini CLI's answers are not recorded where one reply had several calls, since it may not have shown them all", async () => {
  const { box, run, write } = session();
  const input = (question) => ({ questions: [{ question, options }] });
  async function answer(...questions) {
    const toolCalls = questions.map((question) => ({ name: "ask_user", args: input(question), status: "scheduled" }));
    write({ type: "gemini", content: "", toolCalls });
    const event = {
      hook_event_name: "AfterTool",
      session_id: "one",
      cwd: box.agentDir,
      transcript_path: join(box.agentDir, "transcript.jsonl"),
      tool_name: "ask_user",
      tool_input: input(questions.at(-1)),
      tool_response: { llmContent: JSON.stringify({ answers: { 0: "SQLite" } }) },
    };
    // `cat` waits for the process, which records after it has let the client go on.
    await run(JSON.stringify(event), hookLine("gemini").replace("head -n 1", "cat"));
  }
  await answer("For orders?", "For logs?");
  await answer("For carts?");
  expect(recordOf(box.data, box.agentDir).search().decisions).toMatchObject([{ question: "For carts?" }]);
});
