// The ask_user tool.
import type { AgentToolResult, ToolDefinition } from "@earendil-works/pi-coding-agent";
import { type Call, readCall } from "../../core/call/read.ts";
import { declaration, TOOL_NAME } from "../../core/declaration.ts";
import { pendingResult } from "../../core/result.ts";
import type { Form, Result } from "../../core/types.ts";
import { askAndWait, resultOfWait, waitsForAnswer, withdraw } from "../../store/asking.ts";
import { withContextFile } from "../shared/context-file.ts";
import { withReply } from "./branch/reply.ts";
import { withPictures } from "./delivery/pictures.ts";
import { askHeadless, type Outlets } from "./headless/index.ts";
import type { Runtime } from "./runtime.ts";

/** Pi validates what `prepareArguments` returns, so the call that was read travels beside the declared fields. */
function prepare(args: unknown): { questions: object[]; call: Call } {
  const call = readCall(args);
  return { questions: call.form?.questions.map(({ question, header }) => ({ question, header })) ?? [], call };
}

async function ask(
  { store }: Runtime,
  form: Form,
  callId: string,
  waits: boolean,
  signal?: AbortSignal,
): Promise<Result> {
  if (!waits) return pendingResult(store.ask(form, { callId }), "later");
  const { request, end } = askAndWait(store, form, callId, signal);
  return resultOfWait(request, await end);
}

export function askTool(runtime: Runtime, outlets: Outlets): ToolDefinition {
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
      const { form: written, wait, withdraw: id } = (params as ReturnType<typeof prepare>).call;
      const form =
        written &&
        (await withContextFile(
          withReply(written, runtime.ctx.sessionManager.getBranch()),
          runtime.ctx.cwd,
          runtime.paths.data,
        ));
      const waits = waitsForAnswer(runtime.settings.values.wait, wait);
      let result = id === undefined ? undefined : withdraw(runtime.store, id, !form);
      if (form && runtime.isHeadless) result = await askHeadless(runtime, outlets, form, callId, signal);
      else if (form) result = await ask(runtime, form, callId, waits, signal);
      return withPictures(runtime, result as Result);
    },
  };
}
