// Claude Code's dialogs in our terms: the form for a call, the decision for an answer, and what a call's end shows.
import * as v from "valibot";
import type { Draft, Form } from "../../core/types.ts";
import { type RequestState, resultFor } from "../../store/requests.ts";

export const ToolUseSchema = v.object({ tool_name: v.string(), tool_input: v.record(v.string(), v.unknown()) });
export type ToolUse = v.InferOutput<typeof ToolUseSchema>;

/** What is known of a call whose dialog has closed. */
export interface CallEnd {
  /** It was allowed, and runs. */
  hasStarted?: boolean;
  /** The tool's own result, and the text that the model reads. */
  response?: unknown;
  text?: string;
  /** The permission mode that followed. */
  mode?: unknown;
}

/** The output of a PermissionRequest hook. */
export type HookDecision =
  | { behavior: "allow"; updatedInput?: Record<string, unknown>; updatedPermissions?: { mode: string }[] }
  | { behavior: "deny"; message: string };

/** One call's dialog. */
export interface Dialog {
  form: Form;
  /** Undefined leaves the call to Claude Code's own dialog. */
  decide(item: RequestState): HookDecision | undefined;
  /** Whether the call ended as this "allow" said. */
  wasAllowed(end: CallEnd, decision: Extract<HookDecision, { behavior: "allow" }>): boolean;
  /** What the person gave in Claude Code's own dialog, if the end shows that. */
  given(end: CallEnd): Draft | undefined;
}

/** For an outcome that the tool's own result has no place for. `again` is what the model is to do after an Ask back. */
export function denial(item: RequestState, lead: string, again: string): HookDecision {
  const result = resultFor(item);
  const isAskBack = result.status === "clarify";
  const told = { ...result, ...(isAskBack && { next: `Answer the user's note, then ${again}.` }) };
  return { behavior: "deny", message: `${isAskBack ? "The user asks back." : lead}\n${JSON.stringify(told)}` };
}
