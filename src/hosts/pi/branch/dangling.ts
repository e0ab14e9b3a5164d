// Calls that have no result, or none that still holds, because Pi was killed or the person went back in the tree.
import type { ToolCall } from "@earendil-works/pi-ai";
import type { ContextEvent, SessionEntry } from "@earendil-works/pi-coding-agent";
import { attempt } from "../../../core/attempt.ts";
import { readCall } from "../../../core/call/read.ts";
import { TOOL_NAME } from "../../../core/declaration.ts";
import { isObject, type JsonObject } from "../../../core/json.ts";
import { pendingResult, resultOf } from "../../../core/result.ts";
import { isForModel } from "../../../store/audience.ts";
import type { Store } from "../../../store/store.ts";
import type { Runtime } from "../runtime.ts";
import { withShownFile } from "../shown-form.ts";
import type { Moves } from "./moves.ts";
import { hasOutcome, JOURNAL_TYPE, namedRequestId } from "./read.ts";

type Message = ContextEvent["messages"][number];

export interface DanglingCall {
  id: string;
  /** Of the call's message. Some providers reuse ids, so the id alone does not name a call. */
  timestamp: number;
  arguments: unknown;
  /** The request that it asked or joined, if the journal has that. */
  requestId?: unknown;
  /** Whether the conversation ends with its message. */
  isLast: boolean;
}

/** Pi runs a message's calls however it stopped, unless it failed or was cut short. */
function callsOf(message: Message): ToolCall[] {
  if (message.role !== "assistant" || (message.stopReason !== "toolUse" && message.stopReason !== "stop")) return [];
  return message.content.filter((part): part is ToolCall => part.type === "toolCall" && part.name === TOOL_NAME);
}

export function danglingCalls(branch: readonly SessionEntry[]): DanglingCall[] {
  const calls = new Set<DanglingCall>();
  const answered = new Set<DanglingCall>();
  /** The calls of the latest message of the model or the person. A result or an entry can only be about these. */
  let latest: DanglingCall[] = [];
  const takeOurs = ({ op, id, callId }: JsonObject, requestId: unknown): void => {
    for (const call of latest) {
      if (call.id === callId) call.requestId = requestId;
      // The person took back the answer that the call had returned.
      if (op === "reopened" && id === call.requestId && answered.has(call)) calls.add(call);
    }
  };
  const takeMessage = (message: Message): void => {
    if (message.role === "toolResult") {
      for (const call of latest.filter(({ id }) => id === message.toolCallId)) {
        calls.delete(call);
        if (hasOutcome(message.details)) answered.add(call);
      }
    } else if (message.role === "assistant" || message.role === "user") {
      latest = callsOf(message).map((call) => ({ ...call, timestamp: message.timestamp, isLast: false }));
      for (const call of latest) calls.add(call);
    }
  };
  for (const entry of branch) {
    if (entry.type === "message") takeMessage(entry.message);
    else if (entry.type === "custom" && entry.customType === JOURNAL_TYPE && isObject(entry.data))
      takeOurs(entry.data, namedRequestId(entry.data));
  }
  for (const call of latest) call.isLast = true;
  return [...calls];
}

/** Where the branch ends on a call that the journal has not recorded, opens its request. */
export async function reopenLastCalls(
  runtime: Pick<Runtime, "ctx" | "paths">,
  moves: Moves,
  dangling: DanglingCall[],
): Promise<void> {
  for (const call of dangling) {
    const form = call.isLast && call.requestId === undefined ? attempt(() => readCall(call.arguments).form) : undefined;
    if (form) call.requestId = moves.reopenCall(call.id, await withShownFile(runtime, form)).id;
  }
}

function trueResult(store: Store, { id, timestamp, requestId }: DanglingCall): Message[] {
  const item = typeof requestId === "string" ? store.get(requestId) : undefined;
  if (!item) return [];
  const { request, draft, outcome } = item;
  const result = outcome && !isForModel(item) ? resultOf(request, draft, outcome) : pendingResult(request, "crashed");
  const content = [{ type: "text" as const, text: JSON.stringify(result) }];
  return [{ role: "toolResult", toolCallId: id, toolName: TOOL_NAME, content, isError: false, timestamp }];
}

/** The messages with a true result for each dangling call, in place of an outdated one or of Pi's "No result provided". */
export function withResults(store: Store, messages: Message[], dangling: DanglingCall[]): Message[] {
  let latest: DanglingCall[] = [];
  return messages.flatMap((message): Message[] => {
    if (message.role === "toolResult") return latest.some(({ id }) => id === message.toolCallId) ? [] : [message];
    if (message.role !== "assistant") return [message];
    const ids = callsOf(message).map(({ id }) => id);
    latest = dangling.filter(({ id, timestamp }) => timestamp === message.timestamp && ids.includes(id));
    return [message, ...latest.flatMap((call) => trueResult(store, call))];
  });
}
