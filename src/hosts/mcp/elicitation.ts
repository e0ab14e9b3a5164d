// A host's dialogs, made of MCP's forms with one field each.
import * as v from "valibot";
import type { RpcHost } from "../../ui/dialogs/host.ts";
import type { Elicit } from "./host.ts";

type Field = { enum: string[] } | { description?: string } | { default?: string };

const Accepted = v.object({
  action: v.literal("accept"),
  content: v.optional(v.object({ answer: v.optional(v.string(), "") }), {}),
});

/**
 * A client with nobody at it declines every form, so only the row Cancel dismisses a request. A form that is not
 * accepted rejects, which ends the dialogs and leaves the request open.
 */
export function elicitedDialogs(show: Elicit): RpcHost["ui"] {
  /** MCP has no notices, so they go on top of the next form. */
  const notices: string[] = [];
  async function elicit(title: string, field: Field, signal?: AbortSignal): Promise<string> {
    const message = [...notices.splice(0), title]
      .filter((text) => text === title || !title.includes(text))
      .join("\n\n");
    const properties = { answer: { type: "string", title: "Answer", ...field } } as const;
    const required = "enum" in field ? ["answer"] : [];
    const reply = await show({ message, requestedSchema: { type: "object", properties, required } }, signal);
    return v.parse(Accepted, reply).content.answer;
  }
  return {
    select: (title, rows, options) => elicit(title, { enum: rows }, options?.signal),
    input: (title, description, options) => elicit(title, { description }, options?.signal),
    editor: (title, draft, options) => elicit(title, { default: draft }, options?.signal),
    notify: (message) => void notices.push(message),
  };
}
