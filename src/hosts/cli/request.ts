// What the commands that name one request share.

import { queuedText } from "../../core/endings.ts";
import { brief } from "../../core/text.ts";
import type { Submitted } from "../../core/types.ts";
import { JoinedInbox } from "../../links/joined.ts";
import type { RequestState } from "../../store/requests.ts";
import { loadSettings } from "../shared/settings-file.ts";
import { type Context, print, UsageError, warn } from "./command.ts";

/** The name of this surface in an outcome. */
export const VIA = "command";

/** The inbox, for a command that answers. */
export function openInbox({ agentDir, data }: Context): JoinedInbox {
  return new JoinedInbox({ data, warn, settings: loadSettings(agentDir, warn) });
}

/** Runs `use` on the request with this id, and then closes the inbox. Only a linked request's id starts its link. */
export async function withRequest(
  inbox: JoinedInbox,
  written: string | undefined,
  use: (item: RequestState) => void | Promise<void>,
): Promise<void> {
  const id = written?.trim().toLowerCase();
  if (!id) throw new UsageError("The request's id is missing. ask-anywhere list shows the ids.");
  try {
    await inbox.connect({ id });
    await use(findRequest(inbox, id));
  } finally {
    inbox.close();
  }
}

function findRequest(inbox: JoinedInbox, id: string): RequestState {
  const [item, ...others] = inbox.named(id);
  if (!item)
    throw new Error(
      inbox.downLinks()[0] ?? `No request has the id "${brief(id, 40)}". ask-anywhere list shows the ids.`,
    );
  if (others.length === 0) return item;
  const ids = [item, ...others].map(({ request }) => request.id);
  throw new Error(`Several sessions ask "${brief(id, 40)}". Name one of them: ${ids.join(", ")}.`);
}

/** Prints what came of the submission, or throws why it was refused. */
export function report(submitted: Submitted): void {
  if (submitted.state === "refused") throw new Error(submitted.message);
  print(submitted.state === "queued" ? `Queued\n${queuedText(submitted)}` : "Sent");
}
