import { readFileSync } from "node:fs";
import { isDeepStrictEqual } from "node:util";
import { parseProse } from "../../src/hosts/pi/prose/parse.ts";

/** Assistant messages, each with the form that it should give. Model-written and model-labelled. */
export const MESSAGES = JSON.parse(readFileSync(new URL("../fixtures/prose.json", import.meta.url), "utf8"));

/** The parser's reading in the fixtures' shape, where `question` is any part of the question. */
export function reading({ message, questions }) {
  return parseProse(message).map(({ question, options, multiple }, index) => ({
    question: question.includes(questions[index]?.question) ? questions[index].question : question,
    options: options.map(({ label }) => label),
    multiple,
  }));
}

export const isRight = (fixture) => isDeepStrictEqual(reading(fixture), fixture.questions);
