// Keeps one of Claude Code's dialogs in the inbox while it is open. The first answer wins, in either place.
import { setTimeout as sleep } from "node:timers/promises";
import { isDeepStrictEqual } from "node:util";
import * as v from "valibot";
import type { Stop } from "../../asking/stop.ts";
import { attempt } from "../../core/attempt.ts";
import { processName } from "../../system/process.ts";
import type { Hook } from "../shared/hooks/hook.ts";
import { isAlone } from "../shared/hooks/mailbox.ts";
import { abandonment, endOf, eventsIn, publish, recordAnswer, showNotice } from "../shared/hooks/waiting.ts";
import { type CallEnd, type Dialog, type HookDecision, type ToolUse, ToolUseSchema } from "./dialect.ts";
import { AGENT, PLAN_TOOL, QUESTION_TOOL } from "./names.ts";
import { approvalDialog, noticeFor } from "./permission.ts";
import { planDialog } from "./plan.ts";
import { questionDialog } from "./question.ts";
import { Transcript } from "./transcript.ts";

/**
 * A refusal in the dialog is heard at once. So a call that was allowed here was taken, if it is silent for this long
 * or its session ends.
 */
const SILENCE_MS = 2000;

const EndedCallSchema = v.object({ ...ToolUseSchema.entries, tool_use_id: v.string(), tool_response: v.unknown() });

/** Undefined: the dialog has gone without a result, as at Esc. */
type DialogEnd = CallEnd | undefined;

/** Resolves at the first later event that shows the dialog closed. Without its id, a call is told by its questions. */
function toldEnd(mailbox: string, call: ToolUse, ids: string[]): Promise<{ end: DialogEnd }> {
  const isThis = (other: unknown): other is v.InferOutput<typeof EndedCallSchema> =>
    v.is(EndedCallSchema, other) &&
    (ids.length > 0
      ? isDeepStrictEqual(ids, [other.tool_use_id])
      : other.tool_name === call.tool_name && isDeepStrictEqual(other.tool_input.questions, call.tool_input.questions));
  return eventsIn(mailbox).first((event): { end: DialogEnd } | undefined => {
    if (event.hook_event_name === "PostToolUse") {
      const mode = event.permission_mode;
      return isThis(event) ? { end: { response: event.tool_response, mode } } : undefined;
    }
    if (!Array.isArray(event.tool_calls)) return { end: undefined };
    const text = event.tool_calls.find(isThis)?.tool_response;
    return { end: { text: typeof text === "string" ? text : undefined } };
  });
}

/** Undefined for a call that can only be a notice. Of two calls that read alike, no event says which one is meant. */
function dialogOf({ takesApprovals, data }: Hook, call: ToolUse, ids: string[]): Dialog | undefined {
  if (ids.length > 1) return undefined;
  return attempt(() => {
    if (call.tool_name === QUESTION_TOOL) return questionDialog(call);
    if (call.tool_name === PLAN_TOOL) return planDialog(call, data);
    return approvalDialog(call, takesApprovals && ids.length === 1);
  });
}

function wasTaken(dialog: Dialog, decision: HookDecision, end: CallEnd): boolean {
  return decision.behavior === "allow"
    ? dialog.wasAllowed(end, decision)
    : end.text?.includes(decision.message) === true;
}

/** Claude Code ignores a hook's answer that comes second, without a word. Only the call's end shows which one it took. */
async function race(hook: Hook, dialog: Dialog, stop: Stop, ended: Promise<DialogEnd>): Promise<void> {
  const item = await Promise.race([ended.then(() => undefined), stop.answered]);
  const decision = item && dialog.decide(item);
  if (item && !decision) return stop.close();
  if (decision && processName(hook.shell) && processName(hook.client)) {
    hook.release({ hookSpecificOutput: { hookEventName: "PermissionRequest", decision } });
    const isAllowing = dialog.form.kind === "approval" && decision.behavior === "allow";
    const taken = ended.then((end) => (end ? wasTaken(dialog, decision, end) : isAllowing));
    if (await Promise.race([taken, ...(isAllowing ? [sleep(SILENCE_MS, true)] : [])])) return stop.close();
  }
  const end = await ended;
  await stop.endInClient(end ? "answered" : "withdrawn", end && dialog.given(end));
}

/** For a question that is only a notice in the inbox, as in an editor. */
async function recordOwn(hook: Hook, call: ToolUse, ended: Promise<DialogEnd>): Promise<void> {
  const dialog = call.tool_name === QUESTION_TOOL ? attempt(() => questionDialog(call)) : undefined;
  const end = dialog && (await ended);
  const draft = end && dialog.given(end);
  if (draft) recordAnswer(hook, AGENT, dialog.form, draft);
}

export async function onDialog(hook: Hook, mailbox: string): Promise<void> {
  const { event } = hook;
  const call = v.parse(ToolUseSchema, event);
  // A background subagent's prompt stays hidden while a hook runs. Only the terminal is known to show its own meanwhile.
  const mayHold = !event.agent_id && process.env.CLAUDE_CODE_ENTRYPOINT === "cli";
  if (!mayHold) hook.release();
  const gone = abandonment(hook).then(() => undefined);
  const transcript = new Transcript(event);
  const isOnlyDialog = isAlone(hook);
  const ids = await transcript.idsOf(call);
  const dialog = mayHold ? dialogOf(hook, call, ids) : undefined;

  // At Esc, Claude Code ends the shell. Once released, the shell ends by itself.
  const cancelled = new Promise<undefined>((resolve) => {
    void endOf(hook.shell).then(() => hook.isReleased || resolve(undefined));
  });
  const told = toldEnd(mailbox, call, ids).then(({ end }) => end);
  // Of calls that read alike, the first to end closes one dialog. One that opened beside another waits for them all.
  const written = transcript.endOf(ids, isOnlyDialog ? 1 : ids.length);
  const ended = Promise.race([told, written, gone, cancelled]);

  const subagent = event.agent_id ? { name: `subagent ${event.agent_type}`, chat: String(event.agent_id) } : {};
  const stopped = { ...transcript.told(), ...subagent, agent: AGENT };
  if (!dialog) {
    const status = ended.then((end) => (end ? "answered" : "withdrawn"));
    await Promise.all([showNotice(hook, noticeFor(call), stopped, status), recordOwn(hook, call, ended)]);
    return;
  }
  await race(hook, dialog, publish(hook, dialog.form, { ...stopped, awaitsReceipt: true }) as Stop, ended);
}
