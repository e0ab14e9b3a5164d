// A turn that ends by asking is a reply in the inbox. Its answer arrives as the person's own message.

import type { SessionShutdownEvent } from "@earendil-works/pi-coding-agent";
import { saidSince } from "../../../asking/reason.ts";
import { endsByAsking } from "../../../core/prose/index.ts";
import { resultOf } from "../../../core/result.ts";
import { listsTurn, replyForm } from "../../../core/stops/forms.ts";
import { errorText } from "../../../core/text.ts";
import type { Draft, Outcome } from "../../../core/types.ts";
import type { RequestState } from "../../../store/requests.ts";
import { hasEndedByItself, momentsIn, toldIn } from "../branch/told.ts";
import { sendAsPerson } from "../delivery/courier.ts";
import { withPictures } from "../delivery/pictures.ts";
import type { Runtime } from "../runtime.ts";
import { Slot } from "./slot.ts";

/** A reload ends every stop, and loads this module anew. Only `globalThis` can carry the open reply across. */
const RELOADED = Symbol.for("pi-ask-anywhere/reply");
const shared = globalThis as { [RELOADED]?: { session: string; message: string; draft: Draft } };

/** Whether an outcome was given beside the transcript. One from the inbox brings its own draft, from any terminal. */
function isFromHere({ via, replacement }: Outcome): boolean {
  return !replacement && (via === "terminal" || via === "dialogs");
}

/** Returns what the session calls when it closes. */
export function listReplies(runtime: Runtime): (event: SessionShutdownEvent) => Promise<void> {
  const { pi, ctx, store, settings } = runtime;
  const slot = new Slot(runtime);
  /** The person asked back from elsewhere, and waits there for whatever the model says. */
  let isAwaitedElsewhere = false;
  let startedAt = "";
  /** The listed turn asks, and the person has done nothing since. So it outlasts a run that a background job starts. */
  let isUnanswered = false;
  let listed = "";

  async function send({ request, draft, outcome }: RequestState): Promise<void> {
    if (!outcome || outcome.status === "cancelled") return;
    const packed = await withPictures(runtime, resultOf(request, draft, outcome));
    if (runtime.isOver) return;
    // Pi takes no message while it compacts. In the journal the reply outlasts a quit, and the courier sends it.
    if (!ctx.isIdle() && !runtime.isRunning) store.add(request, { origin: { kind: "prose" }, draft, outcome });
    else sendAsPerson(pi, packed, startedAt > request.askedAt);
    isAwaitedElsewhere = outcome.status === "clarify";
  }

  function onTurnEnded(): void {
    const branch = ctx.sessionManager.getBranch();
    const { messages } = saidSince(momentsIn(branch));
    const message = isAwaitedElsewhere ? messages.join("\n\n") : messages.at(-1);
    const hasAsked = store.open().some(({ request }) => request.askedAt >= startedAt);
    const facts = { isAskedBack: isAwaitedElsewhere, hasAsked };
    if (message && hasEndedByItself(branch) && listsTurn(settings.values.stops, message, facts)) list(message);
  }

  function list(message: string, draft?: Draft): void {
    listed = message;
    isUnanswered = endsByAsking(message);
    slot
      .open(replyForm(message), { prompt: toldIn(ctx.sessionManager.getBranch()).prompt }, draft)
      .then((item) => item && send(item))
      .catch((error) => runtime.warn(`A reply from the inbox was not sent: ${errorText(error)}`));
  }

  store.subscribe((change) => {
    if (change.type === "asked") isAwaitedElsewhere = false;
    const outcome = change.type === "settled" ? store.get(change.id)?.outcome : undefined;
    if (outcome) isUnanswered = false;
    if (outcome?.status === "clarify") isAwaitedElsewhere = !isFromHere(outcome);
  });
  pi.on("agent_settled", ({ aborted }) => {
    if (!aborted) onTurnEnded();
    isAwaitedElsewhere = false;
  });
  pi.on("resources_discover", ({ reason }) => {
    const open = shared[RELOADED];
    if (reason !== "reload" || !open) return;
    delete shared[RELOADED];
    if (open.session === ctx.sessionManager.getSessionId()) list(open.message, open.draft);
  });
  pi.on("input", () => void slot.end({ status: "handed", via: "message" }));
  pi.on("agent_start", () => {
    startedAt = new Date().toISOString();
    if (!isUnanswered) void slot.end();
  });
  pi.on("session_tree", () => void slot.end());
  return ({ reason }) => {
    const { draft } = slot;
    if (reason === "reload")
      shared[RELOADED] = draft && { session: ctx.sessionManager.getSessionId(), message: listed, draft };
    return slot.end(reason === "reload" ? { status: "withdrawn", via: "reload" } : undefined);
  };
}
