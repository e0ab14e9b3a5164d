// A turn that ends by asking is a notice: Claude Code tells its model that a hook's text is not the person's.
import * as v from "valibot";
import type { Hook } from "../shared/hooks/hook.ts";
import { showTurn } from "../shared/hooks/waiting.ts";
import { AGENT, TITLE } from "./names.ts";
import { Transcript } from "./transcript.ts";

export function onTurnEnd(hook: Hook, mailbox: string): Promise<void> {
  const said = v.parse(v.string(), hook.event.last_assistant_message);
  const { prompt } = new Transcript(hook.event).told();
  return showTurn(hook, mailbox, { agent: AGENT, said, prompt, where: TITLE, promptEvent: "UserPromptSubmit" });
}
