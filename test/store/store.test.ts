import { expect, test } from "vitest";
import { memoryStore } from "../support/store.ts";

const call = (n) => ({
  questions: [
    { question: `Pick ${n}?`, options: ["a", "b"], guess: "a" },
    { question: "Why?", guess: "so" },
  ],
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
