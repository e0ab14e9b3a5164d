import { describe, expect, test } from "vitest";
import { beforeText, offerOf, withOffer } from "../../src/core/before.ts";
import { withAnswer } from "../../src/core/draft.ts";
import { receiptOf } from "../../src/core/receipt.ts";
import { machine, pick } from "../support/inbox.ts";
import { memoryStore } from "../support/store.ts";

const TABLE = { question: "What about the old table?", header: "Table", options: ["Keep it", "Drop it"] };
const CHECKS = { question: "Which checks?", options: ["Lint", "Types", "Tests"], multiple: true, guess: "Lint, Types" };

/** What a request would send, what it says of before, and what it would send once its offer is taken. */
function seen({ request, draft }) {
  const receipt = receiptOf(request, draft);
  const taken = receiptOf(request, withOffer(request, draft));
  return { ...receipt, entry: receipt.entries[0], answer: draft.answers[0], mark: beforeText(request, draft), taken };
}

/** Answers the first question in part, asks back, and gives the model's next request. */
function askedAgain(first, answer, next, { between = () => {}, ...rest } = {}) {
  const world = memoryStore();
  const { store, ask, change } = world;
  const id = ask(first, { callId: "c1", onEnd() {} });
  change(id, 0, answer);
  store.edit(id, { ...store.get(id).draft, ...rest, askBack: "Why?" });
  store.submit(id, { intent: "clarify", via: "test" });
  between(world);
  const item = store.get(ask(next));
  expect(item.request.id).not.toBe(id);
  return seen(item);
}

const answering = (call) => (world) => {
  const id = world.ask(call, { onEnd() {} });
  world.change(id, 0, { text: "so" });
  world.store.submit(id, { intent: "send", via: "test" });
};

describe("after an Ask back", () => {
  test("removed ticks stay removed, and the own answer stays, marked as from before", () => {
    const { entry, mark } = askedAgain(CHECKS, { picks: [], text: "fuzzing" }, CHECKS);
    expect([entry, mark]).toMatchObject([{ kind: "given", picks: [], text: "fuzzing" }, "Filled in from before."]);
  });

  test("the guess does not stand in for a tick whose option is gone", () => {
    const { entry } = askedAgain(CHECKS, { picks: [2] }, { ...CHECKS, options: ["Lint", "Types"] });
    expect(entry.kind).toBe("gap");
  });

  test("the picks come back after a follow-up, but not once they have been answered over", () => {
    expect(
      askedAgain(TABLE, { picks: [1] }, TABLE, { between: answering({ question: "Which?" }) }).entry.picks,
    ).toEqual([1]);
    expect(askedAgain(TABLE, { picks: [1] }, TABLE, { between: answering(TABLE) })).toMatchObject({
      entry: { kind: "gap" },
      mark: undefined,
    });
  });

  test.each([
    ["other words", { ...TABLE, question: "And the production database?" }, () => {}],
    ["a message since", TABLE, ({ branch }) => branch.push({ type: "message", message: { role: "user" } })],
  ])("%s: nothing is filled in, and one action takes the old entries", (_name, next, between) => {
    const entered = { picks: [1], note: "slowly", images: ["/a.png"] };
    const { entry, note, answer, mark, taken } = askedAgain(TABLE, entered, next, { note: "careful", between });
    expect([entry, note, answer.row]).toMatchObject([{ kind: "gap", note: "", images: [] }, "", null]);
    expect(mark).toBe("Entered for an earlier question: Drop it + 1 picture; Note: slowly; Note: careful");
    expect(taken).toMatchObject({ entries: [entered], note: "careful" });
  });

  test("in a questionnaire, only the questions with the same words are filled in", () => {
    const reworded = { ...TABLE, question: "What about the production database?" };
    const { entry, taken } = askedAgain(
      { questions: [TABLE, CHECKS] },
      { picks: [1] },
      { questions: [reworded, CHECKS] },
    );
    expect([entry.kind, taken.entries[0].picks]).toEqual(["gap", [1]]);
  });

  test("the focus stays on the option that was asked about, unless there is an answer to keep", () => {
    const reordered = { ...TABLE, options: ["Archive it", "Keep it", "Drop it"], guess: "Keep it" };
    expect(askedAgain(TABLE, { row: 1 }, reordered).answer.row).toBe(2);
    expect(askedAgain(TABLE, { row: 1, picks: [0] }, reordered).answer.row).toBe(null);
  });

  test("a search stays, and so does the memory of the tick just removed", () => {
    const long = { question: "Which file?", options: Array.from({ length: 20 }, (_, index) => `file-${index}`) };
    expect(askedAgain(long, { search: "17", row: 17 }, long).answer).toMatchObject({ search: "17", row: 17 });
    expect(askedAgain(CHECKS, { picks: [], row: 1, unticked: 1 }, CHECKS).answer).toMatchObject({
      row: 1,
      unticked: 1,
    });
  });

  test("comments, which the model has had, do not come again", () => {
    const call = { ...TABLE, context: "one\ntwo" };
    expect(askedAgain(call, {}, call, { comments: [{ from: 1, to: 1, text: "no" }] }).comments).toEqual([]);
  });
});

test("after a message overtook it, asking again with more to read replaces the request, and offers what was entered", () => {
  const { store, asker, ask } = memoryStore();
  const id = ask({ ...TABLE, context: "one\ntwo" }, { callId: "c1", onEnd() {} });
  const entered = { askBack: "Which tab", comments: [{ from: 2, to: 2, text: "no" }] };
  store.edit(id, withAnswer({ ...store.get(id).draft, ...entered }, 0, { picks: [1] }));
  asker.release("overtaken");
  ask({ questions: [TABLE], context: "one\ntwo", title: "Cleanup" });
  expect(store.open().map(seen)).toMatchObject([{ entry: { kind: "gap" }, comments: [], taken: entered }]);
});

test("a waiting call that asks an open question among others takes it over, with its draft", () => {
  const { store, ask, change } = memoryStore();
  change(ask({ question: "Name?" }), 0, { text: "led" });
  ask({ questions: [TABLE, "Name?"] }, { callId: "c", onEnd() {} });
  expect(store.open().map(({ draft }) => draft.answers.map(({ text }) => text))).toEqual([["", "led"]]);
});

test("another session's undelivered answer is only offered, for exactly the same, and never over a new entry", async () => {
  const box = machine();
  const ended = box.session({ session: "ended" });
  ended.ask(TABLE);
  await ended.publisher.close();
  const inbox = box.viewer();
  await pick(inbox, inbox.open()[0], 1);
  const { store, ask } = box.session({ session: "new" });
  expect(seen(store.get(ask({ ...TABLE, context: "In production" }))).mark).toBeUndefined();
  const item = store.get(ask(TABLE));
  expect(seen(item)).toMatchObject({
    entry: { kind: "gap" },
    mark: "Another session asked this, and never got your answer: Drop it",
    taken: { entries: [{ picks: [1] }] },
  });
  expect(offerOf(item.request, withAnswer(item.draft, 0, { text: "wait" }))).toBeUndefined();
});
