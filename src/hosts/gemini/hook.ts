// Gemini CLI's hook events. setup.ts registers each of these. It shows no dialog while a hook runs, so none is held.
import type { Hook } from "../shared/hooks/hook.ts";
import { noteTranscript, openMailbox, tell } from "../shared/hooks/mailbox.ts";
import { QUESTION_TOOL } from "./names.ts";

export async function onEvent(hook: Hook): Promise<void> {
  switch (hook.event.hook_event_name) {
    case "Notification": {
      const mailbox = openMailbox(hook);
      hook.release();
      return (await import("./notices.ts")).onDialog(hook, mailbox);
    }
    case "AfterAgent": {
      tell(hook);
      const mailbox = openMailbox(hook);
      hook.release();
      return (await import("./notices.ts")).onTurnEnd(hook, mailbox);
    }
    case "SessionStart":
      return (await import("../shared/hooks/start.ts")).tellDecisions(hook);
    case "AfterTool":
      tell(hook);
      if (hook.event.tool_name !== QUESTION_TOOL) return;
      hook.release();
      return (await import("./answers.ts")).onAnswers(hook);
    case "BeforeAgent":
      tell(hook);
      return noteTranscript(hook);
    case "SessionEnd":
      return tell(hook);
  }
}
