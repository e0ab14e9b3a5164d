// The store as surfaces and observers see it.
import type { Intent, Verdict } from "../core/answers.ts";
import type { Edit } from "../core/draft.ts";
import type { Draft, Outcome, Request } from "../core/types.ts";

/** A request and what has become of it. Items are snapshots: a change makes a new one. */
export interface Item {
  readonly request: Request;
  readonly draft: Draft;
  readonly outcome?: Outcome;
  /** The tool calls that asked or joined it, oldest first. */
  readonly callIds: readonly string[];
  /** Whether the outcome is on the branch where the model reads it. */
  readonly delivered: boolean;
  /** Whether the person has confirmed what was assumed. */
  readonly reviewed: boolean;
}

export type Change =
  /** `waiting`: a call began or ceased to wait for the request. */
  | { type: "asked" | "edited" | "waiting" | "settled" | "reviewed"; id: string }
  /** The branch was loaded or moved: any request may have come, gone or reopened. */
  | { type: "restored" };

export interface Submission {
  intent: Intent;
  /** The surface's name. */
  via: string;
  /** A complete set of answers to use instead of the shared draft. */
  replacement?: Draft;
}

export interface Requests {
  get(id: string): Item | undefined;
  /** The request, unless it is settled. */
  getOpen(id: string): Item | undefined;
  /** The unsettled requests: those that a call waits for first, then the oldest. */
  open(): Item[];
  /** Whether a tool call is blocked on the request. */
  isAwaited(id: string): boolean;
  /** Does nothing to a request that is not open. */
  edit(id: string, ...edits: Edit[]): void;
  /** The first valid submission settles the request. A refused one changes nothing. */
  submit(id: string, submission: Submission): Verdict;
  /** Listeners run at once, and may call back into the store. Returns the way to stop. */
  subscribe(listener: (change: Change) => void): () => void;
}

/** The request after this one in the queue, wrapping. */
export function following(queue: Item[], id: string | undefined): Item | undefined {
  return queue[(queue.findIndex((item) => item.request.id === id) + 1) % queue.length];
}
