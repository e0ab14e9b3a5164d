// Claude Code's hook events. setup.ts registers each of these.
import type { Hook } from "../shared/hooks/hook.ts";
import { noteTranscript, openMailbox, takeCompaction, tell } from "../shared/hooks/mailbox.ts";

/** A program, such as `claude -p`, has no dialog for a person to be called to. */
const isAttended = (): boolean => !process.env.CLAUDE_CODE_ENTRYPOINT?.startsWith("sdk");

export async function onEvent(hook: Hook): Promise<void> {
  switch (hook.event.hook_event_name) {
    case "PermissionRequest": {
      if (!isAttended()) return;
      // The mailbox comes before anything slow, so that it misses no event.
      const mailbox = openMailbox(hook);
      return (await import("./dialog.ts")).onDialog(hook, mailbox);
    }
    case "SessionStart":
      return (await import("./start.ts")).onSessionStart(hook);
    case "Stop": {
      tell(hook);
      if (!isAttended()) return;
      const mailbox = openMailbox(hook);
      hook.release();
      return (await import("./turn.ts")).onTurnEnd(hook, mailbox);
    }
    case "UserPromptSubmit": {
      tell(hook);
      if (isAttended()) noteTranscript(hook);
      const compactedAt = takeCompaction(hook);
      return compactedAt ? (await import("./start.ts")).afterCompaction(hook, compactedAt) : undefined;
    }
    case "PostToolUse":
    case "PostToolBatch":
    case "SubagentStop":
      return tell(hook);
    case "SessionEnd":
      tell(hook, "session");
      return (await import("./start.ts")).onSessionEnd(hook);
  }
}
