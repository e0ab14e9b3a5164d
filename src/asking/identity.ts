// When two askings are one. This is the only place that compares them.
import { createHash } from "node:crypto";
import { isEqual } from "../core/json.ts";
import type { Form, Question } from "../core/types.ts";

/** All that the asker wrote around the questions. */
function surroundings({ kind, title, command, context, contextFile, html }: Form): unknown[] {
  return [kind, title, command, context, contextFile, html];
}

/** What the asker wrote of a question. */
function written({ earlier: _, ...question }: Question): Question {
  return question;
}

/** Whether the two read exactly the same, so that an answer to one answers the other. */
export function isSameForm(form: Form, other: Form): boolean {
  return isEqual(
    [form.questions.map(written), surroundings(form)],
    [other.questions.map(written), surroundings(other)],
  );
}

/** Whether `form` asks exactly what `part` does, and more. A header that we derived depends on its neighbours. */
export function includesForm(form: Form, part: Form): boolean {
  const bare = (question: Question): unknown => ({ ...written(question), header: "" });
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

/**
 * Names each question of a form, alike whenever the same is asked again: with any guess, beside any other questions,
 * and with its options in any order. It only ever shows an earlier answer, and never lets one cross.
 */
export function askingKeys({ title, context, html, questions }: Form): string[] {
  const around = createHash("sha256").update(JSON.stringify([title || "", context, html]));
  return questions.map(({ question, detail, options, multiple }) => {
    const rows = options.map(({ label, description, preview }) => JSON.stringify([label, description, preview]));
    const own = JSON.stringify([question, detail, rows.sort(), multiple]);
    return around.copy().update(own).digest("hex").slice(0, 20);
  });
}
