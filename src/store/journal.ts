// The store's record in the Pi session, and its replay. docs/security.md describes the format.

import { is } from "valibot";
import { emptyDraft } from "../core/draft.ts";
import { isObject, type JsonObject } from "../core/json.ts";
import { applyPatch, type Patch } from "../core/patch.ts";
import { type Outcome, OutcomeSchema, type Request, RequestSchema } from "../core/types.ts";
import { isForModel } from "./audience.ts";
import type { Item } from "./requests.ts";

export const FORMAT = 1;
export const JOURNAL_TYPE = "ask-anywhere";
/** The type of the message that carries a late result. */
export const MESSAGE_TYPE = "ask-anywhere-result";
export const TOOL_NAME = "ask_user";

export type JournalOp =
  | { op: "asked"; request: Request; callId?: string }
  | { op: "joined"; id: string; callId: string }
  | { op: "draft"; id: string; set: Patch }
  /** `replacement` is a patch on the empty draft. */
  | { op: "settled"; id: string; status: Outcome["status"]; via: string; replacement?: Patch }
  | { op: "reopened" | "reviewed"; id: string };

/** As much of a Pi session entry as the replay reads. */
export interface BranchEntry {
  type: string;
  customType?: string;
  data?: unknown;
  details?: unknown;
  message?: { role: string; toolName?: string; toolCallId?: string; details?: unknown };
}

export interface Replay {
  items: Map<string, Item>;
  /** How many entries were passed over, by cause. */
  damaged: number;
  newer: number;
}

function newItem(request: Request, callId?: string): Item {
  return { request, draft: emptyDraft(request), callIds: callId ? [callId] : [], delivered: false, reviewed: false };
}

function settled(item: Item, data: JsonObject): Item | undefined {
  const status = OutcomeSchema.entries.status.options.find((ending) => ending === data.status);
  const { via } = data;
  if (!status || typeof via !== "string") return undefined;
  if (item.outcome) return item;
  if (data.replacement === undefined) return { ...item, outcome: { status, via } };
  const replacement = applyPatch(item.request, emptyDraft(item.request), data.replacement);
  return replacement && { ...item, outcome: { status, via, replacement } };
}

/** The item after one entry, or undefined if the entry is damaged. The live store applies its own entries here too. */
export function applyOp(items: ReadonlyMap<string, Item>, data: JsonObject): Item | undefined {
  const callId = typeof data.callId === "string" ? data.callId : undefined;
  if (data.op === "asked") return is(RequestSchema, data.request) ? newItem(data.request, callId) : undefined;
  const item = items.get(data.id as string);
  if (!item) return undefined;
  switch (data.op) {
    case "joined":
      return callId === undefined ? undefined : { ...item, callIds: [...item.callIds, callId] };
    case "draft": {
      const draft = applyPatch(item.request, item.draft, data.set);
      return draft && { ...item, draft };
    }
    case "settled":
      return settled(item, data);
    case "reopened":
      return { ...item, outcome: undefined, delivered: false };
    case "reviewed":
      return { ...item, reviewed: true };
    default:
      return undefined;
  }
}

export function replay(branch: readonly BranchEntry[]): Replay {
  const result: Replay = { items: new Map(), damaged: 0, newer: 0 };
  const { items } = result;
  const undelivered = new Set<string>();
  const deliver = (carries: (item: Item) => boolean): void => {
    for (const id of undelivered) {
      const item = items.get(id);
      if (!item?.outcome || !carries(item)) continue;
      items.set(id, { ...item, delivered: true });
      undelivered.delete(id);
    }
  };
  const take = ({ type, customType, data, details, message }: BranchEntry): void => {
    if (type === "custom" && customType === JOURNAL_TYPE) {
      const item = isObject(data) && data.v === FORMAT ? applyOp(items, data) : undefined;
      if (item) items.set(item.request.id, item);
      else if (isObject(data) && typeof data.v === "number" && data.v > FORMAT) result.newer++;
      else result.damaged++;
      if (item && !item.delivered && isForModel(item)) undelivered.add(item.request.id);
    } else if (undelivered.size === 0) {
      // Nothing is on its way, so no message can be a delivery.
    } else if (type === "custom_message" && customType === MESSAGE_TYPE && isObject(details)) {
      deliver((item) => item.request.id === details.id);
    } else if (message?.role === "user") {
      deliver((item) => item.request.origin.kind === "prose");
    } else if (message?.toolName === TOOL_NAME && isObject(message.details) && message.details.status !== "pending") {
      if (message.details.status) deliver((item) => item.callIds.includes(message.toolCallId ?? ""));
    }
  };
  // This runs once, before the JIT has seen it, and there `forEach` is much quicker than an iterator.
  branch.forEach(take);
  return result;
}
