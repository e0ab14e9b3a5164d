// Calls that have no result, because Pi was killed or the person went back in the tree.
import type { ContextEvent, SessionEntry } from "@earendil-works/pi-coding-agent";
import { readCall } from "../../core/call/read.ts";
import { pendingResult, resultOf } from "../../core/result.ts";
import type { Form } from "../../core/types.ts";
import { TOOL_NAME } from "../../store/asking.ts";
import { isForModel } from "../../store/audience.ts";
import type { Store } from "../../store/store.ts";

type Message = ContextEvent["messages"][number];

function callsOf(message: Message): { id: string; arguments: unknown }[] {
  if (message.role !== "assistant" || message.stopReason !== "toolUse") return [];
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

/** The ids of the branch's calls that have no result. */
export function danglingCalls(branch: readonly SessionEntry[]): Set<string> {
  const open = new Set<string>();
  branch.forEach((entry) => {
    if (entry.type !== "message") return;
    const { message } = entry;
    if (message.role === "toolResult") open.delete(message.toolCallId);
    else if ("stopReason" in message && message.stopReason === "toolUse")
      for (const { id } of callsOf(message)) open.add(id);
  });
  return open;
}

/** Where the branch ends on a call that the journal has not recorded, opens its request. */
export function reopenLastCalls(store: Store, branch: readonly SessionEntry[], dangling: Set<string>): void {
  if (dangling.size === 0) return;
  const last = branch.findLast(
    (entry) => entry.type === "message" && ["assistant", "user"].includes(entry.message.role),
  );
  const known = new Set(store.all().flatMap((item) => item.callIds));
  for (const call of last?.type === "message" ? callsOf(last.message) : []) {
    const form = dangling.has(call.id) && !known.has(call.id) ? formOf(call.arguments) : undefined;
    if (form) store.reopenCall(call.id, form);
  }
}

/** The messages with a true result for each dangling call, where Pi would say "No result provided". */
export function withResults(store: Store, messages: Message[], dangling: Set<string>): Message[] {
  return messages.flatMap((message): Message[] => [
    message,
    ...callsOf(message).flatMap(({ id }): Message[] => {
      const item = dangling.has(id) ? store.ofCall(id) : undefined;
      if (!item) return [];
      const { request, draft, outcome } = item;
      const result =
        outcome && !isForModel(item) ? resultOf(request, draft, outcome) : pendingResult(request.id, "crashed");
      const content = [{ type: "text" as const, text: JSON.stringify(result) }];
      return [
        {
          role: "toolResult",
          toolCallId: id,
          toolName: TOOL_NAME,
          content,
          isError: false,
          timestamp: message.timestamp,
        },
      ];
    }),
  ]);
}
