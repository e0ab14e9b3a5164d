// How every surface says what became of a request.
import type { Form, Outcome, Queued } from "./types.ts";

/** What makes a queued answer arrive. */
export function queuedText({ until, resume }: Queued): string {
  if (until === "found")
    return "Its session was not found, so the agent may never hear it. If another asks exactly the same, you are offered this answer.";
  const then =
    until === "fetch" ? "when it next calls ask_user, so tell it to fetch your answer" : "with your next message to it";
  if (resume)
    return until
      ? `The agent hears it ${then}, after you run: ${resume}`
      : `The agent hears it when you run: ${resume}`;
  return `The agent hears it ${until ? then : "when it next runs"}.`;
}

/** Whether the outcome only takes a stop out of the inbox, and its agent hears nothing. */
export function isDismissal({ kind }: Form, outcome: Pick<Outcome, "status"> | undefined): boolean {
  return kind !== undefined && outcome?.status === "cancelled";
}

/** For an outcome that the person did not send from a surface. It has no full stop, so that it can be a heading. */
export function unansweredText({
  status,
  via,
}: Pick<Outcome, "via"> & { status: "assumed" | "withdrawn" | "handed" }): string {
  if (status === "assumed") return "The agent went on without an answer";
  if (status === "handed") return `Answered in the agent's ${via === "client" ? "own dialog" : "chat"}`;
  if (via === "reload") return "Pi was reloaded, and lists this anew with what you entered";
  return via === "nobody"
    ? "The agent went on with its guesses. The other questions stay in the inbox"
    : "The agent no longer asks this";
}
