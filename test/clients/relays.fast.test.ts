// The relays, on messages that the real clients are not easily made to send.
import { once } from "node:events";
import { mkdirSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { dirname } from "node:path";
import { PassThrough } from "node:stream";
import { expect, onTestFinished, test, vi } from "vitest";
import { byLine } from "../../src/core/by-line.ts";
import { emptyDraft, withAnswer } from "../../src/core/draft.ts";
import { resultOf } from "../../src/core/result.ts";
import { DEFAULTS } from "../../src/core/settings.ts";
import { approvalForm } from "../../src/core/stops/forms.ts";
import { hooksFile, socketLink } from "../../src/hosts/codex/paths.ts";
import { relay as codexRelay } from "../../src/hosts/codex/relay.ts";
import { Thread } from "../../src/hosts/codex/thread.ts";
import { plugin } from "../../src/hosts/opencode/plugin.ts";
import { relay } from "../../src/hosts/opencode/relay.ts";
import { Chat } from "../../src/hosts/shared/relay/chat.ts";
import { Peer } from "../../src/hosts/shared/relay/peer.ts";
import { machine, pick, picking, until } from "../support/inbox.ts";

const options = ["PostgreSQL", "SQLite"].map((label) => ({ label, description: label }));
const QUESTION = { question: "Which database?", header: "DB", options };

/** `results` has what the client returns, by method. Any other call fails. */
function rig(results, { takesApprovals = true, stops = DEFAULTS.stops }) {
  const box = machine();
  const inbox = box.viewer();
  const loadSettings = () => ({ values: { ...DEFAULTS, stops } });
  const sent = [];
  return {
    box,
    inbox,
    sent,
    results,
    host: { data: box.data, warn: box.warn, ended: new Promise(() => {}), takesApprovals, loadSettings },
    open: (count) => until(() => inbox.open().length === count && inbox.open()),
    serve(text, write) {
      const { id, method, ...rest } = JSON.parse(text);
      sent.push({ method, ...rest });
      const reply = method in results ? { result: results[method] } : { error: { message: "no such call" } };
      if (method) write(JSON.stringify({ id, ...reply }));
    },
  };
}

function opencode({ canAnswer = true, ...flags } = {}) {
  const client = rig({ get: { data: { directory: "/shop", title: "Orders" } }, messages: { data: [] } }, flags);
  const [input, output] = [new PassThrough(), new PassThrough({ encoding: "utf8" })];
  const write = (text) => input.write(`${text}\n`);
  output.on(
    "data",
    byLine((line) => client.serve(line, write)),
  );
  const ended = relay(client.host, input, output);
  client.box.running.push({ close: () => input.destroy() && ended });
  let count = 0;
  const emit = (type, more) => {
    const properties = { sessionID: "one", id: `id${++count}`, ...more };
    write(JSON.stringify({ method: "event", params: { type, canAnswer, properties } }));
  };
  const permit = (command) => emit("permission.asked", { permission: "bash", patterns: [], metadata: { command } });
  return { ...client, write, emit, permit, ask: (question) => emit("question.asked", { questions: [question] }) };
}

function codex(flags = {}, results = {}) {
  const client = rig(results, flags);
  const peer = new Peer((text) => client.serve(text, (reply) => peer.receive(reply)));
  const thread = new Thread(client.host, peer, "one");
  client.box.running.push(thread);
  let count = 0;
  const request = (method, params) => thread.receive({ id: ++count, method, params });
  return {
    ...client,
    emit: (method, params) => thread.receive({ method, params }),
    permit: (command, more = {}) => request("item/commandExecution/requestApproval", { command, ...more }),
    ask: (question) =>
      request("item/tool/requestUserInput", { questions: [{ id: "db", isOther: true, isSecret: false, ...question }] }),
  };
}

const BOTH = Object.entries({ opencode, Codex: codex });
const kinds = (items) => items.map(({ request }) => request.kind);

test.each(BOTH)("%s: a prompt is a notice unless approvals were asked for", async (_, start) => {
  const { permit, open, inbox, sent } = start({ takesApprovals: false });
  permit("rm -r old\r");
  const [item] = await open(1);
  expect(item.request).toMatchObject({ kind: "notice", command: "rm -r old⟨U+000D⟩" });
  sent.length = 0;
  await inbox.submit(item.request.id, { intent: "cancel", via: "phone" });
  await open(0);
  expect(sent).toEqual([]);
});

test.each(BOTH)("%s: no agent gives an approval, and a dismissal sends nothing", async (_, start) => {
  const { permit, open, inbox, sent } = start();
  permit("ls \u202e");
  const [item] = await open(1);
  expect(item.request).toMatchObject({ kind: "approval", command: "ls ⟨U+202E⟩" });
  sent.length = 0;
  expect(await pick(inbox, item, 0, "agent")).toMatchObject({ state: "refused" });
  await inbox.submit(item.request.id, { intent: "cancel", via: "phone" });
  await open(0);
  expect(sent).toEqual([]);
});

test.each(BOTH)("%s: what it cannot read is a notice, unless stops is off", async (_, start) => {
  for (const [stops, expected] of [
    ["questions", ["notice", "notice", undefined]],
    ["off", [undefined]],
  ]) {
    const { ask, permit, inbox } = start({ stops });
    ask({ ...QUESTION, ranked: true });
    permit(undefined);
    ask(QUESTION);
    await until(() => kinds(inbox.open()).includes(undefined));
    expect(kinds(inbox.open()).sort()).toEqual(expected);
  }
});

test.each(BOTH)("%s: a picture stops the sending", async (_, start) => {
  const { ask, open, inbox } = start();
  ask(QUESTION);
  const [item] = await open(1);
  const replacement = withAnswer(picking(item, 0), 0, { images: ["/a.png"] });
  const { message } = await inbox.submit(item.request.id, { intent: "send", via: "phone", replacement });
  expect([message, inbox.open().length]).toEqual([expect.stringContaining("cannot take a picture"), 1]);
});

test.each(BOTH)("%s: an answer that is not taken is refused, and a notice keeps its words", async (_, start) => {
  const { ask, open, inbox } = start();
  ask(QUESTION);
  const [item] = await open(1);
  const replacement = withAnswer(emptyDraft(item.request), 0, { text: "DuckDB" });
  const { state } = await inbox.submit(item.request.id, { intent: "send", via: "phone", replacement });
  const { request } = await until(() => inbox.open().find((each) => each.request.kind));
  expect([state, request.context]).toEqual(["refused", expect.stringMatching(/no such call.*DuckDB/s)]);
});

test.each(BOTH)("%s: a cancel does not count the finished answers as sent", async (_, start) => {
  const { ask, open } = start();
  ask(QUESTION);
  const [item] = await open(1);
  const result = resultOf(item.request, picking(item, 0), { status: "cancelled", via: "phone" });
  expect(result).not.toHaveProperty("partial");
});

test("opencode: a deleted session takes its entries along, and nothing of it is remembered", async () => {
  const { ask, emit, open, sent } = opencode();
  ask(QUESTION);
  await open(1);
  emit("session.deleted");
  await open(0);
  sent.length = 0;
  // The end of a turn that is remembered would be looked up.
  emit("session.status", { status: { type: "idle" } });
  ask(QUESTION);
  await open(1);
  expect(sent.filter(({ method }) => method === "get")).toHaveLength(1);
});

test("opencode: an entry has the person's prompt, also after a compaction in its turn", async () => {
  const { ask, emit, open, results, sent } = opencode();
  const message = (id, role, more, ...parts) => ({ info: { id, role, time: { created: 1 }, ...more }, parts });
  results.messages = { data: [message("own", "user", {}, { type: "text", text: "store the orders" })] };
  emit("session.status", { status: { type: "busy" } });
  await until(() => sent.length > 0);
  results.message = { data: message("auto", "user", {}, { type: "text", text: "Continue", synthetic: true }) };
  results.messages = { data: [message("next", "assistant", { parentID: "auto" }, { type: "text", text: "So." })] };
  ask(QUESTION);
  expect((await open(1))[0].request.reason).toEqual({ said: "So.", prompt: "store the orders" });
});

test("after an Ask back its turn is listed whatever it says, also beside an open question, and no later one", async () => {
  const { host, inbox, open, box } = rig({}, {});
  const chat = new Chat(host, { agent: "codex", title: "Codex" }, "one", "/shop");
  box.running.push({ close: () => chat.withdraw() });
  const send = vi.fn(async () => true);
  async function askBack() {
    await chat.endTurn({ said: "Shall I begin?", send });
    const [{ request }] = await open(1);
    const replacement = { ...emptyDraft(request), askBack: "Why?" };
    await inbox.submit(request.id, { intent: "clarify", via: "phone", replacement });
  }
  await askBack();
  await chat.show("call", { form: approvalForm({ tool: "Bash", command: "ls" }) });
  await pick(inbox, (await open(1))[0], 0);
  await chat.endTurn({ said: "It is due.", send, hasAsked: true });
  expect((await open(1))[0].request.context).toBe("It is due.");
  await chat.withdraw();
  await open(0);

  await askBack();
  await chat.endTurn();
  await chat.endTurn({ said: "Done.", send });
  expect(box.viewer().open()).toEqual([]);
});

test("opencode: without its private call all is a notice, which ends with the turn", async () => {
  const { write, ask, permit, emit, open } = opencode({ canAnswer: false });
  for (const line of ["{", "null", '{"method":"event"}']) write(line);
  ask(QUESTION);
  permit("ls");
  expect(kinds(await open(2))).toEqual(["notice", "notice"]);
  emit("session.status", { status: { type: "idle" } });
  await open(0);
});

test("opencode: the plugin throws nothing when its relay cannot start", async () => {
  const hooks = plugin({ client: {}, directory: "/" }, { command: "/gone/node", args: [] });
  for (const event of [{ type: "question.asked" }, undefined, { type: "session.status" }])
    await expect(hooks.event({ event })).resolves.toBeUndefined();
  await hooks.dispose();
});

test("Codex: a secret, and a command that asks for more than one run, are notices", async () => {
  const { ask, permit, open } = codex();
  ask({ ...QUESTION, isSecret: true });
  permit("curl localhost", { networkApprovalContext: { host: "localhost" } });
  permit("ls", { availableDecisions: ["acceptForSession"] });
  expect(kinds(await open(3))).toEqual(["notice", "notice", "notice"]);
});

test("Codex: an approval says where its command runs, however long the model's reason is", async () => {
  const { permit, open } = codex();
  permit("rm -r old", { cwd: "/srv", environmentId: "staging", reason: "Because. ".repeat(500) });
  const [{ request }] = await open(1);
  expect(request.context).toMatch(/environment staging.*in \/srv.*Because/s);
});

test("Codex: a thread that waits is a notice even if it cannot be joined", async () => {
  const { emit, open } = codex();
  emit("thread/status/changed", { status: { type: "active", activeFlags: ["waitingOnSomethingNew"] } });
  expect(kinds(await open(1))).toEqual(["notice"]);
  emit("thread/status/changed", { status: { type: "idle" } });
  await open(0);
});

/** Answers an approval, which Codex resolves. After that its command has this `status`. */
async function decided(label, status) {
  const running = { data: [{ itemId: "other" }] };
  const client = codex({}, { "thread/loaded/list": {}, "thread/backgroundTerminals/list": running, "turn/steer": {} });
  const { permit, emit, open, inbox, sent } = client;
  permit("ls", { itemId: "call", turnId: "turn" });
  const [item] = await open(1);
  const replacement = label === "Allow" ? picking(item, 0) : withAnswer(picking(item, 1), 0, { note: "not here" });
  const submitted = inbox.submit(item.request.id, { intent: "send", via: "phone", replacement });
  await until(() => sent.some(({ result }) => result?.decision));
  emit("serverRequest/resolved", { requestId: 1 });
  const interrupt = () => emit("turn/completed", { turn: { id: "turn", status: "interrupted", items: [] } });
  if (status === "running") running.data.push({ itemId: "call" });
  if (status === "interrupted") interrupt();
  else if (status === "declined" || status === "completed")
    emit("item/completed", { turnId: "turn", item: { type: "commandExecution", id: "call", status } });
  const prompt = () => emit("item/completed", { turnId: "next", item: { type: "userMessage", id: "m", content: [] } });
  return { ...client, interrupt, prompt, submitted: await submitted };
}

test.each([
  ["Allow", "declined", "own dialog: Deny"],
  ["Allow", "completed", undefined],
  ["Allow", "running", undefined],
  ["Allow", "interrupted", "no longer open"],
  ["Deny", "declined", undefined],
  ["Deny", "completed", "own dialog: Allow once"],
  ["Deny", "running", "own dialog: Allow once"],
])("Codex: %s is sent only if it won, and so is its reason (the command is %s)", async (label, status, refusal) => {
  const { submitted, sent } = await decided(label, status);
  expect(submitted).toEqual(
    refusal ? { state: "refused", message: expect.stringContaining(refusal) } : { state: "sent" },
  );
  expect(JSON.stringify(sent).includes("not here")).toBe(label === "Deny" && !refusal);
});

test.each([
  ["silent", "refused", "Codex did not confirm your answer"],
  ["declined", "sent", "Codex was stopped before it read your answer"],
])("Codex: a reason that the model may lack is a notice until the next prompt (%s)", async (status, state, what) => {
  const { submitted, interrupt, prompt, ask, inbox } = await decided("Deny", status);
  expect(submitted.state).toBe(state);
  interrupt();
  ask(QUESTION);
  await until(() => kinds(inbox.open()).includes(undefined));
  const { request } = await until(() => inbox.open().find((each) => each.request.kind === "notice"));
  expect(request).toMatchObject({ questions: [{ question: what }], context: expect.stringContaining("not here") });
  prompt();
  await until(() => !kinds(inbox.open()).includes("notice"));
});

test("Codex: an answer that the thread's record does not show is not called sent", async () => {
  const { ask, open, inbox } = codex({}, { "thread/loaded/list": {} });
  ask(QUESTION);
  expect(await pick(inbox, (await open(1))[0], 1)).toMatchObject({ state: "refused" });
  const { request } = await until(() => inbox.open().find((each) => each.request.kind));
  expect(request.context).toMatch(/may not have arrived.*SQLite/s);
});

test("Codex: a daemon that cannot be joined is a notice, and none is nothing", async () => {
  const { box, host, open } = rig({}, {});
  vi.stubEnv("CODEX_HOME", box.data);
  onTestFinished(() => void vi.unstubAllEnvs());
  await codexRelay(host);
  await open(0);

  mkdirSync(dirname(socketLink()), { recursive: true });
  writeFileSync(hooksFile(), "hook codex --approvals");
  const daemon = createServer((_, response) => response.writeHead(401).end()).listen(socketLink());
  onTestFinished(() => void daemon.close());
  await once(daemon, "listening");
  const { promise: ended, resolve: end } = Promise.withResolvers();
  const running = codexRelay({ ...host, ended });
  const [{ request }] = await open(1);
  expect(request).toMatchObject({ kind: "notice", context: expect.stringContaining("401") });
  end();
  await running;
  await open(0);
});

test("Codex: a turn that ends while its thread is joined is listed, and the turn before it is not", async () => {
  const items = [{ type: "agentMessage", id: "words", text: "Shall I begin?" }];
  const status = { type: "active" };
  const results = {
    "thread/resume": { thread: { cwd: "/shop", ephemeral: false, status } },
    "thread/turns/list": { data: [{ id: "listed", status: "completed", items }] },
    "thread/unsubscribe": {},
  };
  for (const [id, expected] of [
    ["listed", ["reply"]],
    ["next", []],
  ]) {
    const { emit, inbox, ask } = codex({}, results);
    emit("thread/status/changed", { status });
    emit("turn/completed", { turn: { id, status: "completed", items: [] } });
    ask(QUESTION);
    await until(() => kinds(inbox.open()).includes(undefined));
    expect(kinds(inbox.open()).sort()).toEqual([...expected, undefined]);
  }
});
