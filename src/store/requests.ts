// Requests as surfaces and observers see them. A surface cannot tell a session's store from the inbox.

import { emptyDraft } from "../core/draft.ts";
import { mergeDrafts } from "../core/merge.ts";
import { resultOf } from "../core/result.ts";
import type { Draft, Intent, Outcome, Queued, Reason, Request, Result, Source, Submitted } from "../core/types.ts";

/** A request and what has become of it. It is a snapshot: a change makes a new one. */
export interface RequestState {
  readonly request: Request;
  readonly draft: Draft;
  readonly outcome?: Outcome;
  /** The tool calls that asked or joined it, oldest first. */
  readonly callIds: readonly string[];
  /** Whether the outcome is on the branch where the model reads it. */
  readonly delivered: boolean;
  /** Whether the person has confirmed what was assumed. */
  readonly reviewed: boolean;
  /** Absent for a request of this session. */
  readonly source?: Source;
  /** Names the conversation that asks. Absent for this session's. */
  readonly chat?: string;
  /** Of a request of this session, for the inbox. No journal has it. */
  readonly reason?: Reason;
  /** When its asker took the outcome, where that is known. */
  readonly endedAt?: string;
  /** Set while the outcome waits for somebody to do something. Until then it can be changed or taken back. */
  readonly queued?: Queued;
}

/** A request that has just been asked. */
export function freshState(request: Request): RequestState {
  return { request, draft: emptyDraft(request), callIds: [], delivered: false, reviewed: false };
}

/** The draft that the outcome was made from, or else the shared one. */
export function sentDraft({ draft, outcome }: Pick<RequestState, "draft" | "outcome">): Draft {
  return outcome?.replacement ?? draft;
}

/** The result of a request that has an outcome. */
export function resultFor({ request, draft, outcome }: RequestState): Result {
  return resultOf(request, draft, outcome as Outcome);
}

/** The draft of a request whose answer is taken back: that answer, and beside it whatever else had been entered. */
export function takenBackDraft(item: RequestState): Draft {
  return mergeDrafts(item.request, [emptyDraft(item.request)], item.draft, sentDraft(item));
}

/** Whether it is open or queued. What was dismissed is finished with, even while its asker has yet to hear that. */
export function isUnfinished({ outcome, queued }: RequestState): boolean {
  return !outcome || (queued !== undefined && outcome.status !== "cancelled");
}

export type Change =
  /** `waiting`: a call began or ceased to wait for the request. `queued`: its outcome began or ceased to be. */
  | { type: "asked" | "edited" | "waiting" | "settled" | "queued" | "reviewed"; id: string }
  /** The branch was loaded or moved: any request may have come, gone or reopened. */
  | { type: "restored" };

export interface Submission {
  intent: Intent;
  /** The surface's name. */
  via: string;
  /** The draft to send instead of the shared one: whole answers from elsewhere, or what a remote screen showed. */
  replacement?: Draft;
  /** It may take the place of an outcome that is queued. */
  changes?: boolean;
  /** Whoever gave it is no longer there to be stopped, so it goes even if the context's file has changed. */
  isUnattended?: boolean;
}

export interface Requests {
  get(id: string): RequestState | undefined;
  /** The request, unless it is settled. */
  getOpen(id: string): RequestState | undefined;
  /** The unsettled requests: those that a call waits for first, then the oldest. */
  open(): RequestState[];
  /** Whether a tool call is blocked on the request. */
  isAwaited(id: string): boolean;
  /** Replaces the shared draft, and `get` has it at once. Does nothing unless the request is open and the draft fits it. */
  edit(id: string, draft: Draft): void;
  /** The first valid submission settles the request. A refused one loses nothing. Never rejects. */
  submit(id: string, submission: Submission): Promise<Submitted>;
  /** Opens a request again whose outcome is queued, with its draft. Resolves to why it could not. Never rejects. */
  takeBack(id: string): Promise<string | undefined>;
  /** Listeners run at once, and may call back into the store. Returns the way to stop. */
  subscribe(listener: (change: Change) => void): () => void;
}

/** What the same conversation has asked or said since it heard this request's Ask back. */
export function followUpOf(requests: Requests, id: string): RequestState | undefined {
  const { outcome, endedAt, chat } = requests.get(id) ?? {};
  if (outcome?.status !== "clarify" || !endedAt) return undefined;
  return requests.open().find((next) => next.chat === chat && next.request.askedAt >= endedAt);
}

/** Those that a call waits for first, then the oldest. */
export function inQueueOrder(items: RequestState[], isAwaited: (id: string) => boolean): RequestState[] {
  const byAge = ({ request: a }: RequestState, { request: b }: RequestState): number =>
    a.askedAt < b.askedAt ? -1 : Number(a.askedAt > b.askedAt);
  return awaitedFirst(items.toSorted(byAge), isAwaited);
}

/** Those that a call waits for first, and otherwise in the order given. */
export function awaitedFirst(items: RequestState[], isAwaited: (id: string) => boolean): RequestState[] {
  const groups = Map.groupBy(items, ({ request }) => isAwaited(request.id));
  return [true, false].flatMap((isWaitedFor) => groups.get(isWaitedFor) ?? []);
}

/** The request after this one in the queue, wrapping. */
export function following(queue: RequestState[], id: string | undefined): RequestState | undefined {
  return queue[(queue.findIndex((item) => item.request.id === id) + 1) % queue.length];
}
