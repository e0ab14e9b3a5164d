// Finds the start of a value where a text is cut off, and its end where a text resumes.
import type { Occurrence } from "./fingerprints.ts";
import { ARMOUR, inAddress, inBase64, inJson, longLines } from "./spellings.ts";

const SHORTEST = 12;
/** How far a part must reach beyond what other texts have too. */
const OWN = 4;
/** Each line costs two searches, so only so many of a long file's are looked for in part. */
const MOST_LINES = 100;
const CUT_AFTER = /^(?:$|[\r\n…*]|\.\.\.)/;
const CUT_BEFORE = /(?:^|[\n…*]|\.\.\.)$/;

const WORD = String.raw`(?:\p{Lu}?\p{Ll}{1,20}|\p{Lu}{1,20})`;
/** An address up to its password or else its path, a PEM file's first line, or a word. */
const COMMON_START = new RegExp(
  String.raw`^(?:[\w+:]{1,30}://(?:[^:@/]*:(?=[^@]*@)|[^@/]*/)?|${ARMOUR.source}|${WORD}(?:[^\p{L}\p{N}]+|$))`,
  "u",
);
/** An address from its host on, a PEM file's last line, or a word. */
const COMMON_END = new RegExp(String.raw`(?:@[\w.-]+(?:[:/?][^@]*)?|${ARMOUR.source}|[^\p{L}\p{N}]${WORD})$`, "u");

function findPart(text: string, whole: string, seed: string, part: "start" | "end"): Occurrence[] {
  const spans: Occurrence[] = [];
  for (let at = text.indexOf(seed), searched = 0; at >= 0; at = text.indexOf(seed, searched)) {
    let [from, to] = [at, at + seed.length];
    if (part === "start") while (to < text.length && text[to] === whole[to - from]) to++;
    else while (from > searched && text[from - 1] === whole[whole.length - 1 - (to - from)]) from--;
    searched = to;
    const isCut =
      part === "start"
        ? CUT_AFTER.test(text.slice(to, to + 3))
        : CUT_BEFORE.test(text.slice(Math.max(0, from - 3), from));
    if (isCut && to - from < whole.length) spans.push([from, to]);
  }
  return spans;
}

/** A function that gives the places of such parts of these values. A part that other texts have too is none. */
export function cutFinder(values: string[]): (text: string) => Occurrence[] {
  const wholes = values
    .map((value) => value.trim())
    .flatMap((value) => [
      value,
      inJson(value),
      inAddress(value),
      inBase64(value, 0),
      ...longLines(value).slice(0, MOST_LINES),
    ]);
  const least = (common: RegExp, whole: string): number =>
    Math.max(SHORTEST, (common.exec(whole)?.[0].length ?? 0) + OWN);
  const seeds = [...new Set(wholes)]
    .filter((whole) => whole.length > SHORTEST && !whole.includes("\n"))
    .map((whole) => ({
      whole,
      start: whole.slice(0, least(COMMON_START, whole)),
      end: whole.slice(-least(COMMON_END, whole)),
    }));
  return (text) =>
    seeds.flatMap(({ whole, start, end }) => [
      ...findPart(text, whole, start, "start"),
      ...findPart(text, whole, end, "end"),
    ]);
}
