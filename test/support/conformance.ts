// What every surface must do alike. A surface takes part through a driver:
//
//   const driver = await start(store, id)
//   driver.answer(steps)  Does these steps as a person would, then sends. Step i is for question i:
//                         { picks: [positions], text, note, skip: true }, or undefined to leave it alone.
//   driver.cancel(), driver.askBack(text)   Where the surface has them.
//   driver.isShowing()    Whether the surface still offers the request.
//   driver.stop()
import { describe, expect, onTestFinished, test } from "vitest";
import { emptyDraft } from "../../src/core/draft.ts";
import { memoryStore } from "./store.ts";

const DATABASE = { question: "Which database?", options: ["PostgreSQL", "SQLite", "MySQL"] };
const CHECKS = { question: "Which checks?", options: ["Lint", "Types", "Tests"], multiple: true };
const NAME = { question: "What name?" };
const HOSTILE = '<b>$& $$ $\' `x` \\n "é" 日本語</b>';

const CASES = [
  ["one pick", [DATABASE], [{ picks: [1] }], [{ selected: ["SQLite"] }]],
  ["a pick against the guess", [{ ...DATABASE, guess: "SQLite" }], [{ picks: [2] }], [{ selected: ["MySQL"] }]],
  ["an own answer", [DATABASE], [{ text: "2 replicas of DuckDB" }], [{ text: "2 replicas of DuckDB" }]],
  ["several ticks", [CHECKS], [{ picks: [0, 2] }], [{ selected: ["Lint", "Tests"] }]],
  ["ticks with own text", [CHECKS], [{ picks: [1], text: "fuzzing" }], [{ selected: ["Types"], text: "fuzzing" }]],
  ["free text that looks like markup", [NAME], [{ text: HOSTILE }], [{ text: HOSTILE }]],
  ["a note", [DATABASE], [{ picks: [1], note: "WAL mode" }], [{ selected: ["SQLite"], note: "WAL mode" }]],
  [
    "the second of two options with one label",
    [
      {
        question: "Which file?",
        options: ["server", "client"].map((description) => ({ label: "a.toml", description })),
      },
    ],
    [{ picks: [1] }],
    [{ selected: ["a.toml (client)"] }],
  ],
  [
    "two questions with one text",
    [DATABASE, DATABASE],
    [{ picks: [0] }, { picks: [1] }],
    [{ selected: ["PostgreSQL"] }, { selected: ["SQLite"] }],
  ],
  [
    "a questionnaire with a skip",
    [DATABASE, CHECKS, NAME],
    [{ picks: [0] }, { skip: true }, { text: "ledger" }],
    [{ selected: ["PostgreSQL"] }, { skipped: true }, { text: "ledger" }],
  ],
];

/** `lacks` names what the surface has no way to do: "cancel", "askBack". */
export function conformance(surface, start, lacks = []) {
  async function open(questions) {
    const world = memoryStore();
    const id = world.ask({ questions }, { callId: "call-1", onEnd() {} });
    const driver = await start(world.store, id);
    onTestFinished(() => driver.stop());
    return { driver, store: world.store, id, result: () => world.result(id) };
  }

  describe(`conformance: ${surface}`, () => {
    test.each(CASES)("sends %s", async (_name, questions, steps, answers) => {
      const { driver, result } = await open(questions);
      await driver.answer(steps);
      await expect.poll(result).toEqual({
        status: "answered",
        answers: answers.map((answer, index) => ({ question: questions[index].question, ...answer })),
      });
      await expect.poll(() => driver.isShowing()).toBe(false);
    });

    test("skipping everything is `skipped`", async () => {
      const { driver, result } = await open([DATABASE, NAME]);
      await driver.answer([{ skip: true }, { skip: true }]);
      await expect.poll(() => result()?.status).toBe("skipped");
    });

    test("a required question cannot be left out, and the request can still be answered", async () => {
      const { driver, result } = await open([NAME, { ...DATABASE, required: true }]);
      await driver.answer([{ text: "ledger" }, undefined]);
      expect(await driver.isShowing()).toBe(true);
      expect(result()).toBeUndefined();
    });

    test("lets go when another surface answers first", async () => {
      const { driver, store, id, result } = await open([DATABASE]);
      expect(await driver.isShowing()).toBe(true);
      const replacement = emptyDraft(store.get(id).request);
      replacement.answers = [{ ...replacement.answers[0], picks: [2], state: "confirmed" }];
      store.submit(id, { intent: "send", via: "elsewhere", replacement });
      await expect.poll(() => driver.isShowing()).toBe(false);
      expect(result().answers[0].selected).toEqual(["MySQL"]);
    });

    if (!lacks.includes("cancel")) {
      test("cancels without passing the guess off as an answer", async () => {
        const { driver, result } = await open([{ ...DATABASE, guess: "SQLite" }]);
        await driver.cancel();
        await expect.poll(result).toEqual({ status: "cancelled", next: expect.any(String) });
      });
    }

    if (!lacks.includes("askBack")) {
      test("asks back", async () => {
        const { driver, result } = await open([{ ...DATABASE, guess: "SQLite" }]);
        await driver.askBack("How big is the data?");
        await expect
          .poll(result)
          .toMatchObject({ status: "clarify", note: "How big is the data?", about: { question: DATABASE.question } });
      });
    }
  });
}
