import { emptyDraft } from "../../core/draft.ts";
import type { RequestState, Requests } from "../../store/requests.ts";
import { type Context, parse, print, refuseAgent } from "./command.ts";
import { openInbox, report, VIA, withRequest } from "./request.ts";

export async function run(context: Context): Promise<void> {
  const [id] = parse(context.args, {}, 1).positionals;
  refuseAgent("Only the person may dismiss a question.");
  const inbox = openInbox(context);
  await withRequest(inbox, id, (item) => cancel(inbox, item));
}

async function cancel(inbox: Requests, { request, outcome, queued }: RequestState): Promise<void> {
  if (!queued || outcome?.status === "cancelled") {
    // No screen shows the draft here, so nothing of it goes along.
    const submitted = await inbox.submit(request.id, {
      intent: "cancel",
      via: VIA,
      replacement: emptyDraft(request),
      changes: true,
    });
    return request.kind && submitted.state === "sent"
      ? print("Dismissed\nThe agent still waits in its own window.")
      : report(submitted);
  }
  const refusal = await inbox.takeBack(request.id);
  if (refusal) throw new Error(refusal);
  print("Taken back\nThe question is open again. To dismiss it, cancel it once more.");
}
