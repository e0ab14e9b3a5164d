// Two places edited one draft at the same time.
import type { AnswerDraft, Draft } from "./types.ts";

/** Fields that mean something only together are taken together, so a merge makes no answer that nobody gave. */
const ANSWER_PARTS: (keyof AnswerDraft)[][] = [
  ["picks", "aside", "search", "state", "row", "unticked", "secret"],
  ["text"],
  ["note"],
  ["images"],
];
const DRAFT_PARTS: (keyof Draft)[][] = [
  ["note"],
  ["askBack", "askBackAside"],
  ["comments"],
  ["tab", "field", "comment"],
];

function mergeParts<Whole>(parts: (keyof Whole)[][], base: Whole, mine: Whole, theirs: Whole): Whole {
  const changed = (key: keyof Whole): boolean =>
    mine[key] !== base[key] && JSON.stringify(mine[key]) !== JSON.stringify(base[key]);
  const keys = parts.filter((part) => part.some(changed)).flat();
  return keys.length === 0 ? theirs : { ...theirs, ...Object.fromEntries(keys.map((key) => [key, mine[key]])) };
}

/** `theirs`, with whatever `mine` changed since `base`. */
export function mergeDrafts(base: Draft, mine: Draft, theirs: Draft): Draft {
  if (base === theirs) return mine;
  const answers = theirs.answers.map((answer, q) =>
    mergeParts(ANSWER_PARTS, base.answers[q] ?? answer, mine.answers[q] ?? answer, answer),
  );
  const merged = { ...mergeParts(DRAFT_PARTS, base, mine, theirs), answers };
  return merged.field === "comment" && !merged.comments[merged.comment] ? { ...merged, field: "rows" } : merged;
}
