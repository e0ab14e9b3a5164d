// What Claude Code's model is told of decisions, and what the record learns of its rewinds.
import type { Recorded } from "../../decisions/format.ts";
import { retractionText } from "../../decisions/recall.ts";
import { recordOf } from "../../decisions/record.ts";
import type { Hook } from "../shared/hooks/hook.ts";
import { noteCompaction } from "../shared/hooks/mailbox.ts";
import { addContext, MOST_BYTES, tellDecisions } from "../shared/hooks/start.ts";
import { lineageOf, untilCompacted } from "./lineage.ts";

/** Returns the decisions that the record did not yet have as left. */
function leaveRewound({ event, data, projectDir }: Hook): Recorded[] {
  const { session_id: session, transcript_path: path } = event;
  const record = recordOf(data, projectDir);
  return record.where("session", session).length > 0 ? record.leave(lineageOf(String(path), session)[0]) : [];
}

export function onSessionStart(hook: Hook): void {
  const at = new Date().toISOString();
  tellDecisions(hook, lineageOf);
  if (hook.event.source === "compact" && hook.isReleased) noteCompaction(hook, at);
}

/**
 * A rewind shows only in the row that follows it, and a compaction's is written after `SessionStart`. So the first prompt
 * after a compaction takes back the answers that should not have been told.
 */
export async function afterCompaction(hook: Hook, at: string): Promise<void> {
  await untilCompacted(String(hook.event.transcript_path), at);
  addContext(hook, retractionText(leaveRewound(hook), MOST_BYTES));
}

/** So that what was rewound is neither a later session's pin nor its earlier choice. */
export function onSessionEnd(hook: Hook): void {
  leaveRewound(hook);
}
