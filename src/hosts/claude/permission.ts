// A permission prompt: an approval where the person has asked for those, and else a notice.
import { isObject } from "../../core/json.ts";
import { verdictDraft, verdictOf } from "../../core/stops/answers.ts";
import { noticeForm, permissionForm } from "../../core/stops/forms.ts";
import type { Form } from "../../core/types.ts";
import type { CallEnd, Dialog, ToolUse } from "./dialect.ts";
import { isAskingTool, TITLE } from "./names.ts";

/** How Claude Code's result for a call that the person refused begins. */
const REFUSED = /^(The user doesn't want to proceed|Permission .*denied)/;

/** Each field begins a line. A text of several lines is indented below its name, so none of it can pass for a field. */
function fieldsText(input: Record<string, unknown>): string {
  const fields = Object.entries(input).map(([key, value]) => {
    const name = /^[\w-]+$/.test(key) ? key : JSON.stringify(key);
    const text = typeof value === "string" && value.trim() ? value : JSON.stringify(value, null, 2);
    return text.includes("\n") ? `${name}:\n${text}`.replaceAll("\n", "\n  ") : `${name}: ${text}`;
  });
  return fields.join("\n") || "{}";
}

/** All of the input. A shell command stands as it is, unless another field, such as leaving the sandbox, bears on it. */
function shown({ tool_name: tool, tool_input: input }: ToolUse): { command: string; description?: string } {
  const { command, description, timeout: _, ...rest } = input;
  if (tool !== "Bash" || typeof command !== "string") return { command: fieldsText(input) };
  return {
    command: Object.keys(rest).length === 0 ? command : fieldsText({ command, ...rest }),
    description: typeof description === "string" ? description : undefined,
  };
}

/** Undefined if the end does not show it. */
function hasRun({ hasStarted, response, text }: CallEnd): boolean | undefined {
  if (hasStarted || isObject(response)) return true;
  return text === undefined ? undefined : !REFUSED.test(text);
}

function formOf(call: ToolUse, isAnswerable: boolean): Form {
  return permissionForm({ tool: call.tool_name, ...shown(call) }, TITLE, isAnswerable);
}

/** Undefined if it can only be a notice. */
export function approvalDialog(call: ToolUse, isAnswerable: boolean): Dialog | undefined {
  const form = formOf(call, isAnswerable);
  if (form.kind !== "approval") return undefined;
  return {
    form,
    decide(item) {
      const verdict = verdictOf(item);
      if (!verdict) return undefined;
      const message = `The user denied this.${verdict.reason && ` They said:\n${verdict.reason}`}`;
      return verdict.isAllowed ? { behavior: "allow" } : { behavior: "deny", message };
    },
    wasAllowed: (end) => hasRun(end) === true,
    given(end) {
      const isAllowed = hasRun(end);
      return isAllowed === undefined ? undefined : verdictDraft(form, isAllowed);
    },
  };
}

/** For any dialog that cannot be answered from here. */
export function noticeFor(call: ToolUse): Form {
  if (!isAskingTool(call.tool_name)) return formOf(call, false);
  const command = Object.keys(call.tool_input).length > 0 ? shown(call).command : undefined;
  return noticeForm({ what: `${TITLE} waits for an answer`, where: TITLE, command });
}
