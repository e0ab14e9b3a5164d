// Options that a model wrote on one line.
import { anyOf } from "./escapes.ts";
import { UnreadableCall } from "./fields.ts";

const COUNT = /(?<=^|\s)\(?(\d{1,4}|[a-z])[.)] /gi;
/** A separator in code, brackets, a quotation, a number or an entity separates nothing. */
const KEPT_WHOLE = anyOf(
  /`[^`]{0,200}`/,
  /\([^()]{0,200}\)|\[[^[\]]{0,200}\]|\{[^{}]{0,200}\}|（[^（）]{0,200}）|\w<[^<>]{0,200}>/,
  /"[^"]{0,200}"|(?<!\w)'[^']{0,200}'(?!\w)|“[^“”]{0,200}”|「[^「」]{0,200}」/,
  /\d,(?=\d)|&\w{2,8};/,
);
/** "80,443,8080" is three numbers, and "10,000" is one. */
const NUMBERS = /^\d+(?:,[1-9]\d*)+$/;
/** A name such as "macOS" is written so wherever it stands, and thus has no case. */
const LOWER_CASE = /^\p{Ll}(?!\p{Ll}{0,20}\p{Lu})/u;
const UPPER_CASE = /^\p{Lu}/u;
/** "I" is a capital in the middle of a label too. */
const FIRST_PERSON = /^I[ '’]/;
/** The first of these that a line has is its separator, and the others are part of its labels. */
const SEPARATORS = [/ \| /g, /[;；]/g, / \/ /g];
const COMMA = /[,，、]/g;
/** It also stands in types and patterns, so it separates only a line that nothing else does. */
const BARE_BAR = /(?<!\|)\|(?!\|)/g;
/** Words with slashes between them may be a path, unless they are answers or have capitals. "CI/CD" is one name. */
const SLASHED = /^(?!.*\p{Lu}{2})\p{L}+(?:\/\p{L}+){1,50}$/u;
const ANSWERS = /^(?:y(?:es)?\/no?|true\/false)\b/;
const CONJUNCTION = /^(?:or|and|but|then) /i;

/** The items of "1. A 2. B" and "a) A b) B". */
export function countedItems(line: string): string[] | undefined {
  const marks: RegExpExecArray[] = [];
  for (const mark of line.matchAll(COUNT)) {
    const place = Number(mark[1]) || Number.parseInt(mark[1] ?? "", 36) - 9;
    if (place === marks.length + 1) marks.push(mark);
  }
  if (marks.length < 2 || marks[0]?.index !== 0) return undefined;
  return marks.map((mark, at) => line.slice(mark.index + mark[0].length, marks[at + 1]?.index).replace(/[,;] $/, ""));
}

function partsOf(line: string, separator: RegExp): string[] {
  const cuts = [...line.replace(KEPT_WHOLE, (kept) => "x".repeat(kept.length)).matchAll(separator)];
  const starts = [0, ...cuts.map((cut) => cut.index + cut[0].length)];
  return starts.map((start, at) => line.slice(start, cuts[at]?.index).trim()).filter(Boolean);
}

/** "Yes or No" and "green or blue" are two items, and "Retry once or twice" is one. */
function aroundOr(item: string): string[] {
  const parts = partsOf(item, / or /g);
  const areNames = parts.every((part) => UPPER_CASE.test(part)) || parts.every((part) => /^\p{Ll}\S*$/u.test(part));
  return areNames ? parts : [item];
}

/**
 * A comma may also stand inside a label, as in "Yes, and commit", so commas separate only parts that start in the same
 * case. Undefined where more than two do not, since either may be meant.
 */
function itemsOf(line: string): string[] | undefined {
  if (NUMBERS.test(line)) return line.split(",");
  if (SLASHED.test(line)) return ANSWERS.test(line) || !/(?:^|\/)\p{Ll}/u.test(line) ? line.split("/") : undefined;
  const separated = SEPARATORS.map((separator) => partsOf(line, separator)).find((parts) => parts.length > 1);
  if (separated) return separated;
  const items = partsOf(line, COMMA).map((part, at) => (at > 1 ? part.replace(CONJUNCTION, "") : part));
  const [first = "", second] = items;
  if (second === undefined) return line.includes("|") ? partsOf(line, BARE_BAR) : aroundOr(line);
  const isAlike = !items.some((item) => LOWER_CASE.test(item)) || !items.some((item) => UPPER_CASE.test(item));
  const goesOn = CONJUNCTION.test(second) || (FIRST_PERSON.test(second) && !FIRST_PERSON.test(first));
  if (isAlike && !goesOn) return [...items.slice(0, -1), ...aroundOr(items.at(-1) ?? "")];
  return items.length === 2 ? [line] : undefined;
}

/** The items of "A | B" and "A, B, or C". A part that comes twice, as in "May 5, 2026, June 6, 2026", is no item. */
export function separatedItems(line: string, path: string): string[] {
  const items = itemsOf(line);
  if (items && new Set(items).size === items.length) return items;
  throw new UnreadableCall(`${path} is one string, and it is unclear where its options end`, "Send an array.");
}
