// From journal entries to requests. The live store applies its own entries here too.

import { safeParse } from "valibot";
import { TOOL_NAME } from "../core/declaration.ts";
import { fitsForm } from "../core/draft.ts";
import { isObject } from "../core/json.ts";
import { plural } from "../core/text.ts";
import type { Outcome } from "../core/types.ts";
import { Format1 } from "./format-1.ts";
import { FORMAT, type JournalEntry, JournalEntrySchema, requestIdOf } from "./journal.ts";
import type { RequestState } from "./requests.ts";
import { freshState } from "./requests.ts";

export interface Replay {
  items: Map<string, RequestState>;
  /** How many entries were passed over, by cause. */
  damaged: number;
  newer: number;
}

/** Stands in for an outcome that reached the asker but not the journal, so that nobody answers a second time. */
export const UNRECORDED: Outcome = { status: "handed", via: "unrecorded" };

/** The item after one entry, or undefined if the entry does not fit it. */
export function applyEntry(item: RequestState | undefined, entry: JournalEntry): RequestState | undefined {
  if (entry.op === "asked") {
    const { request, callId } = entry;
    return { ...freshState(request), callIds: callId ? [callId] : [] };
  }
  if (!item) return undefined;
  switch (entry.op) {
    case "joined":
      return { ...item, callIds: [...item.callIds, entry.callId] };
    case "draft":
      if (!fitsForm(item.request, entry.draft)) return undefined;
      return item.outcome && item.outcome !== UNRECORDED ? item : { ...item, draft: entry.draft };
    case "settled": {
      const { status, via, replacement, draft, contextChanged } = entry;
      if (!fitsForm(item.request, draft) || (replacement && !fitsForm(item.request, replacement))) return undefined;
      if (item.outcome && item.outcome !== UNRECORDED && !entry.changes) return item;
      return {
        ...item,
        draft,
        queued: undefined,
        outcome: { status, via, ...(replacement && { replacement }), ...(contextChanged && { contextChanged }) },
      };
    }
    case "delivered":
      return { ...item, outcome: item.outcome ?? UNRECORDED, delivered: true };
    case "reopened":
      return { ...item, outcome: undefined, delivered: false, queued: undefined };
    case "reviewed":
      return { ...item, reviewed: true };
  }
}

/** A journal has each version of a document once, in the request that showed it. */
export function withoutLastText(entry: JournalEntry): JournalEntry {
  if (entry.op !== "asked" || !entry.request.lastRound) return entry;
  return { ...entry, request: { ...entry.request, lastRound: { ...entry.request.lastRound, context: undefined } } };
}

function withLastText(item: RequestState, items: Replay["items"]): RequestState {
  const { lastRound } = item.request;
  if (!lastRound) return item;
  const context = items.get(lastRound.id)?.request.context;
  return { ...item, request: { ...item.request, lastRound: { ...lastRound, context } } };
}

/** The message for a journal that was not read whole. `where` names it. */
export function passedOverText({ damaged, newer }: Replay, where: string): string | undefined {
  const causes = [
    damaged > 0 && `${damaged} damaged`,
    newer > 0 && `${newer} from a later version of pi-ask-anywhere`,
  ].filter(Boolean);
  if (causes.length === 0) return undefined;
  return `Passed over ${plural(damaged + newer, `${TOOL_NAME} record`)} in ${where} (${causes.join(", ")}). The rest loaded.`;
}

export function replay(stored: readonly unknown[]): Replay {
  const result: Replay = { items: new Map(), damaged: 0, newer: 0 };
  const format1 = new Format1();
  const take = (data: unknown): boolean => {
    if (!isObject(data) || (data.v !== FORMAT && data.v !== 1)) return false;
    const { success, output: entry } = safeParse(JournalEntrySchema, data.v === 1 ? format1.upgrade(data) : data);
    if (!success) return false;
    const id = requestIdOf(entry);
    const item = applyEntry(result.items.get(id), entry);
    if (item) result.items.set(id, entry.op === "asked" ? withLastText(item, result.items) : item);
    // Drafts and deliveries are known from outside the record proper, so they may be about another branch.
    return item !== undefined || (!result.items.has(id) && (entry.op === "draft" || entry.op === "delivered"));
  };
  for (const data of stored) {
    if (isObject(data) && typeof data.v === "number" && data.v > FORMAT) result.newer++;
    else if (!take(data)) result.damaged++;
  }
  return result;
}
