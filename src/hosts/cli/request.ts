// What the commands that name one request share.

import { queuedText } from "../../core/endings.ts";
import { brief } from "../../core/text.ts";
import type { Submitted } from "../../core/types.ts";
import { Inbox } from "../../inbox/inbox.ts";
import type { RequestState } from "../../store/requests.ts";
import { agentMark } from "../../system/agent-marks.ts";
import { type Context, print, UsageError, warn } from "./command.ts";
import { loadSettings } from "./settings.ts";

/** The name of this surface in an outcome. */
export const VIA = "command";

/** The inbox, for a command that answers. */
export async function openInbox({ agentDir, data }: Context): Promise<Inbox> {
  return new Inbox({ data, warn, settings: await loadSettings(agentDir) });
}

/** Throws if an agent's tool runs this command, so that a model cannot settle a question by accident. */
export function refuseAgent(advice: string): void {
  const mark = agentMark();
  if (mark) throw new Error(`An agent runs this command (${mark} is set), so nothing was changed. ${advice}`);
}

export function findRequest(inbox: Inbox, id: string | undefined): RequestState {
  if (!id?.trim()) throw new UsageError("The request's id is missing. ask-anywhere list shows the ids.");
  const [item, ...others] = inbox.named(id.trim().toLowerCase());
  if (!item) throw new Error(`No request has the id "${brief(id, 40)}". ask-anywhere list shows the ids.`);
  if (others.length === 0) return item;
  const ids = [item, ...others].map(({ request }) => request.id);
  throw new Error(`Several sessions ask "${brief(id, 40)}". Name one of them: ${ids.join(", ")}.`);
}

/** Prints what came of the submission, or throws why it was refused. */
export function report(submitted: Submitted): void {
  if (submitted.state === "refused") throw new Error(submitted.message);
  print(submitted.state === "queued" ? `Queued\n${queuedText(submitted)}` : "Sent");
}
