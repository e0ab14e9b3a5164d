// When two askings are one. This is the only place that compares them.
import { isDeepStrictEqual } from "node:util";
import type { Form, Question } from "../core/types.ts";

/** Equal as stored, where a field that is undefined is a field that is missing. */
function isEqual(a: unknown, b: unknown): boolean {
  return isDeepStrictEqual(JSON.parse(JSON.stringify(a)), JSON.parse(JSON.stringify(b)));
}

/** All that the asker wrote around the questions. */
function surroundings({ kind, title, command, context, contextFile, html }: Form): unknown[] {
  return [kind, title, command, context, contextFile, html];
}

/** Whether the two read exactly the same, so that an answer to one answers the other. */
export function isSameForm(form: Form, other: Form): boolean {
  return (
    form.questions[0]?.question === other.questions[0]?.question &&
    isEqual([form.questions, surroundings(form)], [other.questions, surroundings(other)])
  );
}

/** Whether `form` asks exactly what `part` does, and more. A header that we derived depends on its neighbours. */
export function includesForm(form: Form, part: Form): boolean {
  const bare = (question: Question): unknown => ({ ...question, header: "" });
  return (
    isEqual(surroundings(form), surroundings(part)) &&
    part.questions.every((asked) => form.questions.some((each) => isEqual(bare(each), bare(asked))))
  );
}

/** Whether the two have the same questions and labels, whatever else they show. It never lets an answer cross. */
export function hasSameQuestions(form: Form, other: Form): boolean {
  const words = ({ questions }: Form): unknown =>
    questions.map(({ question, options }) => [question, options.map(({ label }) => label)]);
  return isEqual(words(form), words(other));
}
