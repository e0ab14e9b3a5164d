// Has a shell command or the session's model turn a message into a call. Each gives its output, or rejects.
import { spawn } from "node:child_process";
import { BorderedLoader } from "@earendil-works/pi-coding-agent";
import { MAX_CALL_BYTES } from "../../../core/limits.ts";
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

/** The message travels on stdin only, so nothing in it can become part of the command. */
export function byCommand(command: string, cwd: string, message: string): Promise<string> {
  return new Promise((resolve, reject) => {
    const isPosix = process.platform !== "win32";
    const child = spawn(command, { shell: true, cwd, detached: isPosix, stdio: ["pipe", "pipe", "ignore"] });
    const stop = (cause: string): void => {
      reject(new Error(cause));
      child.stdout.destroy();
      try {
        if (child.pid) process.kill(isPosix ? -child.pid : child.pid, "SIGKILL");
      } catch {
        // It has just ended by itself.
      }
    };
    const timer = setTimeout(() => stop("it took over 8 seconds"), COMMAND_LIMIT_MS);
    let output = "";
    child.stdout.setEncoding("utf8").on("data", (chunk: string) => {
      output += chunk;
      if (output.length > MAX_CALL_BYTES) stop("it printed over 2 MB");
    });
    child.on("error", reject).on("close", (code) => {
      clearTimeout(timer);
      if (code === 0) resolve(output);
      else reject(new Error(`it ended with code ${code}`));
    });
    // A command may end without reading its input.
    child.stdin.on("error", () => {});
    child.stdin.end(
      JSON.stringify({ task: "ask-last-cleanup", instructions: INSTRUCTIONS, assistantMessage: message }),
    );
  });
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
