import * as fc from "fast-check";
import { expect, test } from "vitest";
import { resultOf } from "../../src/core/result.ts";
import { JOURNAL_TYPE, readBranch } from "../../src/hosts/pi/branch/read.ts";
import { decisionsOf, decisionText } from "../../src/store/decisions.ts";
import { replay } from "../../src/store/replay.ts";
import { panelOn } from "../support/panel.ts";
import { memoryStore } from "../support/store.ts";

const entry = (data) => ({ type: "custom", customType: JOURNAL_TYPE, data });

function recorded() {
  const { store, ask, change, branch } = memoryStore();
  const [first, second] = ["A?", "B?"].map((question) =>
    ask({ questions: [{ question, options: ["x", "y"], guess: "y" }] }),
  );
  change(first, 0, { picks: [0], note: "why" });
  change(second, 0, { text: "half", row: -1 });
  store.save();
  store.submit(first, { intent: "send", via: "test" });
  return branch;
}

test("damaged entries and those of a later format are counted, and the rest loads", () => {
  const bad = [
    null,
    { v: 2, op: "asked", request: { id: "z" } },
    { v: 2, op: "settled", id: "r2", status: "answered", via: "test", draft: { answers: [] } },
    { v: 1, op: "draft", id: "r2", set: { "0.picks": [7] } },
  ];
  const branch = recorded().toSpliced(2, 0, ...bad.map(entry), entry({ v: 3, op: "settled", id: "r2" }));
  expect(replay(readBranch(branch))).toEqual({ items: replay(readBranch(recorded())).items, damaged: 4, newer: 1 });
});

test("whatever value is damaged, what loads can be drawn, listed and sent", async () => {
  const paths = (value, path = []) => [
    path,
    ...(value && typeof value === "object"
      ? Object.keys(value).flatMap((key) => paths(value[key], [...path, key]))
      : []),
  ];
  const places = paths(recorded()).filter((path) => path[1] === "data");
  const junk = fc.oneof(
    fc.jsonValue({ maxDepth: 2 }),
    fc.constantFrom(undefined, -1, 1e9, [5], [1e9, 1e9, "x"], "__proto__", "\x1b]0;x\x07"),
  );
  await fc.assert(
    fc.property(fc.constantFrom(...places), junk, (path, value) => {
      const branch = recorded();
      path.slice(0, -1).reduce((inner, key) => inner[key], branch)[path.at(-1)] = value;
      const { store, restore } = memoryStore(branch);
      restore();
      expect(store.all().length).toBeGreaterThan(0);
      expect(decisionsOf(store.all()).map(decisionText)).not.toContain(undefined);
      for (const { request } of store.open()) {
        expect(panelOn(store, request.id).render().join("")).not.toContain("\x1b]0");
        store.submit(request.id, { intent: "cancel", via: "test" });
      }
      for (const { request, draft, outcome } of store.all())
        expect(resultOf(request, draft, outcome).status).toBeTruthy();
    }),
    { seed: 1, numRuns: Number(process.env.FUZZ_RUNS ?? 1000) },
  );
});

test.each([
  ["first", [0, 1]],
  ["last", [1, 0]],
])("of two calls with one id, the one that was left pending stays open, though its result comes %s", (_name, order) => {
  const { store, ask, branch, restore, outbox } = memoryStore();
  const [later, waited] = ["A?", "B?"].map((question) => ask({ questions: [{ question }] }, { callId: "call_0" }));
  store.submit(waited, { intent: "cancel", via: "test" });
  const results = [{ status: "pending", id: later }, { status: "cancelled" }];
  for (const at of order) {
    const message = { role: "toolResult", toolName: "ask_user", toolCallId: "call_0", details: results[at] };
    branch.push({ type: "message", message });
  }
  restore();
  expect([store.open().map(({ request }) => request.id), outbox.waiting()]).toEqual([[later], []]);
});
