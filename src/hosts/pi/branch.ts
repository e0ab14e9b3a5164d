// Reads a branch of a Pi session as journal entries.
import type { SessionEntry } from "@earendil-works/pi-coding-agent";
import { TOOL_NAME } from "../../core/declaration.ts";
import { isObject, type JsonObject } from "../../core/json.ts";
import { FORMAT } from "../../store/journal.ts";

export const JOURNAL_TYPE = "ask-anywhere";
/** The type of the message that carries a late result. */
export const MESSAGE_TYPE = "ask-anywhere-result";

/** The request that an entry of ours names, before the entry is checked. */
export function requestIdOf({ id, request }: JsonObject): unknown {
  return isObject(request) ? request.id : id;
}

/** Whether a call's result, by its details, carries the request's outcome. */
export function hasOutcome(details: unknown): boolean {
  return isObject(details) && details.status !== undefined && details.status !== "pending";
}

/** Our entries on the branch, with a `delivered` entry wherever one of Pi's messages carries an outcome. */
export function readBranch(branch: readonly SessionEntry[]): unknown[] {
  const stored: unknown[] = [];
  /** By call id, which some providers reuse: so a call is forgotten when its id is used again. */
  const calls = new Map<unknown, { request?: unknown; hasOutcome?: boolean }>();
  /** Requests from /ask. Their outcome is the person's next message. */
  const fromProse = new Set<unknown>();
  const awaitingMessage = new Set<unknown>();
  const deliver = (id: unknown): void => void stored.push({ v: FORMAT, op: "delivered", id });
  // After a failed write, a call's entry can follow its result.
  const learn = (callId: unknown, fact: { request: unknown } | { hasOutcome: boolean }): void => {
    const call = { ...calls.get(callId), ...fact };
    calls.set(callId, call);
    if (call.hasOutcome && typeof call.request === "string") deliver(call.request);
  };
  const takeOurs = (data: JsonObject): void => {
    const { op, callId, request } = data;
    const id = requestIdOf(data);
    if (callId !== undefined) learn(callId, { request: id });
    if (isObject(request) && isObject(request.origin) && request.origin.kind === "prose") fromProse.add(id);
    if (op === "settled" && fromProse.has(id)) awaitingMessage.add(id);
    if (op === "reopened") awaitingMessage.delete(id);
  };
  // This runs once, before the JIT has seen it, and there `forEach` is much quicker than an iterator.
  branch.forEach((entry) => {
    if (entry.type === "message") {
      const { message } = entry;
      if (message.role === "user" && awaitingMessage.size > 0) {
        awaitingMessage.forEach(deliver);
        awaitingMessage.clear();
      } else if (message.role === "assistant" && calls.size > 0) {
        message.content.forEach((part) => void (part.type === "toolCall" && calls.delete(part.id)));
      } else if (message.role === "toolResult" && message.toolName === TOOL_NAME) {
        learn(message.toolCallId, { hasOutcome: hasOutcome(message.details) });
      }
    } else if (entry.type === "custom" && entry.customType === JOURNAL_TYPE) {
      stored.push(entry.data);
      if (isObject(entry.data)) takeOurs(entry.data);
    } else if (entry.type === "custom_message" && entry.customType === MESSAGE_TYPE && isObject(entry.details)) {
      deliver(entry.details.id);
    }
  });
  return stored;
}
