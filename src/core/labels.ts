// How a question and its options are named in a receipt and a result.
import { clip, oneLine } from "./text.ts";
import type { Option, Question } from "./types.ts";

const twinsByQuestion = new WeakMap<Question, Map<string, Option[]>>();

/** A label, with what tells it apart where another option has the same. */
export function distinctLabels(question: Question, picks: Iterable<number> = question.options.keys()): string[] {
  const twins = twinsByQuestion.get(question) ?? Map.groupBy(question.options, (option) => option.label);
  twinsByQuestion.set(question, twins);
  return [...picks].map((pick) => {
    const option = question.options[pick];
    const same = twins.get(option?.label ?? "") ?? [];
    if (!option || same.length < 2) return option?.label ?? "";
    const describe = (description = ""): string => clip(oneLine(description), 200);
    const own = describe(option.description);
    const unique = same.every((other) => other === option || describe(other.description) !== own);
    if (!unique) return `${option.label} (option ${pick + 1})`;
    return own ? `${option.label} (${own})` : option.label;
  });
}

export function questionName(question: Pick<Question, "question">): string {
  return clip(oneLine(question.question), 120);
}
