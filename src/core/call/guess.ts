// Reads a guess. It recommends an option only in one shape: at most a lead-in, the label, and then the end, punctuation,
// "because" or "since". In a multiple choice, several labels may stand in the label's place.
import { oneLine } from "../text.ts";
import type { Guess, Option } from "../types.ts";
import { withoutRecommendation } from "./recommended.ts";

const MOST_PICKS = 100;
const DECORATION = /[`*"“”「」]/g;
const LEAD_IN =
  /^(?:(?:i(?:['’]d| would)? )?(?:go with|pick|choose|use|recommend|suggest|prefer)|my (?:pick|guess) is|recommended:|probably) /i;
/** A sentence may go on after an aside in brackets, so the label ends only after that. */
const END_OF_LABEL =
  /^(?: ?[(（](?:[^()（）]|\([^()]*\))*[)）])?(?:$|[,;:.!](?: |$)|[，、。：；！—]| [—–]| - | (?:because|since) )/i;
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

/** The options that `text` starts by listing, if the list ends as a label must. */
function listedOptions(text: string, labels: string[], multiple: boolean): Guess | undefined {
  const picks = new Set<number>();
  let rest = text;
  for (let named = leadingOption(text, labels); named; ) {
    const goesOn = END_OF_LABEL.test(named.rest) || JOINER.test(named.rest) || /^ or /i.test(named.rest);
    // In "Yes, no risk" and "Go, good enough" a second label only seems to begin.
    if (picks.size > 0 && !goesOn && (!multiple || /^\p{L}/u.test(named.rest))) break;
    if (picks.has(named.pick) || picks.size === (multiple ? MOST_PICKS : 1)) return undefined;
    picks.add(named.pick);
    rest = named.rest;
    named = JOINER.test(rest) ? leadingOption(rest.replace(JOINER, ""), labels) : undefined;
  }
  if (picks.size === 0 || !END_OF_LABEL.test(rest)) return undefined;
  // "Lint (quick), Tests (slow)" is a list that goes on.
  const [, second = ""] = multiple ? rest.split(/[,;] |[，、]/, 2) : [];
  if (!JOINER.test(rest) && leadingOption(second, labels)) return undefined;
  return { picks: [...picks].sort((a, b) => a - b), ...reasonIn(withoutRecommendation(rest.trim())) };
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
