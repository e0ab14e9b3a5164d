import { describe, expect, test } from "vitest";
import { serve } from "../../src/asking/dialect.ts";
import { readCall } from "../../src/core/call/read.ts";
import { withAnswer } from "../../src/core/draft.ts";
import { formOf, memoryStore } from "../support/store.ts";

const RUN = { question: "Run this?", options: ["Yes", "No"] };
const PLAIN = { read: readCall, render: (returned) => returned.map(({ result }) => result) };

function session(options = {}) {
  const world = memoryStore([], { next: 0 }, options);
  world.outbox.pause();
  return {
    ...world,
    async call(args, more = {}) {
      const { output, acknowledge } = await serve(world.asker, PLAIN, args, more);
      acknowledge(true);
      return output;
    },
    pick(id, pick) {
      const replacement = withAnswer(world.store.get(id).draft, 0, { picks: [pick] });
      return world.store.submit(id, { intent: "send", via: "test", replacement, changes: true });
    },
  };
}

test("asking exactly the same joins the request, also after a restart", () => {
  const { ask, branch } = memoryStore();
  const call = { ...RUN, context: "ls", guess: "No, it is risky" };
  const again = memoryStore(branch);
  expect([ask(call), ask(call), again.restore() && again.ask(call)]).toEqual(["r1", "r1", "r1"]);
  expect(again.store.all()).toHaveLength(1);
});

describe.each([
  ["question", (text) => ({ ...RUN, question: `Delete ${text}?` })],
  ["context", (text) => ({ ...RUN, context: text })],
  ["visual", (text) => ({ ...RUN, html: text })],
  ["detail", (text) => ({ ...RUN, description: text })],
  ["header", (text) => ({ ...RUN, header: text })],
  ["label", (text) => ({ ...RUN, options: [`Yes ${text}`, "No"] })],
  ["preview", (text) => ({ ...RUN, options: [{ label: "Yes", preview: text }, "No"] })],
  ["description", (text) => ({ ...RUN, options: [{ label: "Yes", description: text }, "No"] })],
])("a %s", (_name, about) => {
  test.each(["Notes.md", ""])("that is %j instead makes another request", (other) => {
    const { ask } = memoryStore();
    expect([ask(about("notes.md")), ask(about(other))]).toEqual(["r1", "r2"]);
  });
});

test("a secret question does not join an open one whose field is not masked", () => {
  const { ask } = memoryStore();
  expect([ask({ question: "Token?" }), ask({ question: "Token?", secret: true })]).toEqual(["r1", "r2"]);
});

test("an answer that crosses a repeated call answers that call", async () => {
  const { ask, pick, call, outbox } = session();
  expect(await pick(ask(RUN), 0)).toEqual({ state: "queued", until: "message" });
  await pick("r1", 1);
  expect(await call(RUN)).toMatchObject([{ answers: [{ selected: ["No"] }] }]);
  expect([outbox.waiting(), (await pick("r1", 0)).state]).toEqual([[], "refused"]);
});

test("a call with no questions waits for what is open, and then repeats the last result", async () => {
  const { call, pick, store } = session();
  await expect(call({})).rejects.toThrow("no question was given");
  for (const question of ["A?", "B?"]) await call({ ...RUN, question, wait: false });
  for (const id of ["r2", "r1"]) {
    const waiting = call({});
    await expect.poll(() => store.isAwaited(id)).toBe(true);
    expect((await pick(id, 1)).state).toBe("sent");
    expect(await waiting).toMatchObject([{ status: "answered", id }]);
    expect(store.isAwaited("r1")).toBe(false);
  }
  expect(await call({})).toMatchObject([{ status: "answered", id: "r1" }]);
});

test("where chats share a session, two calls that wait at once are two requests", async () => {
  const { asker, pick, call, store } = session({ isShared: true });
  const [one, two] = [1, 2].map(() => asker.askAndWait(formOf(RUN)));
  await expect(call({})).rejects.toThrow("Other chats");
  await pick(one.request.id, 0);
  expect([(await one.end).outcome.status, store.open().map(({ request }) => request)]).toEqual([
    "answered",
    [two.request],
  ]);
  await expect(call({})).rejects.toThrow("Other chats");
});

test("a result that cannot be rendered leaves its outcome queued", async () => {
  const { ask, pick, asker, store } = session();
  await pick(ask(RUN), 0);
  await expect(serve(asker, { read: readCall, render: () => Promise.reject(new Error("no")) }, RUN)).rejects.toThrow(
    "no",
  );
  expect(store.get("r1").queued).toBeDefined();
});
