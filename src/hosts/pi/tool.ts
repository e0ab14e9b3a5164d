// The ask_user tool.

import type { AgentToolResult, ToolDefinition } from "@earendil-works/pi-coding-agent";
import { type Dialect, serve, waitsForAnswer } from "../../asking/dialect.ts";
import { type Call, readCall } from "../../core/call/read.ts";
import { declaration, TOOL_NAME } from "../../core/declaration.ts";
import type { Form, Result } from "../../core/types.ts";
import { toldIn } from "./branch/told.ts";
import { type PackedResult, withPictures } from "./delivery/pictures.ts";
import { askHeadless, type Outlets } from "./headless/index.ts";
import type { OtherCalls } from "./other-calls.ts";
import type { Runtime } from "./runtime.ts";
import { withShownFile, withTold } from "./shown-form.ts";

/** Pi validates what `prepareArguments` returns, so the call that was read travels beside the declared fields. */
function prepare(args: unknown): { questions: object[]; call: Call } {
  const call = readCall(args);
  return { questions: call.form?.questions.map(({ question, header }) => ({ question, header })) ?? [], call };
}

function dialectOf(runtime: Runtime): Dialect<Call, PackedResult> {
  const { ctx, settings } = runtime;
  async function shown(form: Form): Promise<Form> {
    const told = toldIn(ctx.sessionManager.getBranch());
    return withTold(runtime, await withShownFile(runtime, form), told);
  }
  return {
    read: async ({ form, ...call }) => ({
      ...call,
      wait: waitsForAnswer(settings.values.wait, call.wait),
      form: form && (await shown(form)),
    }),
    render: ([{ result }]) => withPictures(runtime, result),
  };
}

export function askTool(runtime: Runtime, outlets: Outlets, otherCalls: OtherCalls): ToolDefinition {
  const { description, parameters } = declaration(runtime.settings.values);
  return {
    name: TOOL_NAME,
    label: "Ask",
    description,
    parameters: parameters as ToolDefinition["parameters"],
    // A call nested in another tool leaves no result on the branch, so its delivery could not be proved.
    exposure: "model-only",
    prepareArguments: prepare,
    async execute(callId, params, signal): Promise<AgentToolResult<Result>> {
      const { call } = params as ReturnType<typeof prepare>;
      await otherCalls.before(call.form, runtime.ctx.sessionManager.getBranch());
      const instead = runtime.isHeadless
        ? (form: Form) => askHeadless(runtime, outlets, form, callId, signal)
        : undefined;
      outlets.publishing.publisher();
      // Nothing is acknowledged here: the result on the branch proves the delivery, and the courier looks for it.
      return (await serve(runtime.asker, dialectOf(runtime), call, { callId, signal, instead })).output;
    },
  };
}
