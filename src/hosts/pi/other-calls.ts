// A reply may write a file and show it with "@PATH", in either order. Its questions then wait for its other calls.
// Pi's sequential mode is no cure: it keeps the written order, and would show two questions one after the other.
import type { ToolCall } from "@earendil-works/pi-ai";
import type { ExtensionAPI, SessionEntry } from "@earendil-works/pi-coding-agent";
import { attempt } from "../../core/attempt.ts";
import { referencedPath } from "../../core/call/file-reference.ts";
import { readCall } from "../../core/call/read.ts";
import { TOOL_NAME } from "../../core/declaration.ts";
import type { Form } from "../../core/types.ts";

const TOO_EARLY =
  "Not asked: the later calls of this reply run only after this one, and may change the file in context. Ask again now.";

function lastCalls(branch: readonly SessionEntry[]): ToolCall[] {
  const last = branch.findLast((entry) => entry.type === "message" && entry.message.role === "assistant");
  if (last?.type !== "message" || last.message.role !== "assistant") return [];
  return last.message.content.filter((part) => part.type === "toolCall");
}

function showsFile(form: Form | undefined): boolean {
  return referencedPath(form?.context) !== undefined;
}

/** Counts the calls of other tools in the current reply. Ids would not do, since some providers repeat them. */
export class OtherCalls {
  #started = 0;
  #running = 0;
  #idle = Promise.withResolvers<void>();

  constructor(pi: ExtensionAPI) {
    const counts = (event: { toolName: string; parentToolCallId?: string }): boolean =>
      event.toolName !== TOOL_NAME && event.parentToolCallId === undefined;
    pi.on("turn_start", () => {
      [this.#started, this.#running] = [0, 0];
    });
    pi.on("tool_execution_start", (event) => {
      if (!counts(event)) return;
      this.#started++;
      if (this.#running++ === 0) this.#idle = Promise.withResolvers();
    });
    pi.on("tool_execution_end", (event) => {
      if (counts(event) && --this.#running === 0) this.#idle.resolve();
    });
  }

  /**
   * Resolves when `form` may be asked: at once if no question of the reply shows a file, and else when the other calls
   * have ended. Rejects, with a message for the model, if it shows a file and Pi holds other calls back until it returns.
   */
  async before(form: Form | undefined, branch: readonly SessionEntry[]): Promise<void> {
    const calls = lastCalls(branch);
    const asks = calls.filter(({ name }) => name === TOOL_NAME);
    if (showsFile(form) && this.#started < calls.length - asks.length) throw new Error(TOO_EARLY);
    if (form && this.#running > 0 && asks.some((call) => showsFile(attempt(() => readCall(call.arguments).form))))
      await this.#idle.promise;
  }
}
