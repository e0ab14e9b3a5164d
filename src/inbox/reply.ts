// Replying to a request of another process, and learning what came of it.

import { errorText } from "../core/text.ts";
import type { Submitted } from "../core/types.ts";
import { WORDS } from "../core/words.ts";
import type { RequestState } from "../store/requests.ts";
import type { Folder } from "./folder.ts";
import type { Reply } from "./format.ts";
import type { Listing } from "./listing.ts";
import { endingText } from "./words.ts";

/** An asker that runs and has not acknowledged by then is suspended or stuck. Its reply stays queued. */
const PATIENCE_MS = 5000;
/** The asker's death makes no file event, so the wait also looks by itself. */
const LOOK_EVERY_MS = 250;

/** Why a request that has an outcome takes no other. */
export function tooLate({ request, draft, outcome, queued }: RequestState): Extract<Submitted, { state: "refused" }> {
  const how = outcome ? ` ${endingText(request, draft, outcome)}` : "";
  return { state: "refused", message: `${queued ? "An answer is already queued." : WORDS.notOpen}${how}` };
}

/** Undefined while a running asker has yet to take the reply. */
function verdict(listing: Listing, token: string, isPatient: boolean): Submitted | undefined {
  const { entry, item } = listing;
  if (entry?.refused?.token === token) {
    const { token: _, ...refusal } = entry.refused;
    return { state: "refused", ...refusal };
  }
  if (!entry) return listing.token === token ? { state: "sent" } : tooLate(item);
  if (isPatient && item.source?.running && entry.taken?.token !== token) return undefined;
  if (listing.token === token || entry.taken?.token === token) return { state: "queued", ...item.queued };
  return item.outcome ? tooLate(item) : { state: "refused", message: "The agent did not take the answer." };
}

/** False if another reply has come since `seen`. Of several first replies, exactly one is placed. */
function place(folder: Folder, { stem, item, token: seen }: Listing, reply: Reply): boolean {
  const there = folder.read(stem, "reply", item.request);
  if (!there && !folder.isDamaged(stem, "reply")) return folder.create(stem, "reply", reply);
  if (there && there.token !== seen) return false;
  folder.replace(stem, "reply", reply);
  return true;
}

/** `look` reads the request's files again. */
export async function sendReply(folder: Folder, seen: Listing, reply: Reply, look: () => Listing): Promise<Submitted> {
  const { stem } = seen;
  try {
    if (!place(folder, seen, reply)) {
      const listing = look();
      return listing.item.outcome
        ? tooLate(listing.item)
        : { state: "refused", message: "Another answer is on its way." };
    }
  } catch (error) {
    return { state: "refused", message: `The answer could not be saved in the inbox: ${errorText(error)}.` };
  }
  const deadline = performance.now() + PATIENCE_MS;
  return new Promise((resolve) => {
    const check = (): void => {
      const listing = look();
      const submitted = verdict(listing, reply.token, performance.now() < deadline);
      if (!submitted) return;
      clearInterval(timer);
      unwatch();
      const isUnheard = submitted.state === "queued" && seen.item.request.kind === "approval";
      // The request may have ended just before the reply was placed.
      if (!listing.entry || isUnheard) folder.remove(stem, "reply");
      resolve(isUnheard ? { state: "refused", message: WORDS.notAwaited } : submitted);
    };
    const timer = setInterval(check, LOOK_EVERY_MS);
    const unwatch = folder.watch((changed) => changed === stem && check(), check);
    check();
  });
}
