// Has a shell command or the session's model turn a message into a call. Each gives its output, or rejects.
import { BorderedLoader } from "@earendil-works/pi-coding-agent";
import { MAX_CALL_BYTES } from "../../../core/limits.ts";
import { runShell } from "../../../system/shell.ts";
import type { Runtime } from "../runtime.ts";

const COMMAND_LIMIT_MS = 8000;
const INSTRUCTIONS = `Turn the questions that the assistant's message asks the user into a form. Reply with JSON only:
{"questions":[{"question":"…","header":"one or two words","options":[{"label":"…","description":"…"}],"multiple":false,"guess":"the label that the message recommends, then why"}]}
Leave options out for a free-text question. Keep the message's wording, and invent no question or option.`;

/** The person pressed Esc. */
export class Cancelled extends Error {}

export function textOf(content: { type: string; text?: string }[]): string {
  return content.flatMap((part) => (part.type === "text" ? [part.text] : [])).join("\n\n");
}

export function byCommand(command: string, cwd: string, message: string): Promise<string> {
  const input = JSON.stringify({ task: "ask-last-cleanup", instructions: INSTRUCTIONS, assistantMessage: message });
  return runShell(command, input, { cwd, limitMs: COMMAND_LIMIT_MS, outputBytes: MAX_CALL_BYTES });
}

export async function byModel({ ctx }: Runtime, message: string): Promise<string> {
  const { model, modelRegistry } = ctx;
  if (!model) throw new Error("no model is selected");
  const abort = new AbortController();
  const request = {
    systemPrompt: INSTRUCTIONS,
    messages: [{ role: "user" as const, content: message, timestamp: Date.now() }],
  };
  const reply = modelRegistry.complete(model, request, { signal: abort.signal });
  if (ctx.mode === "tui") {
    const isCancelled = await ctx.ui.custom<boolean>((tui, theme, _keys, done) => {
      const loader = new BorderedLoader(tui, theme, `Making a form with ${model.id}…`);
      loader.onAbort = (): void => done(true);
      void Promise.allSettled([reply]).then(() => abort.signal.aborted || done(false));
      return loader;
    });
    if (isCancelled) {
      abort.abort();
      throw new Cancelled();
    }
  }
  const { content, errorMessage } = await reply;
  if (errorMessage) throw new Error(errorMessage);
  return textOf(content);
}
