import { expect, test } from "vitest";
import { formOf, memoryStore } from "../support/store.ts";

const call = (n) => ({
  questions: [
    { question: `Pick ${n}?`, options: ["a", "b"], guess: "a" },
    { question: "Why?", guess: "so" },
  ],
});

const RUN = { question: "Run this?", options: ["Yes", "No"] };

test("asking the same again joins the open request, also with less around it", () => {
  const { ask } = memoryStore();
  expect([ask({ ...RUN, context: "ls" }), ask({ ...RUN, context: "ls" }), ask(RUN), ask(call(2))]).toEqual([
    "r1",
    "r1",
    "r1",
    "r2",
  ]);
});

test.each([
  (text) => ({ ...RUN, context: text }),
  (text) => ({ ...RUN, html: text }),
  (text) => ({ ...RUN, description: text }),
  (text) => ({ ...RUN, header: text }),
  (text) => ({ ...RUN, options: [{ label: "Yes", preview: text }, "No"] }),
])("the same words about something else are another request (%#)", (about) => {
  const { ask } = memoryStore();
  expect([ask(about("ls")), ask(about("rm -rf"))]).toEqual(["r1", "r2"]);
});

test("after a message overtook it, asking again with more to read replaces the request and keeps its draft", () => {
  const { store, ask, change } = memoryStore();
  change(ask(RUN, { callId: "c1", onEnd() {} }), 0, { text: "only if" });
  store.release("overtaken");
  ask({ ...RUN, context: "It is safe." });
  expect(store.open().map(({ request, draft }) => [request.context, draft.answers[0].text])).toEqual([
    ["It is safe.", "only if"],
  ]);
  expect(store.outbox()).toEqual([]);
});

test("a waiting call that asks an open question among others takes it over, with its draft", () => {
  const { store, ask, change } = memoryStore();
  change(ask({ question: "Name?" }), 0, { text: "led" });
  ask({ questions: [RUN, "Name?"] }, { callId: "c", onEnd() {} });
  expect(store.open().map(({ draft }) => draft.answers.map(({ text }) => text))).toEqual([["", "led"]]);
});

test("an answer that crosses a repeated call answers that call", () => {
  const { store, ask } = memoryStore();
  store.submit(ask(call(1)), { intent: "send", via: "test" });
  const ends = [];
  store.ask(formOf(call(1)), { callId: "again", onEnd: (end) => ends.push(end.outcome.status) });
  expect([ends, store.open(), store.outbox()]).toEqual([["answered"], [], []]);
});

test("a request that a call waits for comes before older ones", () => {
  const { store, ask } = memoryStore();
  ask(call(1));
  ask(call(2), { callId: "c", onEnd() {} });
  expect(store.open().map(({ request }) => request.id)).toEqual(["r2", "r1"]);
});

test("on a full disk a late answer is refused with the cause, and is kept for another try", async () => {
  const { store, ask, change, disk, result, warnings, tick } = memoryStore();
  const id = ask({ question: "Name?" });
  disk.isFull = true;
  change(id, 0, { text: "ledger" });
  tick();
  tick();
  const send = () => store.submit(id, { intent: "send", via: "test" });
  expect(await send()).toEqual({ state: "refused", message: expect.stringContaining("no space left") });
  expect([warnings, result(id)]).toEqual([[expect.stringContaining("no space left")], undefined]);
  disk.isFull = false;
  expect([await send(), result(id).answers[0].text]).toEqual([{ state: "sent" }, "ledger"]);
});
