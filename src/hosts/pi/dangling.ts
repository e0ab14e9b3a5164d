// Calls that have no result, because Pi was killed or the person went back in the tree.
import type { ContextEvent, SessionEntry } from "@earendil-works/pi-coding-agent";
import { readCall } from "../../core/call/read.ts";
import { isObject } from "../../core/json.ts";
import { pendingResult, resultOf } from "../../core/result.ts";
import type { Form } from "../../core/types.ts";
import { TOOL_NAME } from "../../store/asking.ts";
import { isForModel } from "../../store/audience.ts";
import type { Store } from "../../store/store.ts";
import { withContextFile } from "../shared/context-file.ts";
import { JOURNAL_TYPE, requestIdOf } from "./branch.ts";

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
function callsOf(message: Message): { id: string; arguments: unknown }[] {
  if (message.role !== "assistant" || (message.stopReason !== "toolUse" && message.stopReason !== "stop")) return [];
  return message.content.flatMap((part) => (part.type === "toolCall" && part.name === TOOL_NAME ? [part] : []));
}

function formOf(args: unknown): Form | undefined {
  try {
    return readCall(args).form;
  } catch {
    // A call that would have been refused asks nothing.
    return undefined;
  }
}

export function danglingCalls(branch: readonly SessionEntry[]): DanglingCall[] {
  const calls = new Set<DanglingCall>();
  /** The calls of the latest message of the model or the person. A result or an entry can only be about these. */
  let latest: DanglingCall[] = [];
  branch.forEach((entry) => {
    if (entry.type === "custom" && entry.customType === JOURNAL_TYPE && isObject(entry.data)) {
      for (const call of latest) if (call.id === entry.data.callId) call.requestId = requestIdOf(entry.data);
    }
    if (entry.type !== "message") return;
    const { message } = entry;
    if (message.role === "toolResult") {
      for (const call of latest) if (call.id === message.toolCallId) calls.delete(call);
    } else if (message.role === "assistant" || message.role === "user") {
      latest = callsOf(message).map((call) => ({ ...call, timestamp: message.timestamp, isLast: false }));
      for (const call of latest) calls.add(call);
    }
  });
  for (const call of latest) call.isLast = true;
  return [...calls];
}

/** Where the branch ends on a call that the journal has not recorded, opens its request. */
export async function reopenLastCalls(store: Store, dangling: DanglingCall[], cwd: string): Promise<void> {
  for (const call of dangling) {
    const form = call.isLast && call.requestId === undefined ? formOf(call.arguments) : undefined;
    if (form) call.requestId = store.reopenCall(call.id, await withContextFile(form, cwd)).id;
  }
}

/** The messages with a true result for each dangling call, where Pi would say "No result provided". */
export function withResults(store: Store, messages: Message[], dangling: DanglingCall[]): Message[] {
  return messages.flatMap((message): Message[] => [
    message,
    ...callsOf(message).flatMap(({ id }): Message[] => {
      const { timestamp } = message;
      const call = dangling.find((each) => each.id === id && each.timestamp === timestamp);
      const item = typeof call?.requestId === "string" ? store.get(call.requestId) : undefined;
      if (!item) return [];
      const { request, draft, outcome } = item;
      const result =
        outcome && !isForModel(item) ? resultOf(request, draft, outcome) : pendingResult(request.id, "crashed");
      const content = [{ type: "text" as const, text: JSON.stringify(result) }];
      return [{ role: "toolResult", toolCallId: id, toolName: TOOL_NAME, content, isError: false, timestamp }];
    }),
  ]);
}
