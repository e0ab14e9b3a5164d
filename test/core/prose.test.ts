import * as fc from "fast-check";
import { expect, test } from "vitest";
import { parseProse } from "../../src/hosts/pi/prose/parse.ts";
import { MESSAGES, reading } from "../support/prose.ts";

/** The parser finds no question in these, so /ask offers free text. */
const MISSED = ["request with no question mark"];

test.each(MESSAGES)("$name", (fixture) => {
  expect(reading(fixture)).toEqual(MISSED.includes(fixture.name) ? [] : fixture.questions);
});

test("descriptions and the recommendation come along", () => {
  const [{ options }] = parseProse("Which?\n\n1. **Polling** — simple\n2. Events (recommended): one-way");
  expect(options).toEqual([
    { label: "Polling", description: "simple" },
    { label: "Events", description: "one-way", recommended: true },
  ]);
});

test("the question at the end of a huge message is found", () => {
  const filler = ["[".repeat(50_000), "> ".repeat(50_000), "*a ".repeat(50_000), "- ".repeat(50_000)].join("\n\n");
  expect(parseProse(`${filler}\n\nShould I go on?`).at(-1).question).toBe("Should I go on?");
});

test("any mix of Markdown gives at most 50 questions, each with a text", async () => {
  const piece = fc.oneof(
    fc.constantFrom(
      "\n",
      "\n\n",
      "1. ",
      "- ",
      "  ",
      "a) ",
      "**",
      "```",
      "# ",
      "> ",
      "|",
      "|---|\n",
      "?",
      "Which one?",
      " or ",
      "Option A:",
      "\r",
    ),
    fc.string({ unit: "binary", maxLength: 5 }),
    fc.constantFrom(...MESSAGES.map(({ message }) => message)),
  );
  await fc.assert(
    fc.property(fc.array(piece, { maxLength: 60, size: "max" }), (pieces) => {
      const found = parseProse(pieces.join(""));
      expect(found.length).toBeLessThanOrEqual(50);
      for (const { question } of found) expect(question.trim()).not.toBe("");
    }),
    { seed: 1, numRuns: Number(process.env.FUZZ_RUNS ?? 500) },
  );
});
