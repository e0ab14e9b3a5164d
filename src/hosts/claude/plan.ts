// ExitPlanMode: the plan opens in the reader. Only a plan that is sent back can carry comments.
import * as v from "valibot";
import { emptyDraft, withAnswer } from "../../core/draft.ts";
import { isObject } from "../../core/json.ts";
import { exceeds, MAX_CALL_BYTES } from "../../core/limits.ts";
import { receiptOf } from "../../core/receipt.ts";
import { clean } from "../../core/text.ts";
import type { Form } from "../../core/types.ts";
import { shownText } from "../../secrets/shown-file.ts";
import { sentDraft } from "../../store/requests.ts";
import { type CallEnd, type Dialog, denial, type ToolUse } from "./dialect.ts";
import { PLAN_TOOL } from "./names.ts";

const InputSchema = v.object({
  plan: v.pipe(
    v.string(),
    v.check((plan) => plan.trim() !== "" && !exceeds(plan, MAX_CALL_BYTES)),
  ),
  planFilePath: v.string(),
});

const OPTIONS = [
  { label: "Approve", description: "Claude Code leaves plan mode, and starts." },
  { label: "Approve and accept edits", description: "It then edits files without asking." },
  { label: "Keep planning", description: "Your comments and your note go along." },
];
const [APPROVE, ACCEPT_EDITS, KEEP_PLANNING] = [0, 1, 2];
const ACCEPTING = { type: "setMode", mode: "acceptEdits", destination: "session" };

const isApproved = ({ response }: CallEnd): boolean => isObject(response) && "plan" in response;

/** Throws if the call is not as we know it. */
export function planDialog(call: ToolUse, data: string): Dialog {
  const { plan, planFilePath } = v.parse(InputSchema, call.tool_input);
  const question = { question: "Approve this plan?", header: "Plan", options: OPTIONS };
  const form: Form = {
    questions: [{ ...question, multiple: false, required: true, freeform: true }],
    context: shownText(data, plan),
    contextFile: clean(planFilePath),
    contextPath: planFilePath,
    limits: [
      { lacks: ["pictures"] },
      { lacks: ["comments", "notes", "ownAnswer", "agent"], option: APPROVE },
      { lacks: ["comments", "notes", "ownAnswer", "agent"], option: ACCEPT_EDITS },
    ],
  };
  return {
    form,
    decide(item) {
      const [pick] = receiptOf(form, sentDraft(item)).entries[0]?.picks ?? [];
      if (item.outcome?.status !== "answered" || (pick !== APPROVE && pick !== ACCEPT_EDITS))
        return denial(item, "The user did not approve the plan.", `call ${PLAN_TOOL} again`);
      const updatedPermissions = pick === ACCEPT_EDITS ? [ACCEPTING] : undefined;
      return { behavior: "allow", updatedInput: call.tool_input, updatedPermissions };
    },
    wasAllowed: (end, { updatedPermissions }) =>
      isApproved(end) && (!updatedPermissions || (end.mode ?? ACCEPTING.mode) === ACCEPTING.mode),
    given(end) {
      const [, text] = /the user said:\n(.+)/s.exec(end.text ?? "") ?? [];
      if (!isApproved(end) && !text) return undefined;
      const approval = end.mode === ACCEPTING.mode ? ACCEPT_EDITS : APPROVE;
      const answer = isApproved(end) ? { picks: [approval] } : { picks: [KEEP_PLANNING], note: text?.trim() };
      return withAnswer(emptyDraft(form), 0, { ...answer, state: "confirmed" });
    },
  };
}
