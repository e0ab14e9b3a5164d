// A run without an interface waiting for someone to answer in the inbox.

import type { Asker } from "../../../asking/asker.ts";
import type { WaitEnd } from "../../../asking/waiters.ts";
import type { Form, Request } from "../../../core/types.ts";
import type { Store } from "../../../store/store.ts";
import { whenEnded } from "../../../system/process.ts";
import { stayAlive } from "../../shared/lifetime.ts";
import type { Publishing } from "../inbox/publishing.ts";

/** A subagent waits for `seconds`, and only while its parent runs. */
export interface Patience {
  parent: string;
  seconds: number;
}

/** However short the wait is set, someone who has begun to answer may pause for this long. */
const PAUSE_SECONDS = 120;

/** Each change to the draft starts the time afresh. Returns the way to stop. */
function whenPatienceEnds(store: Store, id: string, { parent, seconds }: Patience, giveUp: () => void): () => void {
  let timer = setTimeout(giveUp, seconds * 1000);
  const unwatch = whenEnded(parent, giveUp);
  const unsubscribe = store.subscribe((change) => {
    if (change.type !== "edited" || change.id !== id) return;
    clearTimeout(timer);
    timer = setTimeout(giveUp, Math.max(seconds, PAUSE_SECONDS) * 1000);
  });
  return () => {
    clearTimeout(timer);
    unwatch();
    unsubscribe();
  };
}

interface InboxCall {
  asker: Asker;
  publishing: Publishing;
  form: Form;
  callId: string;
  signal?: AbortSignal;
  /** Without it there is no limit. */
  patience?: Patience;
  /** The question is in the inbox. */
  onPublished(): void;
}

/** Without `end`, nobody answered in time or the inbox cannot be used, and the request is still open. */
export async function waitInInbox(call: InboxCall): Promise<{ request: Request; end?: WaitEnd }> {
  const { asker, publishing, form, callId, signal, patience } = call;
  const { store } = asker;
  const publisher = publishing.publisher();
  const unanswered = new AbortController();
  const either = AbortSignal.any([unanswered.signal, ...(signal ? [signal] : [])]);
  const { request, end } = asker.askAndWait(form, { callId, signal: either });
  const { id } = request;
  const giveUp = (): void => {
    // A reply whose file event is still on its way came in time.
    publisher.takeReplies();
    if (store.getOpen(id)) unanswered.abort();
  };
  const stop = patience ? whenPatienceEnds(store, id, patience, giveUp) : stayAlive();
  if (publisher.isPublished(id)) call.onPublished();
  else giveUp();
  const ended = await end.finally(stop);
  return unanswered.signal.aborted ? { request } : { request, end: ended };
}
