import { readFileSync } from "node:fs";
import { isDeepStrictEqual } from "node:util";
import { readCall } from "../../src/core/call/read.ts";
import { parseProse } from "../../src/hosts/pi/prose/parse.ts";

/** Assistant messages, each with the form that it should give. Model-written and model-labelled. */
export const MESSAGES = JSON.parse(readFileSync(new URL("../fixtures/prose.json", import.meta.url), "utf8"));

/** The form in the fixtures' shape, where `question` is any part of the question, and `guess` a label or a text. */
export function reading({ message, questions }) {
  const found = parseProse(message).questions;
  const read = found.length > 0 ? readCall({ questions: found }).form.questions : [];
  return read.map(({ question, options, multiple, guess }, index) => ({
    question: question.includes(questions[index]?.question) ? questions[index].question : question,
    options: options.map(({ label }) => label),
    multiple,
    ...(guess && { guess: guess.text ?? guess.picks.map((pick) => options[pick].label).join(", ") }),
  }));
}

export const isRight = (fixture) => isDeepStrictEqual(reading(fixture), fixture.questions);
