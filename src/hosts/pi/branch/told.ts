// What a branch says of why its model stopped.
import type { SessionEntry } from "@earendil-works/pi-coding-agent";
import { type Moment, type Told, toldOf } from "../../../asking/reason.ts";
import { isObject } from "../../../core/json.ts";

/** The text of a message, without its other parts. */
export function messageText(content: string | { type: string; text?: string }[]): string {
  if (typeof content === "string") return content;
  return content.flatMap((part) => (part.type === "text" ? [part.text] : [])).join("\n\n");
}

/** Pi puts the whole of a skill, and of a file from its command line, into the prompt. */
function asTyped(prompt: string): string {
  return prompt
    .replace(/^<skill name="([^"]+)" location=.*?\n<\/skill>/s, "/skill:$1")
    .replace(/^<file name="([^"]+)">.*?<\/file>$/gms, "@$1");
}

/** The status of the result that an entry carries. */
function statusOf(entry: SessionEntry): unknown {
  const { details } = (entry.type === "message" ? entry.message : entry) as { details?: unknown };
  return isObject(details) ? details.status : undefined;
}

function momentOf(entry: SessionEntry): Moment | undefined {
  const status = statusOf(entry);
  if (status === "clarify" || status === "answered" || status === "cancelled")
    return { isAskBack: status === "clarify" };
  if (entry.type !== "message") return undefined;
  const { message } = entry;
  if (message.role !== "user" && message.role !== "assistant") return undefined;
  const text = messageText(message.content);
  return message.role === "user" ? { prompt: asTyped(text) } : { said: text };
}

/** From the last prompt on. */
export function momentsIn(branch: readonly SessionEntry[]): Moment[] {
  const start = branch.findLastIndex((entry) => entry.type === "message" && entry.message.role === "user");
  return branch.slice(Math.max(start, 0)).flatMap((entry) => momentOf(entry) ?? []);
}

/** The model's last message that has any text. */
export function lastMessage(branch: readonly SessionEntry[]): string | undefined {
  const said = branch.map(momentOf).flatMap((moment) => (moment && "said" in moment ? [moment.said] : []));
  return said.findLast((text) => text.trim());
}

/** Whether the model's last message is whole, and calls no tool. */
export function hasEndedByItself(branch: readonly SessionEntry[]): boolean {
  const last = branch.findLast((entry) => entry.type === "message")?.message;
  return last?.role === "assistant" && last.stopReason === "stop";
}

export function toldIn(branch: readonly SessionEntry[]): Told {
  return toldOf(momentsIn(branch));
}
