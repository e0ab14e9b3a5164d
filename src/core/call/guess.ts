// Reads a guess, which models write as a sentence: their pick or their text, and then why.
import { oneLine } from "../text.ts";
import type { Guess, Option } from "../types.ts";
import { leadingLabel, optionCalled } from "./naming.ts";

/** Only so much of a guess is looked at for each name in it. */
const SAMPLE = 500;
const MOST_PICKS = 100;
const DECORATION = /[`*"“”]/g;

const LEAD_IN =
  /^(?:(?:i|we)(?:['’](?:d|ll|m)| would| will| am)? (?:probably |strongly )?(?:go(?:ing)? (?:with|for)|pick|choose|use|say|recommend|suggest|prefer|lean(?:ing)?(?: towards?| to)?|vote for|start with|stick with|think|guess|assume|call it|name it)|(?:my|the (?:best|safest|simplest)) (?:pick|guess|choice|option|fit|recommendation|vote)(?: is| would be|:)|(?:recommend(?:ed|ation)?|guess|suggestion):|let['’]s (?:go with|use)|go(?:ing)? with|probably|most likely) +/i;
/** Before a name these add nothing. Before a text they may be part of it. */
const BEFORE_NAME =
  /^(?:use|using|pick|choose|prefer|recommend|stick with|start with|likely|maybe|just|the|both|only|(?:(?:i|we)(?:['’]d| would| should)|let['’]s)(?: rather| use| keep| stay with)?|switch to) +/i;
const JOINER = /^\s*(?:[,;+&/、]\s*)?(?:(?:and|plus)\s+)?/i;
const END_OF_NAME =
  /[,;:.!](?: |$)|[，、。：（]| [(—–-]|—| (?:because|since|as|given|for|so|due to|over|rather than|instead of|not)\b|$/i;
const END_OF_LISTED_NAME = new RegExp(` (?:and|plus|[+&]) |${END_OF_NAME.source}`, "i");
/** After a name, these take it back: "Postgres is overkill", "No idea", "Redis or Memcached". */
const RETRACTION =
  /^ (?:or|vs|idea|preference|opinion|(?:is|are|would be|seems) (?:not|too|overkill|wrong)|(?:is|wo|would|does)n['’]t)\b/i;
/** "Since we run it, Redis" */
const REASON_FIRST = /^((?:since|because|given) [^,]{1,200}), ([^,]{1,200}?)\.?$/i;
/** After a name, these choose it, if the clause ends there: "SQLite is enough", but not "SQLite is simpler if…". */
const VERDICT =
  /^(?: (?:it is|wins|fits(?: best)?|makes (?:more )?sense|(?:is|seems|would be) (?:the |a |my )?(?:better|best|safer|simpler|right|enough|pick)(?: choice| fit| option)?))?(?: here| instead| for now)?/i;
const END_OF_VERDICT = /^(?:[,;:.!]|$| (?:because|since)\b)/i;
/** A word with which an argument turns, to either side. */
const TURN = /(?: (?:so|therefore|hence|thus|however|which is why|which makes|→|->)|[,;.—] ?but),? /i;
/** An argument and its last clause: "Postgres needs a server, so SQLite". */
const ARGUMENT = new RegExp(
  `^(.{1,400})(?:${TURN.source}|[;.] |—)(?:(?:here|for now|in this case),? )?(.{1,200})$`,
  "i",
);
const BEFORE_REASON = /^[\s,;:.，、。：–—-]+/;

/** What surely starts a reason. */
const REASON =
  /(?:[,;.] | [—–-] |—| \()(?=(?:because|since|as (?!well)|given|so that|which|to match)\b)| (?=because )/i;
/** A value that is whole in itself: a quotation, one word, or an amount. */
const VALUE = /^(?:"[^"]+"|“[^”]+”|`[^`]+`|[^\s]+?|[\d.,]+ \p{L}+)(?=[,;] | [—–-] |—| \()/u;
/** After such a value, a comma may go on with a list or a name, so only words that start a remark count. */
const REMARK =
  /^(?:[,;] (?=(?:the|an?|it|its|that|this|same|per|like|to|we|you|your|our|already|enough|short|\w{3,}ing|matches|keeps|fits|follows)\b)| [—–-] |—| \()(?=\p{Ll}\S* \S)/u;

function plain(text: string): string {
  return text.replace(DECORATION, "") || text;
}

function reasonIn(rest: string): Pick<Guess, "reason"> {
  const reason = rest.replace(BEFORE_REASON, "").replace(/^\(([^()]*)\)\.?$/, "$1");
  return reason ? { reason } : {};
}

/** The option that `text` starts by naming, and what follows the name. */
function firstNamed(text: string, labels: string[], multiple: boolean): { pick: number; rest: string } | undefined {
  const bare = text.replace(LEAD_IN, "");
  // A label may itself begin like a lead-in, so the text is tried as it stands first. In "Go with Rust" it is one.
  for (const from of new Set([text, bare, bare.replace(BEFORE_NAME, "")])) {
    const whole = leadingLabel(from, labels);
    const length = labels[whole]?.length ?? 0;
    const end = from.slice(0, SAMPLE).search(multiple ? END_OF_LISTED_NAME : END_OF_NAME);
    const pick = end > length ? optionCalled(from.slice(0, end), labels) : -1;
    if (pick >= 0) return { pick, rest: from.slice(end) };
    if (whole < 0 || (from === text && length < text.length - bare.length)) continue;
    const rest = from.slice(length);
    return RETRACTION.test(rest) ? undefined : { pick: whole, rest };
  }
  return undefined;
}

/** The options that a text starts by naming, and what follows their names. */
interface Picked {
  picks: number[];
  rest: string;
}

function leadingPicks(text: string, labels: string[], multiple: boolean): Picked | undefined {
  const picks = new Set<number>();
  let rest = text;
  for (let from = text; picks.size < (multiple ? MOST_PICKS : 1); from = rest.replace(JOINER, "")) {
    const named = firstNamed(from, labels, multiple);
    if (!named || picks.has(named.pick)) break;
    // In "Postgres, SQLite lacks roles" the second name begins the reason.
    if (picks.size > 0 && named.rest.slice(0, SAMPLE).search(END_OF_LISTED_NAME) > 0 && /^ \p{Ll}/u.test(named.rest))
      break;
    picks.add(named.pick);
    rest = named.rest.replace(/^ ?\(recommended\)/i, "");
  }
  return picks.size > 0 ? { picks: [...picks].sort((a, b) => a - b), rest } : undefined;
}

/** The option that a clause's first word is short for, as in "Postgres is the better fit". */
function subjectOf(clause: string, labels: string[]): Picked | undefined {
  const [word = ""] = clause.split(" ", 1);
  const pick = optionCalled(word, labels);
  return pick < 0 ? undefined : { picks: [pick], rest: clause.slice(word.length) };
}

/** The options that the last clause of an argument starts with. They are `isChosen` if it says nothing else of them. */
function conclusionOf(
  text: string,
  labels: string[],
  multiple: boolean,
): { guess: Guess; isChosen: boolean } | undefined {
  const [, argument = "", end] = ARGUMENT.exec(text) ?? [];
  const named = end && (leadingPicks(end, labels, multiple) ?? subjectOf(end, labels));
  // "DuckDB; SQLite" is a list.
  if (!named || argument.split(" ").length < 3) return undefined;
  const isChosen = /^[.!]?$/.test(named.rest.replace(VERDICT, ""));
  return { guess: { picks: named.picks, ...reasonIn(argument.replace(/[,;.]$/, "")) }, isChosen };
}

/** A name that only begins a sentence may be argued against. Where that is in doubt, no option is recommended. */
function namedOptions(text: string, labels: string[], multiple: boolean): Guess | undefined {
  const opening = leadingPicks(text, labels, multiple);
  const guess = opening && { picks: opening.picks, ...reasonIn(opening.rest) };
  const rest = opening?.rest.slice(0, SAMPLE) ?? "";
  if (guess && (rest.search(END_OF_NAME) === 0 || END_OF_VERDICT.test(rest.replace(VERDICT, "")))) return guess;
  const conclusion = conclusionOf(text, labels, multiple);
  if (conclusion) return conclusion.isChosen ? conclusion.guess : undefined;
  // In "No other callers exist" the first word is no answer.
  return TURN.test(rest) || /^no$/i.test(labels[guess?.picks[0] ?? -1] ?? "") ? undefined : guess;
}

/** The text is sent as the person's answer, so the reason is kept apart. Where that is in doubt, all of it is text. */
function suggestedText(written: string, labels: string[]): Guess {
  // Half of an argument about the options may say the opposite of the whole.
  const isArgument = TURN.test(written.slice(0, SAMPLE)) && leadingLabel(written, labels) >= 0;
  if (isArgument || written.includes("\n")) return { picks: [], text: written };
  const said = written.replace(LEAD_IN, "");
  const sample = said.slice(0, SAMPLE);
  const value = VALUE.exec(sample)?.[0] ?? "";
  const quotation = /^(?:"[^"]+"|“[^”]+”|`[^`]+`)/.exec(sample)?.[0] ?? "";
  const sure = sample.slice(quotation.length).search(REASON);
  const end = value && REMARK.test(sample.slice(value.length)) ? value.length : sure < 0 ? 0 : quotation.length + sure;
  if (end === 0) return { picks: [], text: written };
  const text = end === quotation.length ? quotation.slice(1, -1) : said.slice(0, end);
  return { picks: [], text, ...reasonIn(said.slice(end)) };
}

/** "SQLite, since it runs on one host" is that option with a reason. A guess that names no option is a text. */
export function readGuess(written: string, options: Option[], multiple: boolean): Guess {
  const text = oneLine(written);
  const labels = options.map(({ label }) => label);
  // Quotes and emphasis are set aside only when the guess names nothing as it stands.
  return (
    namedOptions(text, labels, multiple) ??
    namedOptions(plain(text), labels.map(plain), multiple) ??
    (REASON_FIRST.test(text) ? namedOptions(text.replace(REASON_FIRST, "$2, $1"), labels, multiple) : undefined) ??
    suggestedText(written, labels)
  );
}
