// Which earlier request a call joins, takes the place of, or returned.
import { resultOf } from "../core/result.ts";
import type { Form, Origin, Result } from "../core/types.ts";
import { hasSameQuestions, includes, repeats } from "./carry.ts";
import type { RequestState } from "./requests.ts";

/** The first of `candidates` whose answer would answer this form too. */
export function findSame(candidates: RequestState[], form: Form, origin: Origin): RequestState | undefined {
  return candidates.find(
    ({ request }) => JSON.stringify(request.origin) === JSON.stringify(origin) && repeats(form, request),
  );
}

/** Whether `result` says what the request's outcome does. Pictures are left out, since a host adds to them. */
export function endedWith({ request, draft, outcome }: RequestState, result: Result): boolean {
  const said = ({ status, answers, partial, note }: Result): string =>
    JSON.stringify([
      status,
      note,
      (answers ?? partial)?.map(({ question, selected, text }) => [question, selected, text]),
    ]);
  return outcome !== undefined && said(resultOf(request, draft, outcome)) === said(result);
}

interface CallState {
  /** Whether the new call waits. */
  waits: boolean;
  isAwaited(id: string): boolean;
  /** Whether the person sent a message instead of answering the request. */
  wasOvertaken(id: string): boolean;
}

/**
 * The request that a new call takes over from: one that a message overtook, one whose questions a waiting call asks
 * among others, or else one that was asked back. `items` is oldest first.
 */
export function findPredecessor(items: RequestState[], form: Form, state: CallState): RequestState | undefined {
  const fromCalls = items.filter(({ request }) => request.origin.kind === "tool");
  const replaced = fromCalls.find(
    ({ request, outcome }) =>
      !outcome &&
      !state.isAwaited(request.id) &&
      ((state.wasOvertaken(request.id) && hasSameQuestions(form, request)) || (state.waits && includes(form, request))),
  );
  const last = fromCalls.findLast(({ outcome }) => outcome && outcome.via !== "subagent");
  return replaced ?? (last?.outcome?.status === "clarify" ? last : undefined);
}
