// ExitPlanMode: the plan opens in the reader. Only a plan that is sent back can carry comments.
import * as v from "valibot";
import { emptyDraft, withAnswer } from "../../core/draft.ts";
import { isObject } from "../../core/json.ts";
import { exceeds, MAX_CALL_BYTES } from "../../core/limits.ts";
import { receiptOf } from "../../core/receipt.ts";
import { clean } from "../../core/text.ts";
import type { Form, Limit } from "../../core/types.ts";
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
  { label: "Approve", description: "It asks before each edit." },
  { label: "Approve and accept edits", description: "It edits files without asking." },
  { label: "Approve in auto mode", description: "Claude Code decides what to ask." },
  { label: "Keep planning", description: "Your comments and your note go along." },
];
/** The mode that follows each approval. Without one, it would be whichever the person passed on the way to plan mode. */
const MODES = ["default", "acceptEdits", "auto"];
const KEEP_PLANNING = MODES.length;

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
      ...MODES.map((_, option): Limit => ({ lacks: ["comments", "notes", "ownAnswer", "agent"], option })),
    ],
  };
  return {
    form,
    decide(item) {
      const [pick] = receiptOf(form, sentDraft(item)).entries[0]?.picks ?? [];
      const mode = item.outcome?.status === "answered" ? MODES[pick ?? KEEP_PLANNING] : undefined;
      const again = `call ${PLAN_TOOL} again`;
      if (!mode) return denial(item, "The user did not approve the plan.", again);
      // Claude Code would tell its model that the file's new text is approved.
      if (item.outcome?.contextChanged)
        return denial(
          item,
          `The user approved the plan as it was, but its file has changed since. Read it, and ${again}.`,
          again,
        );
      const updatedPermissions = [{ type: "setMode", mode, destination: "session" }];
      return { behavior: "allow", updatedInput: call.tool_input, updatedPermissions };
    },
    wasAllowed: (end, { updatedPermissions }) =>
      isApproved(end) && (end.mode === undefined || end.mode === updatedPermissions?.[0]?.mode),
    given(end) {
      const [, text] = /the user said:\n(.+)/s.exec(end.text ?? "") ?? [];
      if (!isApproved(end) && !text) return undefined;
      const approval = Math.max(0, MODES.indexOf(String(end.mode)));
      const answer = isApproved(end) ? { picks: [approval] } : { picks: [KEEP_PLANNING], note: text?.trim() };
      return withAnswer(emptyDraft(form), 0, { ...answer, state: "confirmed" });
    },
  };
}
