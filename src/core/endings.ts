// How every surface says what became of a request.
import type { Outcome } from "./types.ts";

export const HELD = "The agent was stopped, so it hears this with your next message to it.";

export function queuedText(resume?: string): string {
  return resume ? `The agent hears it when you run: ${resume}` : "The agent hears it when it next runs.";
}

/** For an outcome that the person did not send from a surface. It has no full stop, so that it can be a heading. */
export function unansweredText({
  status,
  via,
}: Pick<Outcome, "via"> & { status: "assumed" | "withdrawn" | "handed" }): string {
  if (status === "assumed") return "The agent went on without an answer";
  if (status === "handed") return "Answered in the agent's chat";
  return via === "nobody"
    ? "The agent went on with its guesses. The other questions stay in the inbox"
    : "The agent no longer asks this";
}
