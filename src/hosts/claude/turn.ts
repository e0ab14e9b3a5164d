// A turn that ends by asking is a notice: Claude Code tells its model that a hook's text is not the person's.
import * as v from "valibot";
import { endsByAsking } from "../../core/prose/index.ts";
import type { Hook } from "../shared/hooks/hook.ts";
import { showTurn } from "../shared/hooks/waiting.ts";
import { AGENT, TITLE } from "./names.ts";
import { Transcript } from "./transcript.ts";

export function onTurnEnd(hook: Hook, mailbox: string): Promise<void> {
  const said = v.parse(v.string(), hook.event.last_assistant_message);
  // The end of a background job starts a turn with a prompt of its own. That answers no question.
  let isWoken = false;
  return showTurn(hook, mailbox, {
    ...new Transcript(hook.event).told(said),
    agent: AGENT,
    said,
    where: TITLE,
    endAt({ hook_event_name: name, prompt, last_assistant_message: next }) {
      if (name === "UserPromptSubmit") {
        if (!String(prompt).startsWith("<task-notification>")) return "answered";
        isWoken = true;
      }
      const isReplaced = name === "SessionEnd" || (name === "Stop" && endsByAsking(String(next)));
      return isWoken && !isReplaced && endsByAsking(said) ? undefined : "withdrawn";
    },
  });
}
