// How a message marks the choice that it recommends.
import { unbold } from "./sentence.ts";

const PRAISE = "(?:my )?(?:recommend(?:ed|ation)|default|pick|suggested|preferred|推荐|推薦|推奨|おすすめ|추천)";
const STRESS = "[*_]{0,2}";
const BADGE = String.raw`(?: ?[⭐✅★]\ufe0f? ?)?`;
/** A group holds the reason. In brackets only "recommended" takes one, since "(default: 30s)" recommends nothing. */
const MARK = new RegExp(
  [
    String.raw`${STRESS}[([（]${BADGE}(?:${PRAISE}|recommended(?:[,:;]| [—–-]) ([^()[\]]{1,200}))${BADGE}[)\]）]${STRESS}`,
    String.raw`(?:←|<-+|⬅\ufe0f?|👈) ?${STRESS}${PRAISE}${STRESS}(?:\.?$|(?:[,:;.]| [—–-]| (?=\()) ?(.+))`,
    String.raw`(?:[⭐✅★]\ufe0f?| [—–-]) ?${STRESS}${PRAISE}${STRESS}\.?$`,
    `${BADGE}[*_]{1,2}recommended[.:]?[*_]{1,2}:?|^${BADGE}recommended:`,
    String.raw`[⭐👈★]\ufe0f?`,
  ].join("|"),
  "iu",
);
const MARK_ALONE = /(?:^|: )(?:[⭐✅]\ufe0f? )?recommended\.?$|^recommend\w*\??: (?:[✅✓✔⭐]|yes\b)/iu;

/** A choice's text without its mark, and the reason that the mark gives. */
export function recommendationIn(text: string): { unmarked: string; why?: string } {
  // Bold that the mark only ends or begins stays balanced.
  const unmarked = text.replace(MARK, (mark) => (mark.split("**").length === 2 ? "**" : ""));
  return { unmarked, why: MARK.exec(text)?.slice(1).find(Boolean) };
}

/** Whether a line under a choice, or a cell of its row, marks it: "Recommended", "Recommended: ✅". */
export function isMark(text: string): boolean {
  return MARK_ALONE.test(unbold(text));
}
