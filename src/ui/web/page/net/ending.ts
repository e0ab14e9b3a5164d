// How a request ended, as this page tells it.
import { commentText } from "../../../../core/document/comments.ts";
import { BLANK_ANSWER } from "../../../../core/draft.ts";
import { answersOf } from "../../../../core/result.ts";
import type { Draft, Form } from "../../../../core/types.ts";
import { unmergedTexts } from "../../../../core/unmerged.ts";
import { leavesText } from "../../../../core/unsent.ts";
import type { End, Update } from "../../protocol.ts";

export interface EndReport extends End {
  /** This page settled the request. */
  here: boolean;
  /** The draft that the result was built from. */
  sent?: Draft;
  /** This page's draft, if it has entries that were not sent. */
  unsent?: Draft;
}

/** What of a draft went to the agent. A cancel passes on only the finished answers and the comments. */
function sentPart(form: Form, draft: Draft, status: End["status"]): Draft | undefined {
  if (status === "answered" || status === "skipped" || status === "clarify") return draft;
  if (status !== "cancelled" || form.kind) return undefined;
  const passed = answersOf(form, draft, { status, via: "" });
  if (!passed.some(Boolean) && draft.comments.length === 0) return undefined;
  const answers = draft.answers.map((answer, q) => (passed[q] ? { ...answer, note: "" } : BLANK_ANSWER));
  return { ...draft, answers, note: "", askBack: "" };
}

/** Each text, pick and picture in a draft, with its place. */
function entriesOf({ answers, note, askBack, comments }: Draft): string[] {
  const ofAnswers = answers.map(({ text, note, picks, images }) => [
    text,
    note,
    ...images,
    ...(picks ?? []).map((pick) => `option ${pick}`),
  ]);
  return [...ofAnswers, [note, askBack, ...comments.map(commentText)]].flatMap((entries, place) =>
    entries.filter((entry) => entry.trim()).map((entry) => `${place} ${entry}`),
  );
}

export function endingOf(
  form: Form,
  { replacement, ...end }: NonNullable<Update["end"]> & { here: boolean },
  shared: Draft,
  mine: Draft,
): EndReport {
  const sent = sentPart(form, replacement ?? shared, end.status);
  const sentEntries = new Set(sent && entriesOf(sent));
  const isDiscarded = end.here && end.status === "cancelled";
  const hasUnmerged = !end.here && unmergedTexts(form, mine).length > 0;
  const hasUnsent = !isDiscarded && (hasUnmerged || entriesOf(mine).some((entry) => !sentEntries.has(entry)));
  return { ...end, sent, unsent: hasUnsent || leavesText(form, mine, end.status) ? mine : undefined };
}

/** All that was typed into a draft whose questions are no longer known. */
export function typedTexts({ answers, note, askBack, comments, unmerged = [] }: Draft): string[] {
  const texts = answers.flatMap((answer) => [answer.text, answer.search, answer.note]);
  const aside = unmerged.map((entry) => (entry.part === "comment" ? commentText(entry) : entry.text));
  return [...texts, note, askBack, ...comments.map(commentText), ...aside].filter((text) => text.trim());
}
