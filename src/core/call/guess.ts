import { oneLine } from "../text.ts";
import type { Guess, Option } from "../types.ts";

/** Characters that continue a word. Scripts written without spaces have no such boundary. */
const WORD = /(?![\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}])[\p{L}\p{N}_]/u;
const JOINER = /^\s*(?:[,;+&/、]\s*)?(?:(?:and|plus)\s+)?/i;
const BEFORE_REASON = /^[\s,;:.，、。：–—-]+/;
const DECORATION = /[`*"“”]/g;

function plain(text: string): string {
  return text.replace(DECORATION, "") || text;
}

/** Whether a label that ends at `end` ends with a word: "Go" does not in "Google", nor "v1" in "v1.2" or "C" in "C++". */
function endsWord(text: string, end: number): boolean {
  if (!WORD.test(text[end - 1] ?? "")) return true;
  const [next = "", after = ""] = text.slice(end, end + 2);
  return !WORD.test(next) && next !== "#" && next + after !== "++" && !(/[.'’-]/.test(next) && WORD.test(after));
}

/** The option whose label starts `text`: the longest, and of equals the one in the same case. */
function leadingOption(text: string, labels: string[]): number {
  let best = -1;
  labels.forEach((label, index) => {
    const start = text.slice(0, label.length);
    if (start.toLowerCase() !== label.toLowerCase() || !endsWord(text, label.length)) return;
    const rival = labels[best] ?? "";
    if (label.length > rival.length || (label.length === rival.length && start === label && start !== rival)) {
      best = index;
    }
  });
  return best;
}

/** "SQLite, since it runs on one host" is that option with a reason. A guess that names no option is a text. */
export function readGuess(written: string, options: Option[], multiple: boolean): Guess {
  const picks = new Set<number>();
  // Quotes and emphasis are set aside only when the guess names nothing as it stands.
  for (const strip of [(text: string): string => text, plain]) {
    const labels = options.map((option) => strip(option.label));
    let rest = strip(oneLine(written));
    for (let from = rest; picks.size < (multiple ? 100 : 1); from = rest.replace(JOINER, "")) {
      const index = leadingOption(from, labels);
      if (index < 0 || picks.has(index)) break;
      picks.add(index);
      rest = from.slice(labels[index]?.length).replace(/^ ?\(recommended\)/i, "");
    }
    if (picks.size === 0) continue;
    const reason = rest.replace(BEFORE_REASON, "").replace(/^\(([^()]*)\)\.?$/, "$1");
    return { picks: [...picks].sort((a, b) => a - b), ...(reason && { reason }) };
  }
  // "SQLite, since…" also names "SQLite (one file)", if it names no other.
  const [name = "", ...reasons] = oneLine(written).split(/, ?/);
  const named = options.flatMap(({ label }, index) =>
    label.toLowerCase().startsWith(`${name.toLowerCase()} (`) ? [index] : [],
  );
  if (named.length === 1) return { picks: named, ...(reasons.length > 0 && { reason: reasons.join(", ") }) };
  return { picks: [], text: written };
}
