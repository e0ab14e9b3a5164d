// This page's copy of the shared draft, and how it is brought together with the server's.
import { mergeDrafts } from "../../../../core/merge.ts";
import type { Draft } from "../../../../core/types.ts";
import type { Update } from "../../protocol.ts";

/** Plain data, since it is also what a page stores while it has unsaved changes. */
export interface Copy {
  /** The server's draft, when it was last heard from. */
  base: Draft;
  version: string;
  /** What the page shows. It is `base` itself when nothing is unsaved. */
  mine: Draft;
  /** Sent without a reply so far: the server may or may not have it. */
  offered?: Draft;
}

/** Where both places wrote in one field while they were apart, neither text is dropped. */
function keepingBothTexts(merged: Draft, known: Draft[], theirs: Draft): Draft {
  const both = (textOf: (draft: Draft) => string | undefined): string => {
    const [own = "", other = ""] = [textOf(merged), textOf(theirs)];
    if (known.some((draft) => textOf(draft) === other) || own.includes(other)) return own;
    return other.includes(own) ? other : `${other}\n${own}`;
  };
  return {
    ...merged,
    note: both((draft) => draft.note),
    askBack: both((draft) => draft.askBack),
    answers: merged.answers.map((answer, q) => ({
      ...answer,
      text: both((draft) => draft.answers[q]?.text),
      note: both((draft) => draft.answers[q]?.note),
    })),
  };
}

/** The copy after a reply. `isStepBack`: the server lost its last saves, so its draft holds nothing new. */
export function caughtUp(copy: Copy, { saved, draft, version = copy.version }: Update, isStepBack: boolean): Copy {
  const { base, mine, offered } = copy;
  const from = saved && offered ? offered : base;
  const theirs = draft ?? from;
  if (isStepBack || theirs === from) return { base: theirs, version, mine };
  // A change that was offered and then undone differs from `offered` alone, so the merge starts from both.
  const known = offered && !saved ? [from, offered] : [from];
  if (known.every((each) => each === mine)) return { base: theirs, version, mine: theirs };
  const merged = known.reduce((result, each) => mergeDrafts(each, mine, result), theirs);
  // After a save, `theirs` is the server's own merge of what was offered, which is no other place's text.
  return { base: theirs, version, mine: saved ? merged : keepingBothTexts(merged, known, theirs) };
}
