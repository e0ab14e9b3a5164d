// The inbox as a list to choose from, in Pi and in the command.

import { ageText } from "../core/age.ts";
import type { RequestState } from "../store/requests.ts";
import { stateText, summaryOf } from "./words.ts";

/** Ids: those that hold an agent up first, then the open, then the queued. Within each, an asker's stand together. */
export function inListOrder(items: RequestState[], isAwaited: (id: string) => boolean): string[] {
  const rank = ({ request, queued }: RequestState): number => (queued ? 2 : Number(!isAwaited(request.id)));
  const groups = Map.groupBy(
    items.toSorted((a, b) => rank(a) - rank(b)),
    (item) => `${rank(item)} ${item.chat}`,
  );
  return [...groups.values()].flatMap((group) => group.map(({ request }) => request.id));
}

export function rowOf(
  item: RequestState,
  isAwaited: boolean,
  asker: string,
): { group: string; label: string; description: string } {
  const { request, source } = item;
  const state = source || isAwaited || item.queued ? stateText(item, isAwaited) : "open";
  return {
    group: source ? asker : "This session",
    label: summaryOf(request),
    description: `${ageText(request.askedAt)} · ${state}`,
  };
}
