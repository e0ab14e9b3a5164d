// How a request ended, as this page tells it.
import type { Draft } from "../../../../core/types.ts";
import type { End, Update } from "../../protocol.ts";

export interface Ending extends End {
  /** This page settled the request. */
  here: boolean;
  /** The draft that the result was built from. */
  sent?: Draft;
  /** This page's draft, if it has entries that were not sent. */
  unsent?: Draft;
}

const WITH_CONTENT: End["status"][] = ["answered", "skipped", "clarify"];

/** Each text, pick and picture in a draft, with its place. */
function entriesOf({ answers, note, askBack, comments }: Draft): string[] {
  const ofAnswers = answers.map(({ text, note, picks, images }) => [
    text,
    note,
    ...images,
    ...(picks ?? []).map((pick) => `option ${pick}`),
  ]);
  return [...ofAnswers, [note, askBack, ...comments.map(({ text }) => text)]].flatMap((entries, place) =>
    entries.filter((entry) => entry.trim()).map((entry) => `${place} ${entry}`),
  );
}

export function endingOf({ replacement, ...end }: NonNullable<Update["end"]>, shared: Draft, mine: Draft): Ending {
  const sent = WITH_CONTENT.includes(end.status) ? (replacement ?? shared) : undefined;
  const sentEntries = new Set(sent && entriesOf(sent));
  const isDiscarded = end.here && !sent;
  const hasUnsent = !isDiscarded && entriesOf(mine).some((entry) => !sentEntries.has(entry));
  return { ...end, sent, unsent: hasUnsent ? mine : undefined };
}
