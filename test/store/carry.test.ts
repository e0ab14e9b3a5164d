import { describe, expect, test } from "vitest";
import { receiptOf } from "../../src/core/receipt.ts";
import { memoryStore } from "../support/store.ts";

const TABLE = { question: "What about the old table?", header: "Table", options: ["Keep it", "Drop it"] };
const CHECKS = { question: "Which checks?", options: ["Lint", "Types", "Tests"], multiple: true, guess: "Lint, Types" };

/** Answers the first question in part, asks back, and gives what the model's next call would send. */
function askedAgain(first, answer, next, rest = {}) {
  const { store, ask, change } = memoryStore();
  const id = ask(first, { callId: "c1", onEnd() {} });
  change(id, 0, answer);
  store.edit(id, { ...store.get(id).draft, ...rest, askBack: "Why?" });
  store.submit(id, { intent: "clarify", via: "test" });
  const { request, draft } = store.get(ask(next));
  expect(request.id).not.toBe(id);
  const receipt = receiptOf(request, draft);
  return { ...receipt, entry: receipt.entries[0], row: draft.answers[0].row, answer: draft.answers[0] };
}

describe("after an Ask back", () => {
  test("removed ticks stay removed, and the own answer stays", () => {
    const { entry } = askedAgain(CHECKS, { picks: [], text: "fuzzing" }, CHECKS);
    expect(entry).toMatchObject({ kind: "given", picks: [], text: "fuzzing" });
  });

  test("the guess does not stand in for a tick whose option is gone", () => {
    const { entry } = askedAgain(CHECKS, { picks: [2] }, { ...CHECKS, options: ["Lint", "Types"] });
    expect(entry.kind).toBe("gap");
  });

  test("a lone question in other words keeps its pick and the request's note", () => {
    const reworded = { question: "So should the table go?", options: ["Drop it", "Keep it"], guess: "Drop it" };
    const { entry, note, askBack } = askedAgain(TABLE, { picks: [0] }, reworded, { note: "be careful" });
    expect([entry.kind, entry.picks, note, askBack]).toEqual(["given", [1], "be careful", ""]);
  });

  test("a lone question about something else keeps the text, unsent", () => {
    const { entry } = askedAgain(TABLE, { text: "archive it" }, { question: "Where to?", options: ["S3", "Disk"] });
    expect(entry).toMatchObject({ kind: "gap", unsent: "archive it" });
  });

  test("in a questionnaire, a pick does not move to a reworded question, which Enter would pass over", () => {
    const reworded = { ...TABLE, question: "What about the production database?" };
    const { entry, row } = askedAgain(
      { questions: [TABLE, CHECKS] },
      { picks: [1] },
      { questions: [reworded, CHECKS] },
    );
    expect([entry.kind, row]).toEqual(["gap", 1]);
  });

  test("the focus stays on the option that was asked about, unless there is an answer to keep", () => {
    const reordered = { ...TABLE, options: ["Archive it", "Keep it", "Drop it"], guess: "Keep it" };
    expect(askedAgain(TABLE, { row: 1 }, reordered).row).toBe(2);
    expect(askedAgain(TABLE, { row: 1, picks: [0] }, reordered).row).toBe(null);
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

test("a request that replaces an open one takes over its Ask back, and the comments on unchanged text", () => {
  const { store, ask } = memoryStore();
  const id = ask({ ...TABLE, context: "one\ntwo" }, { callId: "c1", onEnd() {} });
  const entered = { askBack: "Which tab", comments: [{ from: 2, to: 2, text: "no" }] };
  store.edit(id, { ...store.get(id).draft, ...entered });
  store.release("overtaken");
  ask({ questions: [TABLE], context: "one\ntwo", title: "Cleanup" });
  expect(store.open().map(({ request, draft }) => [request.title, draft])).toMatchObject([["Cleanup", entered]]);
});

test("a secret question does not join an open one whose field is not masked", () => {
  const { store, ask } = memoryStore();
  ask({ question: "Which token?" });
  expect(store.get(ask({ question: "Which token?", secret: true })).request.questions[0].secret).toBe(true);
});
