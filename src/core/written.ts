// Reads what a person wrote as an `answer`. What could mean two things is refused, never guessed.
import { takesPositions } from "./digits.ts";
import { BLANK_ANSWER } from "./draft.ts";
import { plainText } from "./inline.ts";
import { distinctLabels } from "./labels.ts";
import { MAX_OPTIONS } from "./limits.ts";
import { brief } from "./text.ts";
import type { AnswerDraft, Question } from "./types.ts";

export const SECRET_ELSEWHERE = "a secret cannot be kept here, so enter it in Pi, or run ask-anywhere in a terminal";

export class BadAnswer extends Error {}

/** A text without what people change when they copy it: markup, case and spacing. */
export function foldText(text: string): string {
  return plainText(text).normalize("NFKC").toLowerCase().replace(/\s+/g, " ").trim();
}

/** Finds the option that a text names by its label, or else by its number. */
function optionFinder(question: Question): (text: string) => number | undefined {
  const names = distinctLabels(question).flatMap((full, index) =>
    [...new Set([full, question.options[index]?.label ?? full])].map((name) => ({ name, index })),
  );
  const byName = Map.groupBy(names, ({ name }) => foldText(name));
  return (text) => {
    const alike = byName.get(foldText(text)) ?? [];
    const exact = alike.filter(({ name }) => name === text.trim());
    const [first, second] = exact.length > 0 ? exact : alike;
    if (second)
      throw new BadAnswer(
        `“${brief(text, 40)}” fits options ${(first?.index ?? 0) + 1} and ${second.index + 1}; write the number`,
      );
    if (first) return first.index;
    const number = /^#?(\d{1,4})[.)]?$/.exec(foldText(text))?.[1];
    return takesPositions(question) && question.options[Number(number) - 1] ? Number(number) - 1 : undefined;
  };
}

/** For "true" or "false": the one option whose label begins with yes, or with no. */
function findYesOrNo({ options }: Question, text: string): number | undefined {
  const word = { true: /^yes(?![\w-])/, false: /^no(?![\w-])/ }[foldText(text)];
  const found =
    word instanceof RegExp ? options.flatMap(({ label }, index) => (word.test(foldText(label)) ? [index] : [])) : [];
  return found.length === 1 ? found[0] : undefined;
}

/** `written` is a label, a number, text, a boolean or a list of those. Blank skips. Throws a BadAnswer. */
export function readWrittenAnswer(question: Question, written: unknown): AnswerDraft {
  const { options, multiple, freeform } = question;
  if (question.secret && written !== "") throw new BadAnswer(SECRET_ELSEWHERE);
  const find = optionFinder(question);
  const items = Array.isArray(written) ? written : [written];
  if (items.length > MAX_OPTIONS + 1) throw new BadAnswer(`the list has over ${MAX_OPTIONS} items`);
  const picks = new Set<number>();
  const texts: string[] = [];
  for (const item of items) {
    if (typeof item === "object") throw new BadAnswer("write a label, a number, a list of those, or text in quotes");
    const text = String(item);
    if (text.trim() === "") continue;
    const pick = find(text) ?? findYesOrNo(question, text);
    const parts =
      pick === undefined && text.length < 2000 ? text.split(/[,;，；、]/).filter((part) => part.trim()) : [];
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
