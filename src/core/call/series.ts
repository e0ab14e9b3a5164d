// Options that a model wrote on one line.
import { Refusal } from "./fields.ts";

const COUNT = /(?<=^|\s)\(?(\d{1,4}|[a-z])[.)] /gi;
/** A separator in code, brackets, a quotation or a number separates nothing. */
const KEPT_WHOLE = /`[^`]{0,200}`|\([^()]{0,200}\)|\[[^[\]]{0,200}\]|"[^"]{0,200}"|\d,(?=\d{3}(?!\d))/g;
/** The first of these that a line has is its separator, and the others are part of its labels. */
const SEPARATORS = [/ \| /g, /[;；]/g, / \/ /g];
const COMMA = /[,，、]/g;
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

/**
 * The items of "A | B" and "A, B, or C". A comma may also stand inside a label, as in "Yes, and commit", so commas
 * separate only parts that start in the same case. Where more than two do not, either may be meant.
 */
export function separatedItems(line: string, path: string): string[] {
  const separated = SEPARATORS.map((separator) => partsOf(line, separator)).find((parts) => parts.length > 1);
  if (separated) return separated;
  const parts = partsOf(line, COMMA);
  const items = parts.map((part, at) => (at > 1 ? part.replace(CONJUNCTION, "") : part));
  const isAlike = !items.some((item) => /^\p{Ll}/u.test(item)) || !items.some((item) => /^\p{Lu}/u.test(item));
  if (items.length > 1 && isAlike && !CONJUNCTION.test(items[1] ?? "")) return items;
  if (items.length <= 2) return [line];
  throw new Refusal(`${path} is one string, whose commas may or may not separate options. Send an array.`);
}
