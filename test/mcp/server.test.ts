import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { readCall } from "../../src/core/call/read.ts";
import { BIN, DATABASE, machine, until } from "../support/inbox.ts";
import { connect, listed, MODERN } from "../support/mcp.ts";
import { PNG } from "../window/rig.ts";

const CALL = { questions: [DATABASE] };
const OTHER = { questions: [{ question: "What name?" }] };
const answered = (label) => ({ status: "answered", answers: [{ question: DATABASE.question, selected: [label] }] });

/** Answers the only request, and resolves to what the command said. */
async function answer(box, written) {
  const [{ id }] = await listed(box, 1);
  return (await box.run("answer", id, written)).stdout;
}

const choosing =
  (...wanted) =>
  ({ requestedSchema }) => {
    const text = wanted.shift();
    const row = requestedSchema.properties.answer.enum?.find((each) => each.includes(text));
    return { action: "accept", content: { answer: row ?? text } };
  };

/** A program between the client and the server, as another client's process would be. */
const THROUGH_ANOTHER_PROCESS = ["sh", "-c", '"$0" "$@"; :', process.execPath, BIN];

const REVISIONS = [
  ["2025", "legacy"],
  ["2026", MODERN],
];

test.each(REVISIONS)(
  "in the revision of %s a call waits, with progress, until it is answered from the inbox",
  async (_year, revision) => {
    const box = machine();
    const agent = await connect(box, { revision });
    expect((await agent.client.listTools()).tools.map(({ name }) => name)).toEqual(["ask_user"]);
    const beats = [];
    const results = agent.call(CALL, { onprogress: (beat) => beats.push(beat) });
    expect((await listed(box, 1))[0].source).toMatchObject({ agent: "agent", running: true });
    expect(await answer(box, "2")).toContain("Sent");
    expect(await results).toEqual([answered("SQLite")]);
    expect([beats.length > 0, agent.errors]).toEqual([true, []]);
  },
);

test.each([
  ["agent", "2026-07-28"],
  ["claude-code", "2025-11-25"],
])("%s, which speaks both revisions, gets %s", async (name, revision) => {
  const { client } = await connect(machine(), { name, revision: "auto" });
  expect(client.getNegotiatedProtocolVersion()).toBe(revision);
});

test("a call may hold U+2028 and U+2029, and one that is too large is refused with the cause", async () => {
  const agent = await connect(machine(), { wait: 0 });
  expect(await agent.raw({ question: "x".repeat(11e6) })).toMatchObject({ isError: true });
  expect(await agent.call({ question: "One\u2028two\u2029three?" })).toMatchObject([{ status: "pending" }]);
});

test.each([{ context: "Why" }, { questions: "[{" }])("%j gets the reader's refusal as a tool error", async (args) => {
  const { content, isError } = await (await connect(machine())).raw(args);
  expect(isError).toBe(true);
  expect(() => readCall(args)).toThrow(new RegExp(`^${content[0].text.replace(/\W/g, "\\$&")}$`));
});

test("a picture goes as image content, and a file as the context", async () => {
  const box = machine();
  writeFileSync(join(box.agentDir, "shot.png"), PNG);
  writeFileSync(join(box.agentDir, "plan.md"), "# Move the table");
  const result = (await connect(box)).raw({ ...OTHER, context: "@plan.md" });
  expect((await box.run("show", (await listed(box, 1))[0].id)).stdout).toContain("Move the table");
  await answer(box, "like ./shot.png");
  expect((await result).content[1]).toEqual({ type: "image", mimeType: "image/png", data: PNG.toString("base64") });
});

test.each(REVISIONS)(
  "in the revision of %s a file that is written late is asked about anew",
  async (_year, revision) => {
    const box = machine();
    const results = (await connect(box, { revision })).call({ ...CALL, context: "@plan.md" });
    const inbox = box.viewer();
    await until(() => inbox.open()[0]?.request.contextError);
    writeFileSync(join(box.agentDir, "plan.md"), "Move the table");
    await until(() => inbox.open()[0]?.request.context === "Move the table");
    await answer(box, "2");
    expect(await results).toEqual([answered("SQLite")]);
  },
);

test("a queued answer says that its file has changed since, also when it is repeated", async () => {
  const box = machine();
  const agent = await connect(box, { wait: 0 });
  writeFileSync(join(box.agentDir, "plan.md"), "Keep the table");
  await agent.call({ ...CALL, context: "@plan.md" });
  await answer(box, "2");
  writeFileSync(join(box.agentDir, "plan.md"), "Drop the table");
  const stale = [{ ...answered("SQLite"), contextChanged: true }];
  expect([await agent.call({}), await agent.call({})]).toMatchObject([stale, stale]);
});

test("only protocol goes to stdout, whatever comes in and whatever is wrong with the settings", async () => {
  const box = machine();
  writeFileSync(join(box.agentDir, "ask.json"), '{"surface": "moon"}');
  const messages = [{ id: 1, method: "prompts/list" }, { id: 2, method: "tools/call", params: { name: "rm" } }, 7];
  const input = [
    "{broken",
    "",
    ...messages.map((each) => JSON.stringify(each.id ? { jsonrpc: "2.0", ...each } : each)),
  ];
  const { child, output, ended } = box.start(["mcp"], { input: null });
  child.stdin.write(`${input.join("\r\n")}\n`);
  await until(() => output.stdout.split("\n").length > 2);
  child.stdin.end();
  const { stdout, stderr, code } = await ended;
  const codes = stdout
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line).error.code);
  expect([codes.sort(), code]).toEqual([[-32601, -32602], 0]);
  expect(stderr).toContain("surface");
});

describe("when no call waits", () => {
  test("the same call rejoins, and its answer comes once", async () => {
    const box = machine();
    const agent = await connect(box, { wait: 0 });
    const [pending] = await agent.call(CALL);
    expect(pending).toMatchObject({ status: "pending", next: expect.stringContaining("call ask_user with {}") });
    expect((await agent.call(CALL))[0].id).toBe(pending.id);
    expect(await answer(box, "2")).toMatch(/^Queued.*tell it to fetch/s);
    await answer(box, "1");
    expect(await agent.call(CALL)).toEqual([answered("PostgreSQL")]);
    expect((await agent.call(CALL))[0]).toMatchObject({ status: "pending", id: expect.not.stringMatching(pending.id) });
  });

  test("the answer comes with the next result", async () => {
    const box = machine();
    const agent = await connect(box, { name: "claude-code", env: { CLAUDE_CODE_SESSION_ID: "one" } });
    const [{ id }] = await agent.call({ ...CALL, wait: false });
    await answer(box, "2");
    expect(await agent.call({ ...OTHER, wait: false })).toMatchObject([
      { status: "pending" },
      { ...answered("SQLite"), id },
    ]);
  });

  test("but not where the client names no session, since that may be another chat's result", async () => {
    const box = machine();
    const agent = await connect(box, { wait: 0 });
    await agent.call(CALL);
    await answer(box, "2");
    expect(await agent.call(OTHER)).toMatchObject([{ status: "pending" }]);
    expect((await agent.raw({})).isError).toBe(true);
    expect(await agent.call(CALL)).toEqual([answered("SQLite")]);
  });

  test("an empty call waits for it", async () => {
    const box = machine();
    const agent = await connect(box);
    const [{ id }] = await agent.call({ ...CALL, wait: false });
    const results = agent.call({});
    await answer(box, "2");
    expect(await results).toEqual([{ ...answered("SQLite"), id }]);
    expect(await agent.call({})).toEqual([{ ...answered("SQLite"), id }]);
  });

  test("a withdrawal beside a new question brings the answer that it crossed too", async () => {
    const box = machine();
    const agent = await connect(box, { wait: 0 });
    const [{ id }] = await agent.call(CALL);
    await answer(box, "2");
    expect(await agent.call({ ...OTHER, withdraw: id })).toMatchObject([
      { status: "pending" },
      { ...answered("SQLite"), id },
    ]);
  });

  test("an answer to a client that has ended, and named no session, is not promised to arrive", async () => {
    const box = machine();
    const agent = await connect(box, { wait: 0, command: THROUGH_ANOTHER_PROCESS });
    await agent.call(CALL);
    await agent.client.close();
    expect(await answer(box, "2")).toMatch(/^Queued.*may never hear it/s);
  });

  test("a withdrawal ends the request, or brings the answer that it crossed", async () => {
    const box = machine();
    const agent = await connect(box, { wait: 0 });
    const [first] = await agent.call(OTHER);
    expect(await agent.call({ withdraw: first.id })).toEqual([{ status: "withdrawn", id: first.id }]);
    const [{ id }] = await agent.call(CALL);
    await answer(box, "2");
    expect(await agent.call({ withdraw: id })).toEqual([{ ...answered("SQLite"), id }]);
  });
});

describe("no answer is lost", () => {
  test.each([
    ["cancels", () => ({ signal: AbortSignal.timeout(1500) })],
    ["times out", () => ({ timeout: 1500 })],
  ])("when the client %s", async (_how, options) => {
    const box = machine();
    const agent = await connect(box);
    await expect(agent.call(CALL, options())).rejects.toThrow();
    await answer(box, "2");
    expect(await agent.call(CALL)).toEqual([answered("SQLite")]);
  });

  test.each([
    ["the server", undefined, {}],
    ["the client too", THROUGH_ANOTHER_PROCESS, { name: "claude-code", env: { CLAUDE_CODE_SESSION_ID: "one" } }],
  ])("when %s is killed, and the session starts again", async (_who, command, session) => {
    const box = machine();
    const first = await connect(box, session);
    const lost = expect(first.call(CALL)).rejects.toThrow();
    await listed(box, 1);
    await first.kill();
    await lost;
    expect(await answer(box, "2")).toMatch(/^Queued.*tell it to fetch/s);
    expect(await (await connect(box, { command, ...session })).call(CALL)).toEqual([answered("SQLite")]);
    await listed(box, 0);
  });

  const clientInfo = { name: "agent", version: "1" };
  const ENVELOPE = {
    "io.modelcontextprotocol/protocolVersion": MODERN.pin,
    "io.modelcontextprotocol/clientInfo": clientInfo,
    "io.modelcontextprotocol/clientCapabilities": {},
  };
  const CANCEL = { method: "notifications/cancelled", params: { requestId: "b" } };

  function byHand(box) {
    const server = box.start(["mcp"], { input: null });
    const send = (message) => server.child.stdin.write(`${JSON.stringify({ jsonrpc: "2.0", ...message })}\n`);
    return { ...server, send, says: (text) => until(() => server.output.stdout.includes(text)) };
  }

  test.each([
    ["a cancellation crosses the result", [CANCEL, { id: 0, result: {} }]],
    ["the client ends before it has read the result", []],
  ])("when %s, even after a ping of the client's own", async (_what, last) => {
    const box = machine();
    const { child, ended, send, says } = byHand(box);
    send({ id: "a", method: "initialize", params: { protocolVersion: "2024-11-05", capabilities: {}, clientInfo } });
    send({ id: "b", method: "tools/call", params: { name: "ask_user", arguments: CALL } });
    await answer(box, "2");
    await says('"ping"');
    for (const message of [...last, { id: "c", method: "ping" }]) send(message);
    await says('"id":"c"');
    child.stdin.end();
    await ended;
    expect(await (await connect(box)).call(CALL)).toEqual([answered("SQLite")]);
  });

  test.each([
    [
      "a cancellation crosses the result",
      ({ send }) => {
        send(CANCEL);
        send({
          id: "c",
          method: "tools/call",
          params: { name: "ask_user", arguments: { questions: "[{" }, _meta: ENVELOPE },
        });
      },
    ],
    ["the client dies with the result", ({ child }) => child.stdout.destroy() && child.stdin.end()],
  ])("when %s in the revision of 2026", async (_what, react) => {
    const box = machine();
    const server = byHand(box);
    server.send({ id: "b", method: "tools/call", params: { name: "ask_user", arguments: CALL, _meta: ENVELOPE } });
    server.child.stdout.once("data", () => react(server));
    await answer(box, "2");
    await server.says("SQLite");
    server.child.stdin.end();
    await server.ended;
    expect(await (await connect(box)).call(CALL)).toEqual([answered("SQLite")]);
  });

  test.each([
    ["Ctrl+C comes with the result, it is kept", (child) => child.kill("SIGINT"), 1],
    ["the client closes with the result, it is delivered", (child) => child.stdin.end(), 0],
  ])("when %s, and a client that reads on gets only messages", async (_what, end, kept) => {
    const box = machine();
    const { child, ended, send } = byHand(box);
    send({ id: "b", method: "tools/call", params: { name: "ask_user", arguments: CALL, _meta: ENVELOPE } });
    child.stdout.once("data", () => end(child));
    await answer(box, "2");
    expect((await ended).stdout).toMatch(/^(\{.*"jsonrpc":"2.0".*\}\n)+$/);
    await listed(box, kept);
  });

  test.each(REVISIONS)(
    "and in the revision of %s one whose client closes at once does not come again",
    async (_year, revision) => {
      const box = machine();
      const first = await connect(box, { revision });
      const closed = first.raw(CALL).then(() => first.client.close());
      await answer(box, "2");
      await closed;
      expect((await box.run("list", "--json")).stdout).toBe("[]\n");
      expect(await (await connect(box, { revision, wait: 0 })).call(CALL)).toMatchObject([{ status: "pending" }]);
    },
  );
});

describe("two clients in one folder", () => {
  test("each get their own answer to the same question", async () => {
    const box = machine();
    const first = (await connect(box)).call(CALL);
    const [{ id }] = await listed(box, 1);
    const second = (await connect(box)).call(CALL);
    await box.run("answer", (await listed(box, 2)).find((each) => each.id !== id).id, "2");
    await box.run("answer", id, "1");
    expect([await first, await second]).toEqual([[answered("PostgreSQL")], [answered("SQLite")]]);
  });

  test.each([
    ["another program", { name: "other" }, CALL],
    ["another session", { env: { CLAUDE_CODE_SESSION_ID: "second" } }, CALL, { name: "claude-code" }],
    [
      "another client in Claude Code's shell",
      { command: THROUGH_ANOTHER_PROCESS },
      OTHER,
      { env: { CLAUDE_CODE_SESSION_ID: "one" } },
    ],
    ["another process", { command: THROUGH_ANOTHER_PROCESS }, CALL],
  ])("an ended one's answer does not go to %s", async (_who, options, call, both = {}) => {
    const box = machine();
    const first = await connect(box, { wait: 0, ...both });
    await first.call(CALL);
    await answer(box, "2");
    await first.kill();
    expect(await (await connect(box, { wait: 0, ...both, ...options })).call(call)).toMatchObject([
      { status: "pending" },
    ]);
  });

  test("nor does one thread's go to another of the same client", async () => {
    const box = machine();
    const agent = await connect(box, { wait: 0 });
    await agent.call(CALL, {}, { threadId: "one" });
    await answer(box, "2");
    expect(await agent.call(CALL, {}, { threadId: "two" })).toMatchObject([{ status: "pending" }]);
    expect(await agent.call({}, {}, { threadId: "one" })).toMatchObject([answered("SQLite")]);
  });
});

describe.each(REVISIONS)("the client's forms in the revision of %s", (_year, revision) => {
  test("take picks and text", async () => {
    const agent = await connect(machine(), { revision, elicit: choosing("SQLite", "ledger", "Submit") });
    const [{ answers }] = await agent.call({ questions: [DATABASE, ...OTHER.questions] });
    expect(answers).toMatchObject([{ selected: ["SQLite"] }, { text: "ledger" }]);
  });

  test.each(["decline", "cancel"])(
    "leave the request open on %s, as a client with nobody at it answers",
    async (action) => {
      const box = machine();
      const forms = [];
      const results = (await connect(box, { revision, elicit: (form) => forms.push(form) && { action } })).call(CALL);
      await until(() => forms.length > 0);
      await answer(box, "2");
      expect([await results, forms.length]).toEqual([[answered("SQLite")], 1]);
    },
  );

  test("have one Cancel row, which dismisses the question", async () => {
    const rows = [];
    const elicit = (form) => rows.push(...form.requestedSchema.properties.answer.enum) && choosing("Cancel")(form);
    expect(await (await connect(machine(), { revision, elicit })).call(CALL)).toMatchObject([{ status: "cancelled" }]);
    expect(rows.filter((row) => row === "Cancel")).toHaveLength(1);
  });

  test("stay away after Later", async () => {
    const forms = [];
    const elicit = (form) => forms.push(form) && choosing("Later")(form);
    const results = await (await connect(machine(), { revision, elicit, wait: 1 })).call(CALL);
    expect([results, forms.length]).toMatchObject([[{ status: "pending" }], 1]);
  });

  test("never ask for a secret, and say where to enter it", async () => {
    const forms = [];
    const elicit = (form) => forms.push(form) && { action: "decline" };
    await (await connect(machine(), { revision, elicit, wait: 1 })).call({ question: "API key?", secret: true });
    await until(() => forms.length > 0);
    expect(forms[0].message).toContain("ask-anywhere");
    expect(forms[0].requestedSchema.properties.answer.enum).toContain("Later");
  });
});

describe("when the answer comes from elsewhere while a form is up", () => {
  test.each([
    ["a list", []],
    ["an empty text box", ["Note"]],
    ["a text box with a draft", ["Note", "soon", "Note"]],
  ])("%s is withdrawn", async (_what, steps) => {
    const box = machine();
    let left = null;
    const elicit = (form, signal) => {
      if (steps.length > 0) return choosing(steps.shift())(form);
      left = signal;
      return new Promise(() => {});
    };
    const results = (await connect(box, { elicit })).call(CALL);
    await until(() => left);
    await answer(box, "2");
    await results;
    await until(() => left.aborted);
  });

  test("in the revision of 2026 it is queued, and wins over the form's reply", async () => {
    let said = "";
    const box = machine();
    const elicit = async (form) => {
      said = await answer(box, "2");
      return choosing("PostgreSQL")(form);
    };
    expect(await (await connect(box, { revision: MODERN, elicit })).call(CALL)).toEqual([answered("SQLite")]);
    expect(said).toContain("Queued");
  });
});

test("in the revision of 2026 a call that needs more than ten forms goes on in the next", async () => {
  const questions = Array.from({ length: 11 }, (_, index) => ({ question: `Name ${index}?` }));
  const elicit = choosing(...questions.map((_, index) => `name ${index}`), "Submit");
  const agent = await connect(machine(), { revision: MODERN, elicit });
  expect(await agent.call({ questions })).toMatchObject([{ status: "pending" }]);
  expect((await agent.call({}))[0].answers.map(({ text }) => text)).toEqual(
    questions.map((_, index) => `name ${index}`),
  );
});

test("in the revision of 2026 a call that does not wait brings no form", async () => {
  const forms = [];
  const agent = await connect(machine(), {
    revision: MODERN,
    elicit: (form) => forms.push(form) && choosing("SQLite")(form),
  });
  expect([await agent.call({ ...CALL, wait: false }), forms]).toMatchObject([[{ status: "pending" }], []]);
  expect(await agent.call({})).toMatchObject([answered("SQLite")]);
});
