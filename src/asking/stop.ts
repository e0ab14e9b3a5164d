// One wait of an agent, in the inbox for as long as it lasts. Nothing is stored, so it ends with this process.
import type { Draft, Form, Outcome } from "../core/types.ts";
import type { RequestState } from "../store/requests.ts";
import { type FileSessionOptions, openFileSession } from "./file-session.ts";

export interface Stop {
  /** Resolves to the request once the person has answered or dismissed it in the inbox, or else to undefined. */
  answered: Promise<RequestState | undefined>;
  /** It ended in the client. `draft` is what the person answered there, where the client tells that. */
  endInClient(status: Outcome["status"], draft?: Draft): Promise<void>;
  /** Takes it out of the inbox, with this outcome if it is still open. Resolves when the last notification is out. */
  close(outcome?: Outcome): Promise<void>;
  /** The person is busy with it in the client, so the wait before it rings starts anew. */
  touch(): void;
}

export type StopOptions = Pick<FileSessionOptions, "data" | "settings" | "warn" | "who">;

/** Publishes the form. `who.chat` names the client's session. The `stops` setting is the caller's to check. */
export function openStop(form: Form, options: StopOptions): Stop {
  const session = openFileSession(options);
  const { asker } = session;
  const { request, end } = asker.askAndWait(form);
  const { id } = request;
  /** The outcome, if the caller gave it. */
  let own: Outcome | undefined;
  const close = (settle: () => void): Promise<void> => {
    if (asker.store.getOpen(id)) {
      settle();
      own = asker.store.get(id)?.outcome;
    }
    return session.close();
  };
  return {
    answered: end.then((item) => (typeof item === "string" || item.outcome === own ? undefined : item)),
    endInClient: (status, draft) => close(() => asker.endInClient(id, status, draft)),
    close: (outcome) => close(() => outcome && asker.store.settle(id, outcome)),
    touch: () => asker.publisher?.postponeRing(id),
  };
}
