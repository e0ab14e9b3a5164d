import { setImmediate as turn } from "node:timers/promises";
import { createEventBus } from "@earendil-works/pi-coding-agent";
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { EventsSurface } from "../../src/hosts/pi/events/index.ts";
import { conformance } from "../support/conformance.ts";
import { memoryStore } from "../support/store.ts";

const CHANNEL = "@eko24ive/pi-ask:";

async function bridgeOn(store) {
  const events = createEventBus();
  const heard = { started: [], completed: [], "submit-result": [] };
  for (const name of Object.keys(heard)) events.on(CHANNEL + name, (payload) => heard[name].push(payload));
  const surface = new EventsSurface({ store, events, isDangling: () => false });
  await turn();
  const emit = async (payload) => {
    events.emit(`${CHANNEL}submit`, payload);
    await turn();
    return heard["submit-result"].pop();
  };
  const send = (response) => emit({ version: 1, requestId: "b1", flowId: heard.started[0].flowId, response });
  return { heard, surface, emit, send };
}

conformance("events", async (store) => {
  const { heard, surface, send } = await bridgeOn(store);
  const [{ questions }] = heard.started;
  return {
    answer(steps) {
      const entries = steps.flatMap((step, q) => {
        if (!step || step.skip) return [];
        const values = step.picks?.map((pick) => questions[q].options[pick].value);
        return [[questions[q].id, { values, customText: step.text, note: step.note }]];
      });
      return send({ kind: "answer", answers: Object.fromEntries(entries) });
    },
    cancel: () => send({ kind: "cancel" }),
    askBack: (note) => send({ kind: "answer", mode: "elaborate", answers: { [questions[0].id]: { note } } }),
    isShowing: () => heard.completed.length === 0,
    stop: () => surface.dispose(),
  };
});

const CALL = {
  title: "Storage",
  context: "Background.",
  questions: [
    { question: "Database?", options: ["PostgreSQL", "SQLite"], guess: "SQLite, one host", required: true },
    { question: "Checks?", options: ["Lint", "Types"], multiple: true },
    "Name?",
  ],
};

async function open(call = CALL) {
  const world = memoryStore();
  const id = world.ask(call, { callId: "c1", onEnd() {} });
  return { ...world, id, ...(await bridgeOn(world.store)) };
}

test("started describes the form with opaque ids and values", async () => {
  const { heard } = await open();
  expect(heard.started).toEqual([
    {
      version: 1,
      flowId: "tool:c1",
      toolCallId: "c1",
      source: "tool",
      title: "Storage",
      createdAt: expect.any(Number),
      questions: [
        {
          id: "q1",
          label: "Database?",
          prompt: "Database?\n\nBackground.",
          type: "single",
          required: true,
          options: [
            { value: "o1", label: "PostgreSQL" },
            { value: "o2", label: "SQLite", description: "one host", recommended: true },
          ],
        },
        {
          id: "q2",
          label: "Checks?",
          prompt: "Checks?",
          type: "multi",
          required: false,
          options: [
            { value: "o1", label: "Lint" },
            { value: "o2", label: "Types" },
          ],
        },
        { id: "q3", label: "Name?", prompt: "Name?", type: "single", required: false, options: [] },
      ],
    },
  ]);
});

test("completed has labels, 1-based indices and own text, and a repeat finds no flow", async () => {
  const { heard, send } = await open();
  const response = { kind: "answer", answers: { q1: { values: ["o2"] }, q2: { values: ["o2"], customText: "fuzz" } } };
  expect(await send(response)).toEqual({ version: 1, requestId: "b1", flowId: "tool:c1", ok: true });
  expect((await send(response)).error).toBe("flow_not_found");
  expect(heard.completed.map(({ result }) => [result.cancelled, result.answers])).toEqual([
    [
      false,
      {
        q1: { values: ["o2"], labels: ["SQLite"], indices: [2] },
        q2: { values: ["o2", "fuzz"], labels: ["Types", "fuzz"], indices: [2], customText: "fuzz" },
      },
    ],
  ]);
});

const submit = (response, fields = {}) => ({ version: 1, requestId: "b1", flowId: "tool:c1", response, ...fields });
const answer = (answers) => submit({ kind: "answer", answers });

test.each([
  [[], "invalid_request", "object"],
  [submit(null, { version: 2 }), "invalid_request", "version"],
  [submit(null, { requestId: "", flowId: "" }), "invalid_request", "requestId"],
  [submit(null, { flowId: 3 }), "invalid_request", "flowId"],
  [submit({ kind: "other" }, { flowId: "nope" }), "invalid_request", "kind"],
  [submit({ kind: "answer" }, { flowId: "nope" }), "flow_not_found", "not open"],
  [submit({ kind: "answer", answers: [], mode: "x" }), "invalid_answer", "answers"],
  [submit({ kind: "answer", answers: { q9: 1 }, mode: "x" }), "invalid_answer", "mode"],
  [answer(JSON.parse('{"__proto__":{}}')), "invalid_answer", "__proto__"],
  [answer({ q1: "o1" }), "invalid_answer", "must be an object"],
  [answer({ q2: { values: ["o9", "o9"] } }), "invalid_answer", "duplicate"],
  [answer({ q1: { values: ["o1", "o2"], customText: 1 } }), "invalid_answer", "one value"],
  [answer({ q1: { values: ["o1"], customText: "x", note: 1 } }), "invalid_answer", "not both"],
  [answer({ q1: { values: ["o9"], note: 1 } }), "invalid_answer", "note"],
  [answer({ q1: { values: ["SQLite"] } }), "invalid_answer", "not one of its options"],
  [answer({ q1: { customText: "  " } }), "invalid_answer", "needs an answer"],
  [answer({ q1: { customText: "x".repeat(1_048_577) } }), "invalid_answer", "1 MB"],
])("the first failing check decides (%#), and the request stays as it was", async (payload, error, cause) => {
  const { emit, store, id } = await open();
  const before = store.get(id);
  expect(await emit(payload)).toMatchObject({ ok: false, error, message: expect.stringContaining(cause) });
  expect(store.get(id)).toBe(before);
});

test("a card takes no secret and says where to enter it, and no event names its file", async () => {
  const { heard, send, store, change, id, branch } = await open({ question: "API key?", secret: true });
  expect(heard.started[0].questions[0].prompt).toContain("enter it in Pi");
  const reply = await send({ kind: "answer", answers: { q1: { customText: "hunter2" } } });
  expect(reply).toMatchObject({ error: "invalid_answer", message: expect.stringContaining("enter it in Pi") });
  change(id, 0, { secret: "/secrets/file" });
  await store.submit(id, { intent: "send", via: "terminal" });
  expect(heard.completed[0].result.answers).toEqual({ q1: { values: [], labels: [], indices: [], secret: true } });
  expect(JSON.stringify([reply, heard])).not.toMatch(/hunter2|\/secrets/);
  expect(JSON.stringify(branch)).not.toContain("hunter2");
});

test("completed has the line comments that the model was sent", async () => {
  const { heard, store, id } = await open({ question: "Go?", guess: "yes", context: "One\nTwo" });
  store.edit(id, { ...store.get(id).draft, comments: [{ from: 2, to: 2, text: "Not this" }] });
  await store.submit(id, { intent: "send", via: "terminal" });
  expect(heard.completed[0].result.comments).toEqual([{ on: "context", lines: "2", quote: "Two", text: "Not this" }]);
});

test("asking back with a note on an option is about that option, for the model and in completed", async () => {
  const { heard, send, result, id } = await open();
  await send({ kind: "answer", mode: "elaborate", answers: { q2: { optionNotes: { o2: "How slow?" } } } });
  expect(result(id)).toMatchObject({ status: "clarify", about: { question: "Checks?", option: "Types" } });
  expect(heard.completed[0].result.elaboration.items).toMatchObject([
    { target: { kind: "option", optionValue: "o2" }, question: { id: "q2" }, selected: false },
  ]);
});

test("only one blocking flow is announced at a time, and each ends with completed", async () => {
  const { heard, ask, send, surface } = await open();
  ask({ question: "Second?" }, { callId: "c2", onEnd() {} });
  await turn();
  expect(heard.started).toHaveLength(1);
  await send({ kind: "cancel" });
  surface.dispose();
  for (const list of [heard.started, heard.completed])
    expect(list.map(({ flowId }) => flowId)).toEqual(["tool:c1", "tool:c2"]);
});

test("every payload gets one reply, and only an accepted one settles", async () => {
  const junk = fc.jsonValue({ maxDepth: 2 });
  const or = (...values) => fc.oneof({ arbitrary: fc.constantFrom(...values), weight: 5 }, junk);
  const entry = fc.record(
    {
      values: or(["o1"], ["o1", "o2"], []),
      customText: or("", "x"),
      note: or("n"),
      optionNotes: or({ o1: "n" }, { o7: "n" }),
    },
    { requiredKeys: [] },
  );
  const answers = fc.dictionary(fc.constantFrom("q1", "q1", "q2", "q3"), fc.oneof(entry, entry, junk));
  const payload = fc.oneof(
    junk,
    ...Array(3).fill(
      fc.record({ kind: or("answer"), mode: or("submit", "elaborate"), answers }).map((response) => submit(response)),
    ),
  );
  await fc.assert(
    fc.asyncProperty(payload, async (each) => {
      const { emit, heard, result, id } = await open();
      const { ok } = await emit(each);
      expect([heard["submit-result"].length, heard.completed.length, result(id) !== undefined]).toEqual([
        0,
        Number(ok),
        ok,
      ]);
    }),
    { seed: 1, numRuns: Number(process.env.FUZZ_RUNS ?? 1000) },
  );
});
