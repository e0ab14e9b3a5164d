// What the commands that name one request share.

import { HELD, queuedText } from "../../core/endings.ts";
import { brief } from "../../core/text.ts";
import type { Submitted } from "../../core/types.ts";
import type { Inbox } from "../../inbox/inbox.ts";
import type { RequestState } from "../../store/requests.ts";
import { print, UsageError } from "./command.ts";

/** The name of this surface in an outcome. */
export const VIA = "command";

export function findRequest(inbox: Inbox, id: string | undefined): RequestState {
  if (!id?.trim()) throw new UsageError("The request's id is missing. ask-anywhere list shows the ids.");
  const [item, ...others] = inbox.named(id.trim().toLowerCase());
  if (!item) throw new Error(`No request has the id "${brief(id, 40)}". ask-anywhere list shows the ids.`);
  if (others.length === 0) return item;
  const ids = [item, ...others].map(({ request }) => request.id);
  throw new Error(`Several sessions ask "${brief(id, 40)}". Name one of them: ${ids.join(", ")}.`);
}

/** Prints what came of the submission, or throws why it was refused. */
export function report(submitted: Submitted, item: RequestState | undefined): void {
  if (submitted.state === "refused") throw new Error(submitted.message);
  if (submitted.state === "queued") print(`Queued\n${queuedText(submitted.resume)}`);
  else print(item?.held ? `Sent\n${HELD}` : "Sent");
}
