// Reads what a person wrote as an `answer`. What could mean two things is refused, never guessed.
import { takesPositions } from "./digits.ts";
import { BLANK_ANSWER } from "./draft.ts";
import { plainText } from "./inline.ts";
import { distinctLabels } from "./labels.ts";
import { MAX_OPTIONS } from "./limits.ts";
import { brief } from "./text.ts";
import type { AnswerDraft, Question } from "./types.ts";

export const SECRET_ELSEWHERE = "a secret cannot be kept here, so enter it in Pi, or run ask-anywhere in a terminal";

const SEPARATOR = /[,;，；、]/g;
/** A longer text is no list of options. */
const LONGEST_LIST = 2000;

export class BadAnswer extends Error {}

/** A text without what people change when they copy it: markup, case, spacing and the curl of an apostrophe. */
export function foldText(text: string): string {
  return plainText(text).normalize("NFKC").toLowerCase().replaceAll("’", "'").replace(/\s+/g, " ").trim();
}

/** Finds the options that a text can name: by their label, or else by a number. */
function optionFinder(question: Question): (text: string) => number[] {
  const { options } = question;
  const names = distinctLabels(question).flatMap((full, index) =>
    [...new Set([full, options[index]?.label ?? full])].map((name) => ({ name, index })),
  );
  const byName = Map.groupBy(names, ({ name }) => foldText(name));
  // "2.0 GB" and "02:00" hold the number 2, and "PR #3" holds both 3 and #3.
  const numbers = options.flatMap(({ label }, index) =>
    [...label.normalize("NFKC").matchAll(/(#?)0*(\d+)(?:[.,]\d+)*/g)].flatMap(([, hash, whole]) =>
      [...new Set([whole, `${hash}${whole}`])].map((number) => ({ number, index })),
    ),
  );
  const byNumber = Map.groupBy(numbers, ({ number }) => number);
  return (text) => {
    const alike = byName.get(foldText(text)) ?? [];
    const exact = alike.filter(({ name }) => name === text.trim());
    if (alike.length > 0) return (exact.length > 0 ? exact : alike).map(({ index }) => index);
    const [, hash, number = ""] = /^(#?)([1-9]\d{0,3})[.)]?$/.exec(foldText(text)) ?? [];
    const place = Number(number) - 1;
    if (!options[place] || !(hash || takesPositions(question))) return [];
    // "2" is the second option, but may as well mean "2 replicas".
    return [place, ...(byNumber.get(hash + number) ?? []).slice(0, 3).map(({ index }) => index)];
  };
}

/** The ways to read a text as a list of options, two at most. A label may itself hold up to `most` separators. */
function listReadings(text: string, find: (text: string) => number[], most: number): number[][] {
  const cuts = [-1, ...[...text.matchAll(SEPARATOR)].map(({ index }) => index), text.length];
  // The readings of the text up to each cut.
  const upTo: number[][][] = [[[]]];
  for (let end = 1; end < cuts.length; end++) {
    const readings: number[][] = [];
    for (let start = Math.max(0, end - 1 - most); start < end; start++) {
      const before = upTo[start] ?? [];
      const part = before.length > 0 ? text.slice((cuts[start] ?? 0) + 1, cuts[end]) : "";
      if (part.trim()) readings.push(...find(part).flatMap((pick) => before.map((picks) => [...picks, pick])));
      else readings.push(...before);
    }
    upTo.push(distinct(readings).slice(0, 2));
  }
  return upTo.at(-1)?.filter((picks) => picks.length > 0) ?? [];
}

function distinct(readings: number[][]): number[][] {
  return [...new Map(readings.map((picks) => [[...new Set(picks)].sort().join(), picks])).values()];
}

function ambiguity({ options }: Question, text: string, readings: number[][]): BadAnswer {
  const [first, second] = readings.map((picks) => {
    const labels = picks.map((pick) => `“${brief(options[pick]?.label ?? "", 40)}”`).join(" and ");
    return text.includes("#")
      ? `${labels} (write it out)`
      : `${labels} (write "${picks.map((pick) => `#${pick + 1}`).join(",")}")`;
  });
  return new BadAnswer(`“${brief(text, 40)}” can mean ${first} or ${second}`);
}

/** For "true" or "false": the one option that begins with yes, or with no. "No backup" counts only beside a Yes. */
function findYesOrNo({ options }: Question, text: string): number[] {
  const written = foldText(text);
  if (written !== "true" && written !== "false") return [];
  const starting = (word: RegExp): number[] =>
    options.flatMap(({ label }, index) => (word.test(foldText(label)) ? [index] : []));
  const yes = starting(/^yes(?![\w-])/);
  const no = starting(yes.length > 0 ? /^no(?![\w-])/ : /^no(?! ?[\p{L}\d]|-)/u);
  const found = written === "true" ? yes : no;
  return found.length === 1 ? found : [];
}

/** `written` is a label, a number, text, a boolean or a list of those. Blank skips. Throws a BadAnswer. */
export function readWrittenAnswer(question: Question, written: unknown): AnswerDraft {
  const { options, multiple, freeform } = question;
  if (question.secret && written !== "") throw new BadAnswer(SECRET_ELSEWHERE);
  const find = optionFinder(question);
  const most = Math.max(0, ...options.map(({ label }) => label.split(SEPARATOR).length - 1));
  const items = Array.isArray(written) ? written : [written];
  if (items.length > MAX_OPTIONS + 1) throw new BadAnswer(`the list has over ${MAX_OPTIONS} items`);
  const picks = new Set<number>();
  const texts: string[] = [];
  for (const item of items) {
    if (typeof item === "object") throw new BadAnswer("write a label, a number, a list of those, or text in quotes");
    const text = String(item);
    if (text.trim() === "") continue;
    const named = find(text);
    const whole = distinct((named.length > 0 ? named : findYesOrNo(question, text)).map((pick) => [pick]));
    // Where only one option can be meant, a label is not also read as a list.
    const isOne = whole.length > 0 && (!multiple || Array.isArray(written));
    const listed = isOne || text.length > LONGEST_LIST ? [] : listReadings(text, find, most);
    const readings = distinct([...whole, ...listed]);
    if (readings.length > 1) throw ambiguity(question, text, readings);
    if (readings[0]) for (const pick of readings[0]) picks.add(pick);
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
