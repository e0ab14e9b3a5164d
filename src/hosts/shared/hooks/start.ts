// What a client's model is told of the project's decisions, at a session's start and after a compaction.
import { attempt } from "../../../core/attempt.ts";
import type { Lineage } from "../../../decisions/lineage.ts";
import { recallFromRecord } from "../../../decisions/recall.ts";
import { recordOf } from "../../../decisions/record.ts";
import { loadSettings } from "../settings-file.ts";
import type { Hook } from "./hook.ts";

/** The model gets only a preview of more than 10,000 characters in Claude Code, and of more than 10,000 bytes in Codex. */
export const MOST_BYTES = 9500;

export function addContext({ event, agentDir, release }: Hook, additionalContext: string | undefined): void {
  if (additionalContext && loadSettings(agentDir).values.decisions)
    release({ hookSpecificOutput: { hookEventName: event.hook_event_name, additionalContext } });
}

/**
 * For `SessionStart`. A session that is resumed still has what it was told. No event tells of going back or of a fork,
 * so `lineageOf` reads them from the transcript.
 */
export function tellDecisions(hook: Hook, lineageOf?: (transcript: string, session: string) => Lineage): void {
  const { event, projectDir, data } = hook;
  const { source, session_id: session, transcript_path: path } = event;
  if (source === "startup" || source === "clear") addContext(hook, recallFromRecord(data, projectDir, [], MOST_BYTES));
  if (source !== "compact") return;
  const lineage: Lineage = attempt(() => lineageOf?.(String(path), session)) ?? [{ session, gaps: [] }];
  attempt(() => recordOf(data, projectDir).leave(lineage[0]));
  addContext(hook, recallFromRecord(data, projectDir, lineage, MOST_BYTES));
}
