// Requests follow the branch, but what the person entered follows the request, also to another branch or a fork.

import { hasEntries } from "../core/draft.ts";
import type { Draft, Form } from "../core/types.ts";
import { isForModel } from "./audience.ts";
import type { JournalEntry } from "./journal.ts";
import { UNRECORDED } from "./replay.ts";
import type { RequestState } from "./requests.ts";
import { sentDraft } from "./requests.ts";

/** What a reopened request starts from: the person's own draft, or else the answers that were sent. */
export function keptDraft(item: RequestState): Draft {
  return hasEntries(item.draft) ? item.draft : sentDraft(item);
}

/** The entries that bring a request on the new branch up to date. `left` is how it stood on the old one. */
export function entriesAfterMove(item: RequestState, left: RequestState): JournalEntry[] {
  const { id } = item.request;
  // After a failed write, the outcome is recorded later than its delivery, and the branch may end between the two.
  if (item.outcome === UNRECORDED && left.outcome && left.outcome !== UNRECORDED)
    return [{ op: "settled", id, ...left.outcome, draft: left.draft }];
  // The branch ends between an outcome and its delivery: the person went back to before the answer.
  const reopens = !item.delivered && isForModel(item) && (left.delivered || !left.outcome);
  const draft = keptDraft(left);
  const bringsDraft =
    (reopens || !item.outcome) &&
    (hasEntries(draft) || !hasEntries(item.draft)) &&
    JSON.stringify(draft) !== JSON.stringify(item.draft);
  const entries: JournalEntry[] = reopens ? [{ op: "reopened", id }] : [];
  return bringsDraft ? [...entries, { op: "draft", id, draft }] : entries;
}

/** Whether this call asked the request. Some providers reuse call ids, so the questions must match too. */
export function wasAskedBy({ callIds, request }: RequestState, callId: string, form: Form): boolean {
  const asked = new Set(form.questions.map(({ question }) => question));
  return callIds.includes(callId) && request.questions.every(({ question }) => asked.has(question));
}
