// Has a shell command or the session's model turn a message into a call. Each gives its output, or rejects.
import { BorderedLoader } from "@earendil-works/pi-coding-agent";
import { MAX_CALL_BYTES } from "../../../core/limits.ts";
import { runShell } from "../../../system/shell.ts";
import { isTyping, QUIET_MS } from "../../../ui/terminal/guard.ts";
import { messageText } from "../branch/told.ts";
import type { Runtime } from "../runtime.ts";

const COMMAND_LIMIT_MS = 8000;
const INSTRUCTIONS = `Turn the questions that the assistant's message asks the user into a form. Reply with JSON only:
{"questions":[{"question":"…","header":"one or two words","options":[{"label":"…","description":"…"}],"multiple":false,"guess":"the label that the message recommends, then why"}]}
Leave options out for a free-text question. Keep the message's wording, and invent no question or option.`;

/** The person pressed Esc. */
export class Cancelled extends Error {}

/** In the terminal a loader takes the editor's place while `work` runs, and Esc there cancels. */
async function withLoader<Value>(
  { ctx, dialogs }: Runtime,
  maker: string,
  work: (signal: AbortSignal) => Promise<Value>,
): Promise<Value> {
  const abort = new AbortController();
  const result = work(abort.signal);
  if (ctx.mode !== "tui") return result;
  const settled = Promise.allSettled([result]);
  const isCancelled = await dialogs.ui.custom<boolean>((tui, theme, _keys, done) => {
    const loader = new BorderedLoader(tui, theme, `Making a form with ${maker}…`);
    loader.onAbort = (): void => done(true);
    let lastKeyAt = 0;
    const handleInput = loader.handleInput.bind(loader);
    loader.handleInput = (data): void => {
      if (isTyping(data)) lastKeyAt = Date.now();
      handleInput(data);
    };
    // The form must not get the second half of a sentence.
    const closeWhenQuiet = (): void => {
      if (abort.signal.aborted) return;
      if (Date.now() - lastKeyAt < QUIET_MS) setTimeout(closeWhenQuiet, QUIET_MS / 10);
      else done(false);
    };
    void settled.then(closeWhenQuiet);
    return loader;
  });
  if (!isCancelled) return result;
  abort.abort();
  throw new Cancelled();
}

export function byCommand(runtime: Runtime, command: string, message: string): Promise<string> {
  const input = JSON.stringify({ task: "ask-last-cleanup", instructions: INSTRUCTIONS, assistantMessage: message });
  const options = { cwd: runtime.ctx.cwd, limitMs: COMMAND_LIMIT_MS, outputBytes: MAX_CALL_BYTES };
  return withLoader(runtime, "your command", (signal) => runShell(command, input, { ...options, signal }));
}

export async function byModel(runtime: Runtime, message: string): Promise<string> {
  const { model, modelRegistry } = runtime.ctx;
  if (!model) throw new Error("no model is selected");
  const request = {
    systemPrompt: INSTRUCTIONS,
    messages: [{ role: "user" as const, content: message, timestamp: Date.now() }],
  };
  const { content, errorMessage } = await withLoader(runtime, model.id, (signal) =>
    modelRegistry.complete(model, request, { signal }),
  );
  if (errorMessage) throw new Error(errorMessage);
  return messageText(content);
}
