// What a client's model is told of the project's decisions, at a session's start and after a compaction.
import { recallFromRecord } from "../../../decisions/recall.ts";
import { loadSettings } from "../settings-file.ts";
import type { Hook } from "./hook.ts";

/** Claude Code and Codex put a hook's text into a file if it is much longer. */
const MOST_BYTES = 9500;

/** For `SessionStart`. A session that is resumed still has what it was told. */
export function tellDecisions({ event, projectDir, agentDir, data, release }: Hook): void {
  const { source, session_id: chat } = event;
  if (source !== "startup" && source !== "clear" && source !== "compact") return;
  const additionalContext = recallFromRecord(data, projectDir, source === "compact" ? chat : undefined, MOST_BYTES);
  if (additionalContext && loadSettings(agentDir).values.decisions)
    release({ hookSpecificOutput: { hookEventName: "SessionStart", additionalContext } });
}
