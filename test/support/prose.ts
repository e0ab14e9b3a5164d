import { readFileSync } from "node:fs";
import { isDeepStrictEqual } from "node:util";
import { formForMessage, isReplyBox } from "../../src/core/prose/index.ts";

/** Assistant messages, each with the form that it should give. Model-written and model-labelled. */
export const MESSAGES = JSON.parse(readFileSync(new URL("../fixtures/prose.json", import.meta.url), "utf8"));

/**
 * A reply box is always right. Options are right if the questions and their options are all as labelled, and so is each
 * guess that the form has. In a label, `question` is any part of the question.
 */
export function verdict({ message, questions }) {
  const form = formForMessage(message);
  if (isReplyBox(form)) return "reply box";
  const fits = ({ question, options, multiple, guess }, q) =>
    question.includes(questions[q].question) &&
    isDeepStrictEqual([options.map(({ label }) => label), multiple], [questions[q].options, questions[q].multiple]) &&
    (!guess || options[guess.picks[0]].label === questions[q].guess);
  return form.questions.length === questions.length && form.questions.every(fits) ? "options" : "wrong";
}
