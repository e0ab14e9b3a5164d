// A host's dialogs, made of MCP's forms with one field each.
import * as v from "valibot";
import { WORDS } from "../../core/words.ts";
import type { RpcHost } from "../../ui/dialogs/host.ts";
import type { Connection } from "./connection.ts";

const Accepted = v.object({
  action: v.literal("accept"),
  content: v.optional(v.object({ answer: v.optional(v.string(), "") }), {}),
});

/**
 * A client with nobody at it declines every form, so only the row Cancel dismisses a request. A form that is not
 * accepted rejects, which ends the dialogs and leaves the request open.
 */
export function elicitedDialogs(connection: Connection): RpcHost["ui"] {
  /** MCP has no notices, so they go on top of the next form. */
  const notices: string[] = [];
  async function elicit(title: string, field: object, signal?: AbortSignal): Promise<string> {
    const message = [...notices.splice(0), title]
      .filter((text) => text === title || !title.includes(text))
      .join("\n\n");
    const answer = { type: "string", title: "Answer", ...field };
    const requestedSchema = { type: "object", properties: { answer }, required: "enum" in field ? ["answer"] : [] };
    const reply = await connection.request("elicitation/create", { message, requestedSchema }, signal);
    return v.parse(Accepted, reply).content.answer;
  }
  return {
    async select(title, rows, options) {
      const chosen = await elicit(title, { enum: [...rows, WORDS.cancel] }, options?.signal);
      return chosen === WORDS.cancel ? undefined : chosen;
    },
    input: (title, description, options) => elicit(title, { description }, options?.signal),
    editor: (title, draft) => elicit(title, { default: draft }),
    notify: (message) => void notices.push(message),
  };
}
