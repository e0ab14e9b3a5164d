// What a branch says of why its model stopped.
import type { SessionEntry } from "@earendil-works/pi-coding-agent";
import type { Told } from "../../../asking/reason.ts";
import { isObject } from "../../../core/json.ts";
import { clean, clip } from "../../../core/text.ts";
import type { Form } from "../../../core/types.ts";

const LONGEST_REPLY = 8000;

function textsOf(entry: SessionEntry | undefined, role: "user" | "assistant"): string[] {
  if (entry?.type !== "message" || entry.message.role !== role) return [];
  const { content } = entry.message;
  return typeof content === "string" ? [content] : content.flatMap((part) => (part.type === "text" ? [part.text] : []));
}

function isPrompt(entry: SessionEntry): boolean {
  return entry.type === "message" && entry.message.role === "user";
}

/** The status of the result that an entry carries. */
function statusOf(entry: SessionEntry | undefined): unknown {
  const { details } = ((entry?.type === "message" ? entry.message : entry) ?? {}) as { details?: unknown };
  return isObject(details) ? details.status : undefined;
}

/** The model's messages since the person last did something, and whether that was an Ask back. */
export function saidSince(branch: readonly SessionEntry[]): { messages: string[]; isAskedBack: boolean } {
  const last = branch.findLastIndex(
    (entry) => isPrompt(entry) || ["clarify", "answered", "cancelled"].includes(statusOf(entry) as string),
  );
  const messages = branch.slice(last + 1).map((entry) => textsOf(entry, "assistant").join("\n\n").trim());
  return { messages: messages.filter(Boolean), isAskedBack: statusOf(branch[last]) === "clarify" };
}

/** Whether the model's last message is whole, and calls no tool. */
export function hasEndedByItself(branch: readonly SessionEntry[]): boolean {
  const last = branch.findLast((entry) => entry.type === "message")?.message;
  return last?.role === "assistant" && last.stopReason === "stop";
}

export function toldIn(branch: readonly SessionEntry[]): Told {
  return { said: saidSince(branch).messages.at(-1), prompt: textsOf(branch.findLast(isPrompt), "user").join("\n") };
}

/** The form with the model's reply to an Ask back, which the question would otherwise cover or be far from. */
export function withReply(form: Form, branch: readonly SessionEntry[]): Form {
  const { messages, isAskedBack } = saidSince(branch);
  const reply = isAskedBack && clip(clean(messages.join("\n\n")), LONGEST_REPLY);
  return reply ? { ...form, reply } : form;
}
