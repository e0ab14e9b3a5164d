// The ask_user tool.
import type { AgentToolResult, ToolDefinition } from "@earendil-works/pi-coding-agent";
import { type Call, readCall } from "../../core/call/read.ts";
import { declaration } from "../../core/declaration.ts";
import { pendingResult, resultOf } from "../../core/result.ts";
import { brief } from "../../core/text.ts";
import type { Form, Outcome, Result } from "../../core/types.ts";
import { TOOL_NAME } from "../../store/journal.ts";
import type { WaitEnd } from "../../store/store.ts";
import { askNobody } from "./headless.ts";
import type { PendingFile } from "./pending-file.ts";
import { withPictures } from "./pictures.ts";
import type { Runtime } from "./runtime.ts";

/** Pi validates what `prepareArguments` returns, so the call that was read travels beside the declared fields. */
function prepare(args: unknown): { questions: object[]; call: Call } {
  const call = readCall(args);
  return { questions: call.form?.questions.map(({ question, header }) => ({ question, header })) ?? [], call };
}

function withdraw({ store }: Runtime, id: string, isAlone: boolean): Result {
  const item = store.get(id);
  if (item && !item.outcome && item.request.origin.kind === "tool")
    store.settle(id, { status: "withdrawn", via: "model" });
  else if (isAlone && item?.outcome?.status !== "withdrawn") {
    if (item?.outcome)
      throw new Error(`withdraw: "${id}" is already ${item.outcome.status}; its result comes as a message.`);
    const open = store.open().map(({ request }) => request.id);
    throw new Error(
      `withdraw: no open request has the id "${brief(id, 20)}". Open: ${brief(open.join(", "), 200) || "none"}.`,
    );
  }
  return { status: "withdrawn", id };
}

async function ask(
  { store }: Runtime,
  form: Form,
  callId: string,
  waits: boolean,
  signal?: AbortSignal,
): Promise<Result> {
  if (!waits) return pendingResult(store.ask(form, { callId }).id, "later");
  const { promise, resolve } = Promise.withResolvers<WaitEnd>();
  const { id } = store.ask(form, { callId, onEnd: resolve });
  // An abort ends the wait, never the request. Pi does not exit until this call returns.
  const detach = (): void => store.release("interrupted", id);
  if (signal?.aborted) detach();
  signal?.addEventListener("abort", detach);
  const end = await promise;
  signal?.removeEventListener("abort", detach);
  return typeof end === "string" ? pendingResult(id, end) : resultOf(end.request, end.draft, end.outcome as Outcome);
}

export function askTool(runtime: Runtime, file: PendingFile): ToolDefinition {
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
      const { form, wait, withdraw: id } = (params as ReturnType<typeof prepare>).call;
      const policy = runtime.settings.values.wait;
      let result = id === undefined ? undefined : withdraw(runtime, id, !form);
      if (form && runtime.isHeadless) result = await askNobody(runtime, file, form, callId);
      else if (form) result = await ask(runtime, form, callId, policy === "model" ? wait : policy === "always", signal);
      return withPictures(runtime, result as Result);
    },
  };
}
