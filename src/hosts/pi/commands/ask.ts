// /ask: a form for what the model asked in prose.
import { spawn } from "node:child_process";
import { BorderedLoader } from "@earendil-works/pi-coding-agent";
import { readCall } from "../../../core/call/read.ts";
import { MAX_CALL_BYTES } from "../../../core/limits.ts";
import { brief, errorText } from "../../../core/text.ts";
import type { Form } from "../../../core/types.ts";
import { parseProse } from "../prose/parse.ts";
import type { Front, Runtime } from "../runtime.ts";

const COMMAND_LIMIT_MS = 8000;
const LONGEST_CONTEXT = 200_000;
const INSTRUCTIONS = `Turn the questions that the assistant's message asks the user into a form. Reply with JSON only:
{"questions":[{"question":"…","header":"one or two words","options":[{"label":"…","description":"…"}],"multiple":false,"guess":"the label that the message recommends, then why"}],"context":"Markdown, only if it is needed to answer"}
Leave options out for a free-text question. Keep the message's wording, and invent no question or option.`;

/** The person pressed Esc. */
class Cancelled extends Error {}

function lastMessage({ ctx }: Runtime): string | undefined {
  return ctx.sessionManager
    .getBranch()
    .map((entry) =>
      entry.type === "message" && entry.message.role === "assistant" ? textOf(entry.message.content) : "",
    )
    .findLast((text) => text.trim());
}

function textOf(content: { type: string; text?: string }[]): string {
  return content.flatMap((part) => (part.type === "text" ? [part.text] : [])).join("\n\n");
}

/** The message travels on stdin only, so nothing in it can become part of the command. */
function byCommand(command: string, cwd: string, message: string): Promise<string> {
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

async function byModel({ ctx }: Runtime, message: string): Promise<string> {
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

/** The first converter that gives a valid form wins. */
async function formFor(runtime: Runtime, message: string): Promise<Form | undefined> {
  const command = process.env.PI_ASK_USER_CLEANUP_COMMAND;
  const converters: ([name: string, run: () => Promise<string>] | false)[] = [
    Boolean(command) && ["PI_ASK_USER_CLEANUP_COMMAND", () => byCommand(command ?? "", runtime.ctx.cwd, message)],
    runtime.settings.values.askWithModel && ["The model", () => byModel(runtime, message)],
  ];
  for (const [name, run] of converters.filter((converter) => converter !== false)) {
    try {
      const output = await run();
      const { form } = readCall(output.slice(output.indexOf("{"), output.lastIndexOf("}") + 1));
      if (form) return form;
    } catch (error) {
      if (error instanceof Cancelled) return undefined;
      runtime.tell(`${name} gave no form: ${brief(errorText(error), 200)}`, "warning");
    }
  }
  try {
    return readCall({ questions: parseProse(message) }).form;
  } catch {
    // The parser found no question.
    return readCall({
      questions: [{ header: "Reply", question: "What is your reply?" }],
      context: message.slice(-LONGEST_CONTEXT),
    }).form;
  }
}

export async function askLast(runtime: Runtime, front: Front): Promise<void> {
  const message = lastMessage(runtime);
  if (message === undefined) return runtime.tell("The model has not said anything yet.");
  const form = await formFor(runtime, message);
  if (form && !runtime.isOver) void front.open(runtime.store.ask(form, { origin: { kind: "prose" } }).id);
}
