import { attempt } from "../../core/attempt.ts";
import { recordOf } from "../../decisions/record.ts";
import type { Hook } from "../shared/hooks/hook.ts";
import { tellDecisions } from "../shared/hooks/start.ts";
import { rewoundSpans } from "./transcript.ts";

/** No event tells of a rewind, so the record learns of those before a compaction from the transcript. */
export function onSessionStart(hook: Hook): void {
  const { event, data, projectDir } = hook;
  if (event.source === "compact")
    attempt(() => recordOf(data, projectDir).leave(event.session_id, rewoundSpans(event)));
  tellDecisions(hook);
}
