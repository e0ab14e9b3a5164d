// One wait of an agent, in the inbox for as long as it lasts. It ends with this process.
import type { Draft, Form, Outcome } from "../core/types.ts";
import type { RequestState } from "../store/requests.ts";
import { chatMemory } from "./chat-memory.ts";
import { type FileSessionOptions, openFileSession } from "./file-session.ts";

export interface Stop {
  /** Resolves to the request once the person has answered or dismissed it in the inbox, or else to undefined. */
  answered: Promise<RequestState | undefined>;
  /**
   * It ended in the client. `draft` is what the person answered there, where the client tells that. With
   * `awaitsReceipt`, this takes the place of an answer from the inbox, whose sender is told that it came too late.
   */
  endInClient(status: Outcome["status"], draft?: Draft): Promise<void>;
  /** Takes it out of the inbox, with this outcome if it is still open. Resolves when the last notification is out. */
  close(outcome?: Outcome): Promise<void>;
  /** What has been entered in the inbox, while the request is open. */
  draft(): Draft | undefined;
  /** The person is busy with it in the client, so the wait before it rings starts anew. */
  touch(): void;
}

export interface StopOptions
  extends Pick<FileSessionOptions, "data" | "settings" | "warn" | "who" | "awaitsReceipt" | "projectDir"> {
  /** When the person last sent the client a message, as an ISO time. Entries from before it are only offered. */
  promptedAt?: string;
  /** What the request starts from. */
  draft?: Draft;
}

/**
 * Publishes the form. `who.chat` names the client's session, whose earlier questions a question follows on from.
 * The `stops` setting is the caller's to check.
 */
export function openStop(form: Form, { promptedAt, draft, ...options }: StopOptions): Stop {
  const { agent, chat } = options.who;
  const memory = chat && !form.kind ? chatMemory(options.data, agent, chat) : undefined;
  const isBeforeMessage = (earlier: string): boolean =>
    promptedAt !== undefined && promptedAt > (store.get(earlier)?.request.askedAt ?? "");
  const session = openFileSession({ ...options, journal: memory?.journal, isBeforeMessage });
  const { asker } = session;
  const { store, outbox } = asker;
  const { request, end } = asker.askAndWait(form, { draft });
  const { id } = request;
  let isClosed = false;
  const remember = (): void => {
    // No later asker is to deliver it.
    outbox.confirm(id);
    if (store.get(id)?.outcome) memory?.save();
  };
  const close = async (settle: () => void): Promise<void> => {
    if (isClosed) return;
    isClosed = true;
    settle();
    remember();
    await session.close();
  };
  return {
    answered: end.then((item) => {
      if (typeof item === "string" || isClosed) return undefined;
      // The client's next question may come before this one is closed.
      remember();
      return item;
    }),
    endInClient: (status, given) =>
      close(() => {
        if (options.awaitsReceipt) store.reopen(id);
        asker.endInClient(id, status, given);
      }),
    close: (outcome) => close(() => outcome && store.settle(id, outcome)),
    draft: () => store.getOpen(id)?.draft,
    touch: () => asker.publisher?.postponeRing(id),
  };
}
