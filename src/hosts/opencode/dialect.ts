// opencode's questions and permission prompts in our terms.
import * as v from "valibot";
import { draftFrom, nativeAnswers, nativeForm } from "../shared/native.ts";
import type { Wait } from "../shared/relay/chat.ts";
import type { Deciding, Permission } from "../shared/relay/permission.ts";
import type { Api, Standing } from "./api.ts";

/** Strict, since a field that we do not know may change what is asked. */
const QuestionSchema = v.strictObject({
  question: v.string(),
  header: v.string(),
  options: v.array(v.strictObject({ label: v.string(), description: v.optional(v.string()) })),
  multiple: v.optional(v.boolean()),
  custom: v.optional(v.boolean()),
});
const AskedSchema = v.object({ id: v.string(), questions: v.array(QuestionSchema) });
const RepliedSchema = v.object({ answers: v.array(v.array(v.string())) });

const PermissionSchema = v.object({
  permission: v.string(),
  patterns: v.array(v.string()),
  metadata: v.record(v.string(), v.unknown()),
  tool: v.optional(v.object({ callID: v.string() })),
});
const DecidedSchema = v.object({ reply: v.picklist(["once", "always", "reject"]) });

/** Throws if the event is not as we know it. */
export function questionWait(api: Api, event: unknown): Wait {
  const { id, questions } = v.parse(AskedSchema, event);
  const asked = questions.map(({ custom, ...rest }) => ({ ...rest, freeform: custom }));
  return {
    form: nativeForm(asked, "partial"),
    send(item) {
      if (item.outcome?.status === "cancelled") return api.answer(`/question/${id}/reject`);
      const answers = nativeAnswers(asked, item).map(({ words, note }) => (note ? [...words, `Note: ${note}`] : words));
      return api.answer(`/question/${id}/reply`, { answers });
    },
    draftOf: (told) =>
      v.is(RepliedSchema, told)
        ? draftFrom(
            asked,
            told.answers.map((words) => ({ words })),
          )
        : undefined,
  };
}

/** Without `inputs`, it is not known where a command would run. Throws if the event is not as we know it. */
export function readPermission(event: unknown, inputs?: Standing["inputs"]): Permission {
  const { permission: tool, patterns, metadata, tool: call } = v.parse(PermissionSchema, event);
  const input = (call && inputs?.get(call.callID)) ?? {};
  const plain = tool === "bash" ? metadata.command : tool === "edit" && !input.patchText ? metadata.diff : undefined;
  const description = typeof input.workdir === "string" ? `It runs in ${input.workdir}.` : undefined;
  if (typeof plain === "string") return { tool, command: plain, description, isExact: inputs !== undefined };
  const isExact = Object.keys(input).length > 0;
  return { tool, command: JSON.stringify({ patterns, ...(isExact ? { input } : metadata) }, null, 2), isExact };
}

/** `messageID` names the message with the call. */
export function deciding(api: Api, id: string, messageID: string | undefined): Deciding {
  return {
    async decide({ isAllowed, reason }) {
      const body = isAllowed ? { reply: "once" } : { reply: "reject", message: reason || undefined };
      const isTaken = await api.answer(`/permission/${id}/reply`, body);
      if (isTaken && !isAllowed) api.denied.add(messageID);
      return isTaken;
    },
    wasAllowed: (told) => (v.is(DecidedSchema, told) ? told.reply !== "reject" : undefined),
  };
}
