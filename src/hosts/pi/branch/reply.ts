// The model's reply to an Ask back. It comes with the next question, which would otherwise cover it or be far from it.
import type { SessionEntry } from "@earendil-works/pi-coding-agent";
import { isObject } from "../../../core/json.ts";
import { clean, clip } from "../../../core/text.ts";
import type { Form } from "../../../core/types.ts";

const LONGEST = 8000;

/** The form with what the model has said since the person asked back, if that is the last thing they did. */
export function withReply(form: Form, branch: readonly SessionEntry[]): Form {
  const said: string[] = [];
  for (const entry of branch.toReversed()) {
    const message = entry.type === "message" ? entry.message : undefined;
    const { details } = (message ?? entry) as { details?: unknown };
    const status = isObject(details) ? details.status : undefined;
    if (status === "clarify") {
      const reply = clip(clean(said.join("\n\n")).trim(), LONGEST);
      return reply ? { ...form, reply } : form;
    }
    if (message?.role === "user" || status === "answered" || status === "cancelled") break;
    if (message?.role === "assistant")
      said.unshift(...message.content.flatMap((part) => (part.type === "text" ? [part.text] : [])));
  }
  return form;
}
