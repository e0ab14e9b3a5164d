import * as fc from "fast-check";
import { expect, test } from "vitest";
import { emptyDraft } from "../../src/core/draft.ts";
import { MESSAGE_TYPE, replay } from "../../src/store/journal.ts";
import { formOf, memoryStore } from "../support/store.ts";

const call = (n) => ({
  questions: [
    { question: `Pick ${n}?`, options: ["a", "b"], guess: "a" },
    { question: "Why?", guess: "so" },
  ],
});

/** Pi around the store, as far as the store can tell: a branch, calls that wait, and a courier. */
class World {
  ids = { next: 0 };
  calls = 0;
  /** What the person last typed in each request. */
  typed = new Map();
  /** Who won each request on this branch. */
  winners = new Map();
  /** Results that calls have returned, and that Pi has not yet written. */
  returning = [];
  now = memoryStore([], this.ids);

  get store() {
    return this.now.store;
  }

  pick(index) {
    return this.store.open()[index % this.store.open().length];
  }

  ask({ n, waits }) {
    const callId = `call-${++this.calls}`;
    const onEnd = (end) => {
      const details =
        typeof end === "string" ? { status: "pending" } : { status: end.outcome.status, of: end.request.id };
      this.returning.push({
        type: "message",
        message: { role: "toolResult", toolName: "ask_user", toolCallId: callId, details },
      });
    };
    // A second call that waits for the same request would get the same outcome, which is no second delivery.
    const isAwaited = this.store
      .open()
      .some(({ request }) => this.store.isAwaited(request.id) && request.questions[0].question === `Pick ${n}?`);
    this.now.ask(call(n), { callId, onEnd: waits && !isAwaited ? onEnd : undefined });
  }

  edit({ n, text }) {
    const item = this.pick(n);
    if (!item) return;
    const typed = (item.draft.answers[1].text + text).slice(n);
    this.store.edit(item.request.id, { type: "text", q: 1, text: `x${typed}` });
    this.typed.set(item.request.id, `x${typed}`);
  }

  /** Two surfaces race, in either order. */
  submit({ n, waits: remoteFirst }) {
    const item = this.pick(n);
    if (!item) return;
    const both = [
      { intent: "send", via: "terminal" },
      { intent: "send", via: "events", replacement: emptyDraft(item.request) },
    ];
    if (remoteFirst) both.reverse();
    expect(both.map((submission) => this.store.submit(item.request.id, submission).ok)).toEqual([true, false]);
    this.winners.set(item.request.id, both[0].via);
  }

  abort() {
    this.store.release("interrupted");
  }

  tick() {
    this.now.tick();
  }

  deliver() {
    this.now.branch.push(...this.returning.splice(0));
    this.store.reconcile(() => this.now.branch);
    for (const { request } of this.store.outbox()) {
      this.store.markInFlight(request.id);
      this.now.branch.push({ type: "custom_message", customType: MESSAGE_TYPE, details: { id: request.id } });
    }
    this.store.reconcile(() => this.now.branch);
  }

  /** A second after the last key, the process is killed. What Pi had not written is gone. */
  restart() {
    this.now.tick();
    this.returning = [];
    this.now = memoryStore(this.now.branch, this.ids);
    this.store.restore(this.now.branch);
  }

  move({ n }) {
    this.abort();
    this.deliver();
    this.store.save();
    const { branch } = this.now;
    branch.length = Math.max(0, branch.length - 1 - n);
    this.store.restore(branch);
    for (const id of this.winners.keys()) if (!this.store.get(id)?.outcome) this.winners.delete(id);
  }

  deliveries(id) {
    return this.now.branch.filter(({ details, message }) => details?.id === id || message?.details.of === id).length;
  }
}

test("any order of events gives one outcome for each request, delivered once, and loses no draft", async () => {
  const step = fc.record({
    does: fc.constantFrom(
      "ask",
      "ask",
      "edit",
      "edit",
      "submit",
      "submit",
      "abort",
      "tick",
      "deliver",
      "restart",
      "move",
    ),
    n: fc.nat(3),
    waits: fc.boolean(),
    text: fc.string({ unit: "binary", maxLength: 6 }),
  });
  let delivered = 0;
  await fc.assert(
    fc.property(fc.array(step, { maxLength: 40, size: "max" }), (steps) => {
      const world = new World();
      for (const each of steps) {
        world[each.does](each);
        for (const { request, draft, outcome } of world.store.all()) {
          expect(outcome?.via).toBe(world.winners.get(request.id));
          if (!outcome) expect(draft.answers[1].text).toBe(world.typed.get(request.id) ?? "");
        }
      }
      world.tick();
      world.deliver();
      for (const { request, outcome } of world.store.all()) {
        expect(world.deliveries(request.id)).toBe(outcome ? 1 : 0);
        delivered += world.deliveries(request.id);
      }
      const replayed = replay(world.now.branch);
      expect([[...replayed.items.values()], replayed.damaged]).toEqual([world.store.all(), 0]);
    }),
    { seed: 1, numRuns: Number(process.env.FUZZ_RUNS ?? 2500) },
  );
  expect(delivered).toBeGreaterThan(2000);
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
  const { store, ask } = memoryStore();
  store.edit(ask(RUN, { callId: "c1", onEnd() {} }), { type: "text", q: 0, text: "only if" });
  store.release("overtaken");
  ask({ ...RUN, context: "It is safe." });
  expect(store.open().map(({ request, draft }) => [request.context, draft.answers[0].text])).toEqual([
    ["It is safe.", "only if"],
  ]);
  expect(store.outbox()).toEqual([]);
});

test.each([
  [undefined, null],
  ["Delete", 0],
])("after asking back, a yes does not move to a reworded question (header: %s)", (header, row) => {
  const { store, ask } = memoryStore();
  const id = ask({ ...RUN, header, question: "Delete the old branch?" });
  store.edit(id, { type: "picks", q: 0, picks: [0] }, { type: "askBack", text: "Why?" });
  store.submit(id, { intent: "clarify", via: "test" });
  const next = ask({ ...RUN, header, question: "Delete the old production database?" });
  expect(store.get(next).draft.answers[0]).toMatchObject({ picks: null, state: "open", row });
});

test("a waiting call that asks an open question among others takes it over, with its draft", () => {
  const { store, ask } = memoryStore();
  store.edit(ask({ question: "Name?" }), { type: "text", q: 0, text: "led" });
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

test("a large paste is journalled once, however much is typed around it", () => {
  const { store, ask, tick, branch } = memoryStore();
  const id = ask(call(1));
  let text = "p".repeat(500_000);
  for (let second = 0; second < 20; second++) {
    text = `a${text}b`;
    for (const edited of [text.slice(0, -1), text]) store.edit(id, { type: "text", q: 1, text: edited });
    tick();
  }
  expect(JSON.stringify(branch).length).toBeLessThan(510_000);
  expect(replay(branch).items.get(id).draft.answers[1].text === text).toBe(true);
});
