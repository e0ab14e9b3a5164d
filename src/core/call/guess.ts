// Reads a guess. It recommends an option only in one shape: at most a lead-in, the label, and then the end, punctuation,
// "because" or "since". In a multiple choice, several labels may stand in the label's place. Punctuation may as well lead
// to an objection, so after it another option may be named only as the one that is turned down.
import { oneLine } from "../text.ts";
import type { Guess, Option } from "../types.ts";
import { withoutRecommendation } from "./recommended.ts";

const MOST_PICKS = 100;
/** How far a reason is searched for other labels. */
const LONGEST_REASON = 500;
const DECORATION = /[`*"“”「」]/g;
const LEAD_IN =
  /^(?:(?:i(?:['’]d| would)? )?(?:go with|pick|choose|use|recommend|suggest|prefer)|my (?:pick|guess) is|recommended:|probably) /i;
const ASIDE = String.raw`(?: ?[(（](?:[^()（）]|\([^()]*\))*[)）])?`;
/** A sentence may go on after an aside in brackets, so the label ends only after that. */
const END_OF_LABEL = new RegExp(`^${ASIDE}(?:$|[,;:.!](?: |$)|[，、。：；！—]| [—–]| - | (?:because|since) )`, "i");
const SURE_REASON = new RegExp(String.raw`^${ASIDE}[\s\p{P}]*(?:because |since |因为)`, "iu");
const TURNS_DOWN = /(?:\b(?:than|unlike|instead of)|\p{P} ?not) $/iu;
const IN_WORD = /[\p{LC}\p{N}]/u;
const JOINER = /^(?:,? (?:and|[+&]) |[,;] |[，、] ?)/i;
const BEFORE_REASON = /^[\s,;:.!，、。：；！–—-]+/;
/** A text, in quotes or not, and then what is surely its reason. "Late because of rain" may be the text itself. */
const TEXT_AND_REASON = [
  /^["“`]([^"“”`]+)["”`]((?:[,;] | [—–-] | because | since ).+)$/,
  /^([^"“`]{1,500}?)((?:(?:[,;]| [—–-]) (?:because|since)| because(?! of )) .+)$/,
];

function reasonIn(rest: string): Pick<Guess, "reason"> {
  const reason = rest.replace(BEFORE_REASON, "").replace(/^\(([^()]*)\)\.?$/, "$1");
  return reason ? { reason } : {};
}

/** The one option with the longest label that starts `text`. Case counts only between labels that differ in no more. */
function leadingOption(text: string, labels: string[]): { pick: number; rest: string } | undefined {
  const fitting = [...labels.entries()].filter(
    ([, label]) => text.slice(0, label.length).toLowerCase() === label.toLowerCase(),
  );
  const length = Math.max(...fitting.map(([, label]) => label.length));
  const longest = fitting.filter(([, label]) => label.length === length);
  const [only, other] = longest.length > 1 ? longest.filter(([, label]) => text.startsWith(label)) : longest;
  return only && !other ? { pick: only[0], rest: text.slice(length) } : undefined;
}

/** Whether `text` may speak for the label: as it is spelled, or in any case where a label could end. "No risk" does not. */
function mayFavour(text: string, label: string): boolean {
  const has = (whole: string, part: string, endsThere: (after: string) => boolean): boolean => {
    const pieces = whole.split(part);
    const startsThere = (before = ""): boolean => !IN_WORD.test(before.slice(-1)) && !TURNS_DOWN.test(before);
    return pieces.slice(1).some((after, at) => startsThere(pieces[at]) && endsThere(after));
  };
  return (
    (label !== "No" && has(text, label, (after) => !IN_WORD.test(after.charAt(0)))) ||
    has(text.toLowerCase(), label.toLowerCase(), (after) => END_OF_LABEL.test(after))
  );
}

/** The options that `text` starts by listing, if the list ends as a label must. */
function listedOptions(text: string, labels: string[], multiple: boolean): Guess | undefined {
  const picks: number[] = [];
  let rest = text;
  for (let named = leadingOption(text, labels); named && picks.length < (multiple ? MOST_PICKS : 1); ) {
    // In "Go, good enough" a second label only seems to begin.
    if (picks.includes(named.pick) || IN_WORD.test(named.rest.charAt(0))) break;
    picks.push(named.pick);
    rest = named.rest;
    named = JOINER.test(rest) ? leadingOption(rest.replace(JOINER, ""), labels) : undefined;
  }
  if (picks.length === 0 || !END_OF_LABEL.test(rest)) return undefined;
  const start = rest.slice(0, LONGEST_REASON);
  if (!SURE_REASON.test(start) && labels.some((label, at) => !picks.includes(at) && mayFavour(start, label)))
    return undefined;
  return { picks: picks.sort((a, b) => a - b), ...reasonIn(withoutRecommendation(rest.trim())) };
}

/** The guess at a question without options. Its text is sent as the person's answer, so a sure reason is kept apart. */
function suggestedText(written: string): Guess {
  const said = written.replace(/^I(?:['’]d| would) (?:go with|pick|choose|use) /, "");
  const [, text, rest = ""] = TEXT_AND_REASON.map((shape) => shape.exec(said)).find(Boolean) ?? [];
  return text && !written.includes("\n") ? { picks: [], text, ...reasonIn(rest) } : { picks: [], text: written };
}

/** "SQLite, since it runs on one host" is that option with a reason. Any other guess at a choice is a text, as written. */
export function readGuess(written: string, options: Option[], multiple: boolean): Guess {
  if (options.length === 0) return suggestedText(written);
  // Quotes and emphasis are set aside only when the guess names nothing as it stands.
  for (const spell of [String, (text: string): string => text.replace(DECORATION, "") || text]) {
    const text = spell(withoutRecommendation(oneLine(written)));
    const labels = options.map(({ label }) => spell(label));
    const guess = listedOptions(text, labels, multiple) ?? listedOptions(text.replace(LEAD_IN, ""), labels, multiple);
    if (guess) return guess;
  }
  return { picks: [], text: written };
}
