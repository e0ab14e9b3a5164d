// Which earlier request showed the person the document that a new one shows.
import { receiptOf } from "../core/receipt.ts";
import type { Comment, Form, Outcome } from "../core/types.ts";
import { type RequestState, sentDraft } from "../store/requests.ts";
import { hasSameQuestions } from "./identity.ts";

const READ = new Set<Outcome["status"] | undefined>(["answered", "clarify", "handed"]);

function commentsOf(item: RequestState): Comment[] {
  return receiptOf(item.request, sentDraft(item)).comments.filter(({ preview }) => !preview);
}

/** What is dismissed, skipped, withdrawn or assumed may never have been looked at. Its changes must show again. */
function wasRead(item: RequestState): boolean {
  return (READ.has(item.outcome?.status) && item.outcome?.via !== "agent") || commentsOf(item).length > 0;
}

/** A document with a name is told by that. A text without one is the document that was last commented on, or revised. */
function lastReading(form: Form, read: RequestState[]): RequestState | undefined {
  const nameOf = ({ contextPath, contextFile }: Form): string | undefined => contextPath ?? contextFile;
  if (nameOf(form)) {
    const same = read.findLast(({ request }) => nameOf(request) === nameOf(form));
    if (same) return same;
  }
  const last = read.at(-1);
  if (!last || nameOf(last.request)) return undefined;
  return commentsOf(last).length > 0 || (last.request.lastRound && hasSameQuestions(form, last.request))
    ? last
    : undefined;
}

/** `items` are the session's requests, oldest first. The person answered `overtaken` with a message, so has read it. */
export function lastRoundOf(form: Form, items: RequestState[], overtaken: Set<string>): Form["lastRound"] {
  const hasDocument = ({ context, contextError }: Form): boolean => Boolean(context) && !contextError;
  if (!hasDocument(form)) return undefined;
  const read = items.filter(
    (item) =>
      item.request.origin.kind === "tool" &&
      hasDocument(item.request) &&
      (wasRead(item) || overtaken.has(item.request.id)),
  );
  const last = lastReading(form, read);
  return last && { id: last.request.id, context: last.request.context, comments: commentsOf(last) };
}
