import type { Asker } from "../../../asking/asker.ts";
import { hasEntries } from "../../../core/draft.ts";
import { isEqual } from "../../../core/json.ts";
import { resultOf } from "../../../core/result.ts";
import type { Draft, Form, Request, Result } from "../../../core/types.ts";
import { isForModel } from "../../../store/audience.ts";
import type { JournalEntry } from "../../../store/journal.ts";
import { type Replay, replay, UNRECORDED } from "../../../store/replay.ts";
import { type RequestState, sentDraft } from "../../../store/requests.ts";
import type { Store } from "../../../store/store.ts";

/** What a reopened request starts from: the person's own draft, or else the answers that were sent. */
function keptDraft(item: RequestState): Draft {
  return hasEntries(item.draft) ? item.draft : sentDraft(item);
}

/** The entries that bring a request on the new branch up to date. `left` is how it stood on the old one. */
function entriesAfterMove(item: RequestState, left: RequestState): JournalEntry[] {
  const { id } = item.request;
  // After a failed write, the outcome is recorded later than its delivery, and the branch may end between the two.
  if (item.outcome === UNRECORDED && left.outcome && left.outcome !== UNRECORDED)
    return [{ op: "settled", id, ...left.outcome, draft: left.draft }];
  // The branch ends between an outcome and its delivery, and the person has since sent, changed or taken back that one.
  const isOutdated = left.delivered || !isEqual(left.outcome, item.outcome);
  const reopens = !item.delivered && isForModel(item) && isOutdated;
  const draft = keptDraft(left);
  const bringsDraft =
    (reopens || !item.outcome) && (hasEntries(draft) || !hasEntries(item.draft)) && !isEqual(draft, item.draft);
  const entries: JournalEntry[] = reopens ? [{ op: "reopened", id }] : [];
  return bringsDraft ? [...entries, { op: "draft", id, draft }] : entries;
}

/** Whether this call asked the request. Some providers reuse call ids, so the questions must match too. */
function wasAskedBy({ callIds, request }: RequestState, callId: string, form: Form): boolean {
  const asked = new Set(form.questions.map(({ question }) => question));
  return callIds.includes(callId) && request.questions.every(({ question }) => asked.has(question));
}

/** Whether `result` says what the request's outcome does. Pictures are left out, since a host adds to them. */
function endedWith({ request, draft, outcome }: RequestState, result: Result): boolean {
  const said = ({ status, answers, partial, note }: Result): string =>
    JSON.stringify([
      status,
      note,
      (answers ?? partial)?.map(({ question, selected, text }) => [question, selected, text]),
    ]);
  return outcome !== undefined && said(resultOf(request, draft, outcome)) === said(result);
}

/** The request that a tool call asked or joined. Where calls share an id, the call's `result` tells them apart. */
export function requestOfCall(store: Store, callId: string, result?: Result): RequestState | undefined {
  const items = store.all().filter((item) => item.callIds.includes(callId));
  return items.findLast((item) => items.length === 1 || !result || endedWith(item, result));
}

export class Moves {
  readonly #asker: Asker;
  /** The latest state of requests on branches that were left. */
  readonly #left = new Map<string, RequestState>();

  constructor(asker: Asker) {
    this.#asker = asker;
  }

  /** Loads the journal, which may now be another branch. `parent` is the journal that a fork was made from. */
  restore(parent: readonly unknown[] = []): Replay {
    const { store } = this.#asker;
    for (const item of [...replay(parent).items.values(), ...store.all()]) this.#leave(item);
    return this.#asker.load(() => {
      for (const item of store.all()) {
        const left = this.#left.get(item.request.id);
        for (const entry of left ? entriesAfterMove(item, left) : []) store.apply(entry);
      }
    });
  }

  /** Opens the request of a call that is on the branch without one: as it was on the branch that was left, if it was. */
  reopenCall(callId: string, form: Form): Request {
    const { store } = this.#asker;
    const left = [...this.#left.values()].findLast(
      (item) => !store.get(item.request.id) && wasAskedBy(item, callId, form),
    );
    if (!left) return this.#asker.ask(form, { callId });
    return store.add(left.request, { ...left.request, callId, draft: keptDraft(left) });
  }

  /** Opens a settled request again, with its answers filled in. */
  reopen(item: RequestState): void {
    this.#leave(item);
    this.#asker.store.reopen(item.request.id, keptDraft(item));
  }

  /** A secret that was sent on the branch stays, since the person may go back there. */
  #leave(item: RequestState): void {
    this.#left.set(item.request.id, item);
    if (item.outcome) this.#asker.store.spareSecrets(item);
  }
}
