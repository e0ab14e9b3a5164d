import { readFileSync } from "node:fs";
import * as fc from "fast-check";
import * as v from "valibot";
import { describe, expect, test } from "vitest";
import { Refusal } from "../../src/core/call/fields.ts";
import { readCall } from "../../src/core/call/read.ts";
import { FormSchema } from "../../src/core/types.ts";

/** Calls in the shapes that models send, each with the reading that it must get. Model-labelled. */
const CALLS = JSON.parse(readFileSync(new URL("../fixtures/calls.json", import.meta.url), "utf8"));
const CAUSES = {
  "options is a string that is not valid JSON": /options is a string that is not valid JSON/,
  "the questions list is empty": /questions: the list is empty/,
};

const first = (args) => readCall(args).form.questions[0];
const labels = (question) => question.options.map(({ label }) => label);
const kind = (question) => (question.options.length === 0 ? "text" : question.multiple ? "multi" : "single");

function refusal(args) {
  try {
    readCall(args);
  } catch (error) {
    expect(error).toBeInstanceOf(Refusal);
    expect(error.message.length).toBeLessThan(400);
    return error.message;
  }
  throw new Error("The call was accepted.");
}

describe("recorded shapes", () => {
  test.each(CALLS.filter((each) => each.expect.questions))("$name", ({ args, expect: { questions } }) => {
    const before = structuredClone(args);
    const read = readCall(args).form.questions.map((each) => ({
      text: each.question,
      kind: kind(each),
      options: labels(each),
    }));
    expect(read).toEqual(questions.map((each) => ({ ...each, text: expect.stringContaining(each.text) })));
    expect(args).toEqual(before);
  });

  test.each(CALLS.filter((each) => each.expect.refuse))("$name", ({ args, expect: { refuse } }) => {
    expect(refusal(args)).toMatch(CAUSES[refuse] ?? refuse);
  });
});

describe("other shapes", () => {
  test.each([
    ["keys in another case", { Questions: [{ QUESTION: "Q?", Options: ["a", "b"], Multi_Select: "true" }] }, "multi"],
    ["a lone question object", { questions: { question: "Q?", options: ["a", "b"] } }, "single"],
    ["arguments as a string", { arguments: '{"question":"Q?","options":["a","b"]}' }, "single"],
    ["questions in a one-key object", { questions: { item: [{ text: "Q?", choices: ["a", "b"] }] } }, "single"],
    ["bulleted lines", { prompt: "Q?", options: "- a\r\n- b\r\n", type: "multi_select" }, "multi"],
    ["lettered lines", { title: "Q?", options: "a) a\nb) b" }, "single"],
    ["follow_up", { question: "Q?", follow_up: [{ text: "a" }, { text: "b" }], multiple: "false" }, "single"],
    ["options as a JSON string", { questions: [{ question: "Q?", options: '["a",{"label":"b"}]' }] }, "single"],
    ["a catch-all", { question: "Q?", options: ["a", "b", "Something else…", "Other (please specify)"] }, "single"],
  ])("%s", (_name, args, expected) => {
    const question = first(args);
    expect([question.question, labels(question), kind(question)]).toEqual(["Q?", ["a", "b"], expected]);
  });

  test("a catch-all stays where there is no own-answer row", () => {
    expect(labels(first({ question: "Q?", options: ["a", "Other"], allowFreeform: false }))).toEqual(["a", "Other"]);
  });

  test("a title with a description that asks is a header and its question", () => {
    expect(first({ questions: [{ title: "Cache", description: "Keep it warm?" }] })).toMatchObject({
      header: "Cache",
      question: "Keep it warm?",
    });
  });

  test("detail comes from description, displayText, a question's context, or prompt beside a tab", () => {
    const { questions } = readCall({
      questions: [
        { question: "A?", description: "one" },
        { question: "B?", displayText: "two" },
        { question: "C?", context: "three" },
        { header: "D?", tab: "D", prompt: "four" },
      ],
    }).form;
    expect(questions.map(({ detail }) => detail)).toEqual(["one", "two", "three", "four"]);
  });

  test.each([
    [{ question: "T", questions: ["A?"] }, true],
    [{ question: "T", questions: ["A?"], allowSkip: true }, false],
    [{ questions: ["A?"], allowSkip: false }, true],
    [{ questions: [{ question: "A?", allowSkip: true }], allowSkip: false }, false],
    [{ title: "T", questions: ["A?"] }, false],
  ])("required in %j is %s", (args, required) => {
    expect(first(args).required).toBe(required);
  });

  test("wait, mode, html and withdraw", () => {
    const waits = [{}, { wait: false }, { wait: "false" }, { mode: "continue" }, { mode: "block" }].map(
      (fields) => readCall({ question: "Q?", ...fields }).wait,
    );
    expect(waits).toEqual([true, false, false, false, true]);
    const { form } = readCall({ question: "Q?", context: "<b>x</b>", contextFormat: "html" });
    expect([form.html, form.context]).toEqual(["<b>x</b>", undefined]);
    expect(readCall({ withdraw: "k3f9" })).toEqual({ wait: true, withdraw: "k3f9" });
  });

  test("a header is derived from the question", () => {
    expect(first({ question: "Which database should we use?" }).header).toBe("Database");
  });
});

describe("secrets", () => {
  test.each([{ secret: true }, { secret: "true" }, { type: "password" }, { is_secret: true }, { sensitive: true }])(
    "%j drops the guess and the options",
    (mark) => {
      const question = first({ questions: [{ question: "Key?", guess: "sk-1", options: ["sk-2"], ...mark }] });
      expect(question).toMatchObject({ secret: true, options: [], freeform: true });
      expect(JSON.stringify(question)).not.toContain("sk-");
    },
  );

  test("a call that is marked secret means its free-text questions", () => {
    const questions = [
      { question: "Key?", guess: "sk-1" },
      { question: "Region?", options: ["EU", "US"] },
    ];
    const read = readCall({ secret: true, questions }).form.questions;
    expect(read.map(({ secret, guess }) => [secret, guess])).toEqual([
      [true, undefined],
      [undefined, undefined],
    ]);
  });
});

describe("guesses", () => {
  const options = ["Go", "Go modules", "C", "C++", "v1"];
  test.each([
    ["go, since it is small", false, { picks: [0], reason: "since it is small" }],
    ["Go modules: the default", false, { picks: [1], reason: "the default" }],
    ["C++", false, { picks: [3] }],
    ["**Go** (fast)", false, { picks: [0], reason: "fast" }],
    ["Google Sheets", false, { picks: [], text: "Google Sheets" }],
    ["v1.2", false, { picks: [], text: "v1.2" }],
    ["C, C++ and Go because we know them", true, { picks: [0, 2, 3], reason: "because we know them" }],
  ])("%s", (guess, multiple, expected) => {
    expect(first({ question: "Q?", options, guess, multiple }).guess).toEqual(expected);
  });

  test.each([
    { options: ["a", "b (Recommended)"] },
    { options: ["a", { label: "b", recommended: true }] },
    { options: ["a", "b"], recommended: "b" },
    { options: ["a", { label: "b", value: "id2" }], recommended: "id2" },
  ])("%j recommends the second", (fields) => {
    const question = first({ question: "Q?", ...fields });
    expect([labels(question), question.guess]).toEqual([["a", "b"], { picks: [1] }]);
  });
});

test.each([
  [
    { question: "Q?", options: ["PG", "SQLite (file)"], guess: "SQLite, one host" },
    { picks: [1], reason: "one host" },
  ],
  [{ question: "Q?", options: ["a", "b"], multiple: true, guess: '["a", "b"]' }, { picks: [0, 1] }],
  [{ questions: [{ question: "Q?", options: ["a", "b"] }], multiple: true, guess: "a, b" }, { picks: [0, 1] }],
  [{ question: "Q?", options: ["a", "b"], recommended: 1 }, undefined],
  [{ question: "Q?", options: [4, 8], guess: 8 }, { picks: [1] }],
])("the guess of %j", (args, guess) => {
  expect(first(args).guess).toEqual(guess);
});

test("questions that begin alike get headers that differ", () => {
  const questions = ["routes", "tests"].map((word) => `Should I delete the old API ${word}?`);
  expect(readCall({ questions }).form.questions.map(({ header }) => header)).toEqual(["Routes", "Tests"]);
});

describe("refusals", () => {
  const many = (count) => Array.from({ length: count }, (_, index) => `item ${index}`);

  test("the limits are exact", () => {
    expect(readCall({ questions: many(50) }).form.questions).toHaveLength(50);
    expect(refusal({ questions: many(51) })).toMatch(/questions has 51 items; the limit is 50/);
    expect(first({ question: "Q?", options: many(5000) }).options).toHaveLength(5000);
    expect(refusal({ questions: [{ question: "Q?", options: many(5001) }] })).toMatch(/questions\[0\]\.options.*5000/);
    expect(refusal({ question: "Q?", context: "é".repeat(1_100_000) })).toMatch(/2 MB/);
  });

  test("a refusal names the field and does not echo the call", () => {
    const message = refusal({ questions: [{ question: "SECRET?" }, { options: ["SECRET"] }] });
    expect(message).toMatch(/^questions\[1\]\.question is missing/);
    expect(message).not.toContain("SECRET");
  });

  test("broken JSON is never completed", () => {
    expect(refusal({ questions: '[{"question":"Q?","options":["a","b"' })).toMatch(/not valid JSON/);
  });
});

test("any value is either a sound form without control characters, or a short refusal", async () => {
  const key = fc.constantFrom(
    ..."arguments questions question options label guess type multiple header tab title description context recommended value preview withdraw __proto__".split(
      " ",
    ),
  );
  const leaf = fc.oneof(
    fc.string({ unit: "binary", maxLength: 12 }),
    fc.constantFrom("a", "Q?", "\x1b]0;x\x07y", "\x9b2Jz", "[", '["a"]', "1. a\n2. b", "multi", "yesno", 3, true, null),
  );
  const { value } = fc.letrec((tie) => ({
    value: fc.oneof(
      { maxDepth: 5 },
      leaf,
      fc.array(tie("value"), { maxLength: 3 }),
      fc.dictionary(key, tie("value"), { maxKeys: 5 }),
    ),
  }));
  let accepted = 0;
  await fc.assert(
    fc.property(value, (args) => {
      let form = null;
      try {
        form = readCall(args).form;
      } catch {
        return void refusal(args);
      }
      if (!form) return;
      accepted++;
      expect(v.is(FormSchema, form)).toBe(true);
      JSON.stringify(form, (_key, each) => {
        if (typeof each === "string") expect(each).not.toMatch(/[^\P{Cc}\n\t]/u);
        return each;
      });
    }),
    { seed: 1, numRuns: 4000 },
  );
  expect(accepted).toBeGreaterThan(500);
});
