// Gemini CLI's waits are notices: a hook could answer only in place of its dialog, and only as a refusal.
import * as v from "valibot";
import { fence } from "../../core/document/fence.ts";
import { noticeForm } from "../../core/stops/forms.ts";
import type { Form } from "../../core/types.ts";
import { processName } from "../../system/process.ts";
import type { Hook } from "../shared/hooks/hook.ts";
import { eventsIn, showNotice, showTurn } from "../shared/hooks/waiting.ts";
import { AGENT, QUESTION_TOOL, TITLE } from "./names.ts";
import { type GeminiRow, toldIn, transcriptAt } from "./transcript.ts";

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

/** The event of a question has none of its words, so they come from the model's last reply. */
function formOf({ type, title, command, fileDiff, prompt }: Details, reply: GeminiRow | undefined): Form {
  const calls = type === "ask_user" ? (reply?.toolCalls ?? []) : [];
  const questions = calls.flatMap(({ name, args, status }) =>
    name === QUESTION_TOOL && status !== "success" && v.is(AskedSchema, args)
      ? v.parse(AskedSchema, args).questions
      : [],
  );
  const listed = questions.map(({ question, options }) =>
    [question, ...options.map(({ label }) => `- ${label}`)].join("\n"),
  );
  const what = (calls.length === 1 && questions[0]?.question) || title;
  const changes = fileDiff && fence(fileDiff.replace(/^Index: .*?\n(?=@@)/s, "").trimEnd(), "diff");
  return noticeForm({ what, where: TITLE, command, context: changes ?? prompt ?? listed.join("\n\n") });
}

/** Our MCP server knows the conversation only by the client's process, and its questions belong with these. */
function whoAsks({ client }: Hook): { agent: string; chat?: string } {
  return { agent: AGENT, chat: processName(client) };
}

export async function onDialog(hook: Hook, mailbox: string): Promise<void> {
  const { details } = v.parse(DialogSchema, hook.event);
  const transcript = transcriptAt(hook.event.transcript_path);
  const rows = transcript.next();
  const reply = rows.at(-1)?.type === "gemini" ? rows.at(-1) : undefined;
  const isCancelled = (row?: GeminiRow): boolean =>
    row?.toolCalls.some(({ status }) => status === "cancelled") ?? false;
  if (isCancelled(reply)) return;
  const ended = Promise.race([
    eventsIn(mailbox).first(({ hook_event_name: name }) => (name === "AfterTool" ? "answered" : "withdrawn")),
    // No hook fires at Esc.
    transcript.first((row) => (isCancelled(row) ? "withdrawn" : undefined)),
  ]);
  const stopped = { ...toldIn(rows), ...whoAsks(hook) };
  await showNotice(hook, formOf(details, reply), stopped, ended);
}

export function onTurnEnd(hook: Hook, mailbox: string): Promise<void> {
  // This has every message of the turn.
  const whole = v.parse(v.string(), hook.event.prompt_response);
  const told = toldIn(transcriptAt(hook.event.transcript_path).next());
  return showTurn(hook, mailbox, {
    ...told,
    ...whoAsks(hook),
    said: told.said && whole.trimEnd().endsWith(told.said) ? told.said : whole,
    where: TITLE,
    endAt: ({ hook_event_name: name }) => (name === "BeforeAgent" ? "answered" : "withdrawn"),
  });
}
