// Reads what a person wrote as an `answer`. What could mean two things is refused, never guessed.
import { takesPositions } from "../../../core/digits.ts";
import { BLANK_ANSWER } from "../../../core/draft.ts";
import { plainText } from "../../../core/inline.ts";
import { MAX_OPTIONS } from "../../../core/limits.ts";
import { distinctLabels } from "../../../core/result.ts";
import { brief } from "../../../core/text.ts";
import type { AnswerDraft, Form, Question } from "../../../core/types.ts";
import type { Filed } from "./format.ts";

export class BadAnswer extends Error {}

function fold(text: string): string {
  return plainText(text).normalize("NFKC").toLowerCase().replace(/\s+/g, " ").trim();
}

/** Finds the option that a text names by its label, or else by its number. */
function optionFinder(question: Question): (text: string) => number | undefined {
  const names = distinctLabels(question).flatMap((full, index) =>
    [...new Set([full, question.options[index]?.label ?? full])].map((name) => ({ name, index })),
  );
  const byName = Map.groupBy(names, ({ name }) => fold(name));
  return (text) => {
    const alike = byName.get(fold(text)) ?? [];
    const exact = alike.filter(({ name }) => name === text.trim());
    const [first, second] = exact.length > 0 ? exact : alike;
    if (second)
      throw new BadAnswer(
        `“${brief(text, 40)}” fits options ${(first?.index ?? 0) + 1} and ${second.index + 1}; write the number`,
      );
    if (first) return first.index;
    const number = /^#?(\d{1,4})[.)]?$/.exec(fold(text))?.[1];
    return takesPositions(question) && question.options[Number(number) - 1] ? Number(number) - 1 : undefined;
  };
}

function readAnswer(question: Question, written: unknown): AnswerDraft {
  const { options, multiple, freeform } = question;
  const find = optionFinder(question);
  const items = Array.isArray(written) ? written : [written];
  if (items.length > MAX_OPTIONS + 1) throw new BadAnswer(`the list has over ${MAX_OPTIONS} items`);
  const picks = new Set<number>();
  const texts: string[] = [];
  for (const item of items) {
    if (typeof item === "object") throw new BadAnswer("write a label, a number, a list of those, or text in quotes");
    const text = String(item);
    if (text.trim() === "") continue;
    const pick = find(text) ?? (typeof item === "boolean" ? find(item ? "yes" : "no") : undefined);
    const parts = pick === undefined && text.length < 2000 ? text.split(/[,;]/).filter((part) => part.trim()) : [];
    const listed = parts.length > 1 ? parts.map(find) : [pick];
    if (listed.every((each) => each !== undefined)) for (const each of listed) picks.add(each);
    else if (typeof item === "string" || options.length === 0) texts.push(text);
    else
      throw new BadAnswer(
        `${text} is none of the ${options.length} options; put it in quotes if it is your own answer`,
      );
  }
  if (!freeform && texts.length > 0)
    throw new BadAnswer(`“${brief(texts[0] ?? "", 40)}” is none of the options, and it takes no own answer`);
  if (options.length > 0 && !multiple && picks.size + texts.length > 1)
    throw new BadAnswer("it takes one answer, and several are given");
  if (picks.size === 0 && texts.length === 0) return { ...BLANK_ANSWER, state: "skipped" };
  return { ...BLANK_ANSWER, picks: [...picks].sort((a, b) => a - b), text: texts.join("\n"), state: "confirmed" };
}

/** Each question's answer, or undefined where it is still null. A BadAnswer names its question. */
export function readAnswers(form: Form, filed: Filed): (AnswerDraft | BadAnswer | undefined)[] {
  const textOf = (entry?: Map<string, unknown>): string | undefined => {
    const text = entry?.get("question");
    return typeof text === "string" ? fold(text) : undefined;
  };
  if (filed.questions.every((entry) => entry.get("answer") === undefined)) return form.questions.map(() => undefined);
  return form.questions.map((question, index) => {
    const name = `“${brief(question.question, 80)}”`;
    const entry = [filed.questions[index], ...filed.questions].find((each) => textOf(each) === fold(question.question));
    if (!entry) return new BadAnswer(`${name} is missing or was reworded; change only the answers`);
    const [answer, note] = [entry.get("answer"), entry.get("note")];
    try {
      return answer === undefined
        ? undefined
        : { ...readAnswer(question, answer), note: typeof note === "string" ? note : "" };
    } catch (error) {
      if (error instanceof BadAnswer) return new BadAnswer(`${name}: ${error.message}`);
      throw error;
    }
  });
}
