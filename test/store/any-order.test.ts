import * as fc from "fast-check";
import { expect, test } from "vitest";
import { emptyDraft } from "../../src/core/draft.ts";
import { MESSAGE_TYPE, readBranch } from "../../src/hosts/pi/branch/read.ts";
import { replay } from "../../src/store/replay.ts";
import { memoryStore } from "../support/store.ts";

const call = (n) => ({
  questions: [
    { question: `Pick ${n}?`, options: ["a", "b"], guess: "a" },
    { question: "Why?", guess: "so" },
  ],
});

/** Pi around the store, as far as the store can tell: a branch on a disk, calls that wait, and a courier. */
class World {
  ids = { next: 0 };
  calls = 0;
  /** What the person last typed in each request. */
  typed = new Map();
  /** The surface that was told "sent", for each request on this branch. */
  winners = new Map();
  /** Requests whose answer a waiting call took while the disk was full. The person was warned of these. */
  unsaved = new Set();
  /** Results that calls have returned, and that Pi has not yet written. */
  returning = [];
  now = memoryStore([], this.ids);

  get store() {
    return this.now.store;
  }

  pick(index) {
    return this.store.open()[index % this.store.open().length];
  }

  ask({ n, flag: waits }) {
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
    const typed = `x${(item.draft.answers[1].text + text).slice(n)}`;
    this.now.change(item.request.id, 1, { text: typed });
    this.typed.set(item.request.id, typed);
  }

  /** A person and a remote card race, in either order. */
  async submit({ n, flag: remoteFirst }) {
    const item = this.pick(n);
    if (!item) return;
    const { id } = item.request;
    const both = [
      { intent: "send", via: "terminal" },
      { intent: "send", via: "events", replacement: emptyDraft(item.request) },
    ];
    if (remoteFirst) both.reverse();
    const isTaken = !this.now.disk.isFull || this.store.isAwaited(id);
    const states = await Promise.all(both.map((submission) => this.store.submit(id, submission)));
    expect(states.map(({ state }) => state)).toEqual([isTaken ? "sent" : "refused", "refused"]);
    if (isTaken) this.winners.set(id, both[0].via);
    if (isTaken && this.now.disk.isFull) {
      expect(this.now.warnings).not.toEqual([]);
      this.unsaved.add(id);
    }
  }

  /** An answer from the inbox or the pending file, whose other copy goes once it is taken. */
  reply({ n }) {
    const item = this.pick(n);
    if (!item) return;
    const { id } = item.request;
    const accept = () => this.store.accept(id, { intent: "send", via: "inbox", replacement: item.draft });
    if (this.now.disk.isFull) return expect(accept).toThrow("no space");
    expect([accept().state, this.store.hasRecorded(id)]).toEqual(["sent", true]);
    this.winners.set(id, "inbox");
  }

  abort() {
    this.store.release("interrupted");
  }

  fill({ flag }) {
    this.now.disk.isFull = flag;
  }

  tick() {
    this.now.tick();
    if (!this.now.disk.isFull) this.unsaved.clear();
  }

  /** Pi's own messages fail with the disk, and may reach the branch before the entries that the store still owes. */
  deliver() {
    const write = (...entries) => this.now.disk.isFull || this.now.branch.push(...entries);
    write(...this.returning.splice(0));
    this.store.reconcile();
    for (const { request } of this.store.outbox()) {
      this.store.markInFlight(request.id);
      write({ type: "custom_message", customType: MESSAGE_TYPE, details: { id: request.id } });
    }
    this.store.reconcile();
  }

  /** A second after the last key, the process is killed. What was not written is gone. */
  restart() {
    this.tick();
    const wasFull = this.now.disk.isFull;
    this.returning = [];
    this.now = memoryStore(this.now.branch, this.ids);
    this.store.restore();
    for (const id of this.unsaved) {
      const via = this.store.get(id)?.outcome?.via;
      // Only an answer that the model never got may be asked for again.
      if (via) this.winners.set(id, via);
      else if (this.store.get(id)) expect([this.deliveries(id), this.winners.delete(id)]).toEqual([0, true]);
    }
    this.unsaved.clear();
    if (wasFull) for (const { request, draft } of this.store.open()) this.typed.set(request.id, draft.answers[1].text);
  }

  move({ n }) {
    this.finish();
    const { branch } = this.now;
    branch.length = Math.max(0, branch.length - 1 - n);
    // After a failed write, a call's entry follows its result. A cut between the two takes the result too.
    const isAlone = ({ message }) => message && !branch.some(({ data }) => data?.callId === message.toolCallId);
    while (branch.some(isAlone)) branch.pop();
    this.store.restore();
    for (const id of this.winners.keys()) if (!this.store.get(id)?.outcome) this.winners.delete(id);
  }

  finish() {
    this.fill({ flag: false });
    this.abort();
    this.deliver();
    this.tick();
    this.deliver();
  }

  deliveries(id) {
    return this.now.branch.filter(({ details, message }) => details?.id === id || message?.details.of === id).length;
  }
}

const STEPS = "ask ask edit edit submit submit reply abort fill tick deliver restart move".split(" ");

test("any order of edit, reply, abort, failed write and restart gives one outcome, delivered once", async () => {
  const step = fc.record({
    does: fc.constantFrom(...STEPS),
    n: fc.nat(3),
    flag: fc.boolean(),
    text: fc.string({ unit: "binary", maxLength: 6 }),
  });
  const seen = { delivered: 0, failed: 0 };
  await fc.assert(
    fc.asyncProperty(fc.array(step, { maxLength: 40, size: "max" }), async (steps) => {
      const world = new World();
      for (const each of steps) {
        await world[each.does](each);
        seen.failed += world.unsaved.size;
        for (const { request, draft, outcome } of world.store.all()) {
          // The model got an answer that the journal has lost. Nobody may be asked for it again.
          if (outcome?.via === "unrecorded") expect(world.deliveries(request.id)).toBe(1);
          else expect(outcome?.via).toBe(world.winners.get(request.id));
          if (!outcome) expect(draft.answers[1].text).toBe(world.typed.get(request.id) ?? "");
        }
      }
      world.finish();
      for (const { request, outcome } of world.store.all()) {
        expect(world.deliveries(request.id)).toBe(outcome ? 1 : 0);
        seen.delivered += world.deliveries(request.id);
      }
      const replayed = replay(readBranch(world.now.branch));
      expect([[...replayed.items.values()], replayed.damaged]).toEqual([world.store.all(), 0]);
    }),
    { seed: 1, numRuns: Number(process.env.FUZZ_RUNS ?? 2500) },
  );
  expect([seen.delivered > 2000, seen.failed > 200]).toEqual([true, true]);
});
