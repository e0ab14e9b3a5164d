// What Claude Code's model is told of decisions, and what the record learns of its rewinds.
import { isWithin } from "../../decisions/lineage.ts";
import { retractionText } from "../../decisions/recall.ts";
import { recordOf } from "../../decisions/record.ts";
import type { Hook } from "../shared/hooks/hook.ts";
import { noteCompaction } from "../shared/hooks/mailbox.ts";
import { addContext, MOST_BYTES, tellDecisions } from "../shared/hooks/start.ts";
import { freshCompaction, lineageOf, untilCompacted } from "./lineage.ts";

function leaveRewound({ event, data, projectDir }: Hook): void {
  const { session_id: session, transcript_path: path } = event;
  const record = recordOf(data, projectDir);
  if (record.where("session", session).length > 0) record.leave(lineageOf(String(path), session)[0]);
}

/**
 * A rewind shows only in the row that follows it, and a compaction's is written after `SessionStart`. So what goes on
 * from there, a prompt, a resume or a fork, takes back the answers that should not have been told.
 */
function retract(hook: Hook): void {
  const path = String(hook.event.transcript_path);
  const compactedAt = freshCompaction(path);
  if (!compactedAt) return;
  const record = recordOf(hook.data, hook.projectDir);
  const told = lineageOf(path, hook.event.session_id).flatMap(({ session, gaps }) => {
    const unseen = gaps.filter(({ to }) => to === compactedAt);
    return record.where("session", session).filter(({ at }) => isWithin(unseen, at));
  });
  addContext(hook, retractionText(told, MOST_BYTES));
}

export function onSessionStart(hook: Hook): void {
  const at = new Date().toISOString();
  tellDecisions(hook, lineageOf);
  if (hook.event.source === "compact" && hook.isReleased) noteCompaction(hook, at);
  if (hook.event.source === "resume" || hook.event.source === "fork") retract(hook);
}

export async function afterCompaction(hook: Hook, at: string): Promise<void> {
  await untilCompacted(String(hook.event.transcript_path), at);
  retract(hook);
  leaveRewound(hook);
}

/** So that what was rewound is neither a later session's pin nor its earlier choice. */
export function onSessionEnd(hook: Hook): void {
  leaveRewound(hook);
}
