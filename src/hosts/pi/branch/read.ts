// Reads a branch of a Pi session as journal entries.
import type { SessionEntry } from "@earendil-works/pi-coding-agent";
import { TOOL_NAME } from "../../../core/declaration.ts";
import { isObject, type JsonObject } from "../../../core/json.ts";
import { FORMAT } from "../../../store/journal.ts";

export const JOURNAL_TYPE = "ask-anywhere";
/** The type of the message that carries a late result. */
export const MESSAGE_TYPE = "ask-anywhere-result";

/** The request that an entry of ours names, before the entry is checked. */
export function namedRequestId({ id, request }: JsonObject): unknown {
  return isObject(request) ? request.id : id;
}

/** Whether a call's result, by its details, carries the request's outcome. */
export function hasOutcome(details: unknown): boolean {
  return isObject(details) && details.status !== undefined && details.status !== "pending";
}

/** Whether the person has sent a message since the request ended. */
export function isBeforeMessage(branch: readonly SessionEntry[], id: string): boolean {
  const last = branch.findLast((entry) =>
    entry.type === "message"
      ? entry.message.role === "user"
      : entry.type === "custom" && isObject(entry.data) && entry.data.op === "settled" && entry.data.id === id,
  );
  return last?.type !== "custom";
}

/** The calls of one message that have one id. Most providers give each its own. */
interface SameIdCalls {
  requests: unknown[];
  /** The requests that a result names as pending. A result with an outcome names none, so it stands for the others. */
  pending: unknown[];
  /** An outcome came before any request's entry, as it can after a failed write. */
  isAhead: boolean;
}

/** Our entries on the branch, with a `delivered` entry wherever one of Pi's messages carries an outcome. */
export function readBranch(branch: readonly SessionEntry[]): unknown[] {
  const stored: unknown[] = [];
  /** By call id, which some providers reuse: so a call is forgotten when a later message uses its id. */
  const calls = new Map<unknown, SameIdCalls>();
  /** The `delivered` entries that rest on a call's result. */
  const proofs = new Map<unknown, { id: unknown; call: SameIdCalls }>();
  /** Requests from /ask. Their outcome is the person's next message. */
  const fromProse = new Set<unknown>();
  const awaitingMessage = new Set<unknown>();
  const deliver = (id: unknown): void => void stored.push({ v: FORMAT, op: "delivered", id });
  const callOf = (callId: unknown): SameIdCalls => {
    const call = calls.get(callId) ?? { requests: [], pending: [], isAhead: false };
    calls.set(callId, call);
    return call;
  };
  const deliverBy = (call: SameIdCalls): void => {
    for (const id of call.requests.filter((each) => typeof each === "string")) {
      deliver(id);
      proofs.set(stored.at(-1), { id, call });
    }
  };
  const takeResult = (call: SameIdCalls, details: unknown): void => {
    if (!isObject(details)) return;
    if (!hasOutcome(details)) call.pending.push(details.id);
    // A call that only came for an answer joins no request, and its result names the one that it took.
    else if (details.id !== undefined && details.status !== "withdrawn") deliver(details.id);
    else {
      call.isAhead = call.requests.length === 0;
      deliverBy(call);
    }
  };
  const takeOurs = (data: JsonObject): void => {
    const { op, callId, request } = data;
    const id = namedRequestId(data);
    const call = callId === undefined ? undefined : callOf(callId);
    call?.requests.push(id);
    if (call?.isAhead) deliverBy(call);
    if (isObject(request) && isObject(request.origin) && request.origin.kind === "prose") fromProse.add(id);
    if (op === "settled" && fromProse.has(id)) awaitingMessage.add(id);
    if (op === "reopened") awaitingMessage.delete(id);
  };
  for (const entry of branch) {
    if (entry.type === "message") {
      const { message } = entry;
      if (message.role === "user") {
        for (const id of awaitingMessage) deliver(id);
        awaitingMessage.clear();
      } else if (message.role === "assistant") {
        for (const part of message.content) if (part.type === "toolCall") calls.delete(part.id);
      } else if (message.role === "toolResult" && message.toolName === TOOL_NAME) {
        takeResult(callOf(message.toolCallId), message.details);
      }
    } else if (entry.type === "custom" && entry.customType === JOURNAL_TYPE) {
      stored.push(entry.data);
      if (isObject(entry.data)) takeOurs(entry.data);
    } else if (entry.type === "custom_message" && entry.customType === MESSAGE_TYPE && isObject(entry.details)) {
      deliver(entry.details.id);
    }
  }
  return stored.filter((entry) => {
    const proof = proofs.get(entry);
    return !proof?.call.pending.includes(proof.id);
  });
}
