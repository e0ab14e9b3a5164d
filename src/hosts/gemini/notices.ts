// Gemini CLI's waits are notices: a hook could answer only in place of its dialog, and only as a refusal.
import * as v from "valibot";
import { noticeForm } from "../../core/stops/forms.ts";
import type { Form } from "../../core/types.ts";
import type { Hook } from "../shared/hooks/hook.ts";
import { Rows } from "../shared/hooks/rows.ts";
import { eventsIn, showNotice, showTurn, TAIL_BYTES } from "../shared/hooks/waiting.ts";

/** The name that it gives itself over MCP too. */
const AGENT = "gemini-cli-mcp-client";
const TITLE = "Gemini CLI";

const Text = v.optional(v.string());
const DialogSchema = v.object({
  notification_type: v.literal("ToolPermission"),
  details: v.object({ type: v.string(), title: v.string(), command: Text, fileDiff: Text, prompt: Text }),
});
type Details = v.InferOutput<typeof DialogSchema>["details"];

const AskedSchema = v.object({
  questions: v.array(
    v.object({ question: v.string(), options: v.optional(v.array(v.object({ label: v.string() })), []) }),
  ),
});

/** A row of the transcript, whose format is private. If it changes, a notice has no reason, and outlasts Esc until the next prompt. */
const RowSchema = v.object({
  type: v.picklist(["user", "gemini"]),
  content: v.union([v.string(), v.array(v.object({ text: Text }))]),
  toolCalls: v.optional(v.array(v.object({ name: v.string(), args: v.unknown(), status: v.string() })), []),
});
type Row = v.InferOutput<typeof RowSchema>;

function textOf(row: Row | undefined): string {
  return typeof row?.content === "string" ? row.content : (row?.content.map(({ text }) => text).join("") ?? "");
}

/** The event of a question has none of its words, so they come from the model's last reply. */
function formOf({ type, title, command, fileDiff, prompt }: Details, reply: Row | undefined): Form {
  const calls = type === "ask_user" ? (reply?.toolCalls ?? []) : [];
  const questions = calls.flatMap(({ name, args, status }) =>
    name === "ask_user" && status !== "success" && v.is(AskedSchema, args) ? v.parse(AskedSchema, args).questions : [],
  );
  const listed = questions.map(({ question, options }) =>
    [question, ...options.map(({ label }) => `- ${label}`)].join("\n"),
  );
  const what = (calls.length === 1 && questions[0]?.question) || title;
  return noticeForm({ what, where: TITLE, command: command ?? fileDiff, context: prompt ?? listed.join("\n\n") });
}

export async function onDialog(hook: Hook, mailbox: string): Promise<void> {
  const { details } = v.parse(DialogSchema, hook.event);
  const transcript = new Rows(String(hook.event.transcript_path), RowSchema, TAIL_BYTES);
  const rows = transcript.next();
  const reply = rows.at(-1)?.type === "gemini" ? rows.at(-1) : undefined;
  const isCancelled = (row?: Row): boolean => row?.toolCalls.some(({ status }) => status === "cancelled") ?? false;
  if (isCancelled(reply)) return;
  const ended = Promise.race([
    eventsIn(mailbox).first(({ hook_event_name: name }) => (name === "AfterTool" ? "answered" : "withdrawn")),
    // No hook fires at Esc.
    transcript.first((row) => (isCancelled(row) ? "withdrawn" : undefined)),
  ]);
  const prompt = textOf(rows.findLast((row) => row.type === "user" && textOf(row)));
  const stopped = { agent: AGENT, said: textOf(reply), prompt };
  await showNotice(hook, formOf(details, reply), stopped, ended);
}

export function onTurnEnd(hook: Hook, mailbox: string): Promise<void> {
  const { prompt, prompt_response: said } = v.parse(
    v.object({ prompt: Text, prompt_response: v.string() }),
    hook.event,
  );
  return showTurn(hook, mailbox, { agent: AGENT, said, prompt, where: TITLE, promptEvent: "BeforeAgent" });
}
