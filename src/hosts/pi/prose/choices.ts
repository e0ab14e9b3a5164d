// The choices of a question: from a list or from its own words, and the one that the message recommends.
import { readGuess } from "../../../core/call/guess.ts";
import { LETTER, placeOf } from "./lines.ts";
import { isMark, recommendationIn } from "./marks.ts";
import { flatten, type Item } from "./outline.ts";
import { core, hasAlternatives, isYesOrNo, unbold } from "./sentence.ts";

export interface Choice {
  label: string;
  description?: string;
  recommended?: boolean;
}

/** How a question about alternatives starts, and how each further alternative may. */
const OPENER =
  /^(?:(?:or|alternatively|otherwise),? )?(?:(?:do you |would you )?(?:want|like|prefer|ready for) (?:me|us) to|(?:do|would) you (?:rather (?:I |we )?|prefer (?:to |that I )?|want (?:to )?|like (?:to )?)|(?:should|shall) (?:I|we|it|this|they|the \w+)\b(?: be\b)?|is (?:it|this|that)\b|(?:did|do) you mean\b)? */i;
const BEFORE_NAMES = /^.*\b(?:use|prefer|want|like|be|with|in|on|at|to|as|for|from|target|support|pick|choose) /i;
/** What may stand before a comma without being the first of a series: "Which day works," and "For the tests,". */
const LEAD = /^(?!\w+ about )(?:wh\w+|how|thoughts|(?:for|about|regarding) \S+ \S+)\b[^,]*, /i;
const EXAMPLES = /\b(?:e\.g|for example|such as|etc)\b/i;
const LONGEST_QUESTION = 600;
const SHORT = 3;

export function choiceOf({ line, inside }: Item): Choice {
  const nested = flatten(inside).map(({ text }) => text);
  const { unmarked, why } = recommendationIn(line.text);
  const bare = unmarked.replace(/ \*\*(?=\s|:|$)/, "**").trim();
  const [, label = bare, rest = ""] =
    /^\*\*(.+?):?\*\*[\s:.,—–-]*(.*)$/.exec(bare) ?? /^(.{1,80}?)(?: +[—–-] +|—|: +|：)(.*)$/.exec(bare) ?? [];
  const isMarked = unmarked !== line.text || line.isTicked || nested.some(isMark);
  const description = [rest, why, ...nested].filter(Boolean).join("\n");
  return {
    label: label.trim().replace(/(?<!\.\.)[.,;?]$|,? or$/, "") || line.text,
    ...(description && { description }),
    ...(isMarked && { recommended: true }),
  };
}

/** An alternative that is asked as a question of its own, without the words that make it one. */
export function alternativeIn(sentence: string): Choice {
  const text = core(sentence).replace(/[?？]$/, "");
  return { label: text.replace(OPENER, "") || text };
}

function isShort(text: string): boolean {
  return text.split(" ").length <= SHORT;
}

/** The names in "A, B or C" and "A / B". */
function series(text: string): string[] {
  return / or | vs\.? | \/ /.test(text) ? text.split(/,? or | vs\.? | \/ |, /) : [];
}

function alternativesIn(question: string): string[] {
  const [, body = "", brackets = ""] = /^(.*?)[?？]?(?: ?\(([^()]*)\))?[?？.]?$/.exec(question) ?? [];
  const bracketed = EXAMPLES.test(brackets) ? [] : series(brackets);
  if (bracketed.length > 1 && bracketed.every(isShort)) return bracketed;
  if (
    EXAMPLES.test(body) ||
    /\bany(?:thing)? [^,]*$/i.test(body.split(" or ")[0] ?? "") ||
    (body.includes(" or ") && !hasAlternatives(body))
  )
    return [];
  const [, listed] = /(?:: | [—–] |—)(.* or .*)$/.exec(body) ?? [];
  if (listed) return series(listed);
  const text = body.replace(/\([^()]*\)/g, "").replace(/^(?:let me know|tell me) (?:whether|if) /i, "");
  const [first = "", ...others] = series(text);
  const names = [first.replace(OPENER, "").replace(BEFORE_NAMES, ""), ...others];
  const isClauses = others.some((other) => other.replace(OPENER, "") !== other);
  if (others.length > 0 && !isClauses && names.every(isShort)) {
    // A lead that ends like "… on crash," may or may not hold the first name.
    const named = !LEAD.test(text) ? names : names[0] === first ? others : [];
    return named.map((name) => name.replace(/^(?:in|on|at|to|as|for|from|with) /, ""));
  }
  // Between clauses, only a comma or a known start shows that the "or" divides the whole question.
  const opens = text.replace(OPENER, "") !== text;
  if (text.includes(", or "))
    return (opens ? series(text.replace(/(?<!,) or /g, "\0")) : text.split(", or ")).map(
      (part) => alternativeIn(part.replaceAll("\0", " or ")).label,
    );
  return opens && others.length === 1 ? [first, ...others].map((part) => alternativeIn(part).label) : [];
}

/** The choices that a question names by itself: "A, B or C?", two clauses around an "or", or a plain yes or no. */
export function choicesIn(sentence: string): Choice[] {
  if (sentence.length > LONGEST_QUESTION) return [];
  const named = alternativesIn(core(sentence.replace(/ ?[—–;] ?or | - or /g, ", or "))).map((label) => label.trim());
  if (named.length > 1 && named.every(Boolean)) return named.map((label) => ({ label }));
  return isYesOrNo(sentence) ? [{ label: "Yes" }, { label: "No" }] : [];
}

const PLACE = new RegExp(
  String.raw`^(?:going with |starting with )?(?:(?:[Oo]ption|[Aa]pproach|[Pp]lan) \(?([a-hA-H1-9])\)?|\(?(${LETTER}|[A-H1-9])\)|#(\d)|([①-⑨B-H]|A(?! \w+ )|A(?= (?:given|because|since|as|for|here|if)\b)|[a-h1-9](?=[.,:]| [—–-]|$)))(?![\w+#])`,
);

/** The place that a text starts by giving, as "(b)", "Option B", "B" and "#2" do, and what follows it. */
export function placeIn(text: string): { place: number; rest: string } | undefined {
  const match = PLACE.exec(unbold(text));
  const mark = match?.slice(1).find(Boolean);
  if (!match || !mark) return undefined;
  return { place: placeOf(mark), rest: unbold(text).slice(match[0].length) };
}

/** Advice as a call's `guess`, if it names one of the choices. A place counts only among those that were listed. */
export function guessFrom(advice: string, choices: Choice[], areListed: boolean): string | undefined {
  const named = readGuess(advice, choices, false);
  const placed = placeIn(advice);
  if (placed && !areListed && choices[0]?.label === "Yes") return undefined;
  const { place = 0, rest = "" } = (areListed && placed) || {};
  const [pick] = named.picks;
  const label = choices[pick ?? place - 1]?.label;
  const reason = (pick === undefined ? rest : (named.reason ?? "")).replace(/^[\s.,:—–-]+(?:Why: )?/, "");
  return label && (reason ? `${label}: ${reason}` : label);
}
