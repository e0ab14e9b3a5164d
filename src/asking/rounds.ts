// Which earlier request showed the person the document that a new one shows.
import { existsSync } from "node:fs";
import { includesComment } from "../core/document/comments.ts";
import { receiptOf } from "../core/receipt.ts";
import type { Comment, Form, Outcome } from "../core/types.ts";
import { type RequestState, sentDraft } from "../store/requests.ts";
import { hasSameQuestions } from "./identity.ts";

const READ = new Set<Outcome["status"] | undefined>(["answered", "clarify", "handed"]);

/** A client's own dialog takes no comments, so those that were written here are all that there are. */
function commentsOf(item: RequestState): Comment[] {
  const draft = item.outcome?.via === "client" ? item.draft : sentDraft(item);
  return receiptOf(item.request, draft).comments.filter(({ preview }) => !preview);
}

/** A text that was shown again as it was, as beside a follow-up question, still has the comments from before. */
function allCommentsOf(item: RequestState): Comment[] {
  const { lastRound, context } = item.request;
  const own = commentsOf(item);
  const before = lastRound && lastRound.context === context ? lastRound.comments : [];
  return [...before.filter((earlier) => !own.some((comment) => includesComment(comment, earlier))), ...own];
}

/** What is dismissed, skipped, withdrawn or assumed may never have been looked at. Its changes must show again. */
function wasRead(item: RequestState): boolean {
  return (READ.has(item.outcome?.status) && item.outcome?.via !== "agent") || commentsOf(item).length > 0;
}

const hasDocument = ({ context, contextError }: Form): boolean => Boolean(context) && !contextError;
const nameOf = ({ contextPath, contextFile }: Form): string | undefined => contextPath ?? contextFile;
const filledLines = ({ context = "" }: Form): string[] => context.split("\n").filter((line) => line.trim() !== "");

function keepsMostLines(form: Form, earlier: Form): boolean {
  const [now, old] = [new Set(filledLines(form)), filledLines(earlier)];
  return old.filter((line) => now.has(line)).length > old.length / 2;
}

/** Two files may be much alike. One can be the other under a new name only if that is gone. */
function isOtherFile(form: Form, earlier: Form): boolean {
  return Boolean(nameOf(form) && nameOf(earlier)) && (!earlier.contextPath || existsSync(earlier.contextPath));
}

/**
 * A document with a name is told by that. Otherwise it revises a text that was commented on, or was itself a revision:
 * the latest whose lines it mostly keeps, or else, unless either is a file, the one just before it.
 */
function lastReading(form: Form, read: RequestState[]): RequestState | undefined {
  const same = nameOf(form) && read.findLast(({ request }) => nameOf(request) === nameOf(form));
  if (same) return same;
  const inReview = read.filter(
    (item) => !isOtherFile(form, item.request) && (item.request.lastRound || commentsOf(item).length > 0),
  );
  const kept = inReview.findLast(({ request }) => keepsMostLines(form, request));
  if (kept) return kept;
  const last = inReview.at(-1);
  if (!last || last !== read.at(-1) || nameOf(form) || nameOf(last.request)) return undefined;
  return commentsOf(last).length > 0 || hasSameQuestions(form, last.request) ? last : undefined;
}

function readings(items: RequestState[], overtaken?: Set<string>): RequestState[] {
  return items.filter(
    (item) =>
      item.request.origin.kind === "tool" &&
      hasDocument(item.request) &&
      (wasRead(item) || overtaken?.has(item.request.id)),
  );
}

/** `items` are the session's requests, oldest first. The person answered `overtaken` with a message, so has read it. */
export function lastRoundOf(form: Form, items: RequestState[], overtaken: Set<string>): Form["lastRound"] {
  const last = hasDocument(form) ? lastReading(form, readings(items, overtaken)) : undefined;
  return last && { id: last.request.id, context: last.request.context, comments: allCommentsOf(last) };
}

/** The ids of the requests that a next round could follow: the last reading of each document. */
export function lastReadingIds(items: RequestState[]): Set<string> {
  const read = readings(items);
  return new Set(read.filter((item) => lastReading(item.request, read) === item).map(({ request }) => request.id));
}
