// Runs a shell command of the person's own. Its input goes to stdin, so nothing in that can become part of the command.
import { spawn } from "node:child_process";
import { attempt } from "../core/attempt.ts";
import { brief } from "../core/text.ts";
import { withoutAgentMarks } from "./agent-marks.ts";

/** How long output is read after the command has ended, if something that it left running keeps the pipe open. */
const LAST_OUTPUT_MS = 500;

interface ShellOptions {
  limitMs: number;
  cwd?: string;
  /** The most that it may print. Without this, what it prints is not read. */
  outputBytes?: number;
  signal?: AbortSignal;
}

/** The text as one word of a POSIX shell's command. */
export function shellWord(text: string): string {
  return /^[\w./:@%+=-]+$/.test(text) ? text : `'${text.replaceAll("'", "'\\''")}'`;
}

/** Resolves to what the command printed. Rejects with the cause. */
export function runShell(command: string, input: string, options: ShellOptions): Promise<string> {
  const { limitMs, cwd, outputBytes } = options;
  return new Promise((resolve, reject) => {
    // In a process group of its own, the command can be ended together with whatever it started.
    const detached = process.platform !== "win32";
    const stdout = outputBytes ? "pipe" : "ignore";
    const env = withoutAgentMarks();
    const child = spawn(command, {
      shell: true,
      cwd,
      env,
      detached,
      windowsHide: true,
      stdio: ["pipe", stdout, "pipe"],
    });
    let [output, complaint] = ["", ""];
    const fail = (cause: string): void => {
      clearTimeout(timer);
      child.stdout?.destroy();
      reject(new Error(cause));
    };
    const kill = (cause: string): void => {
      fail(cause);
      attempt(() => child.pid && process.kill(detached ? -child.pid : child.pid, "SIGKILL"));
    };
    const succeed = (): void => {
      clearTimeout(timer);
      child.stdout?.destroy();
      resolve(output);
    };
    const timer = setTimeout(kill, limitMs, `it did not end within ${limitMs / 1000} seconds`);
    options.signal?.addEventListener("abort", () => kill("it was cancelled"));
    child.stdout?.setEncoding("utf8").on("data", (chunk: string) => {
      output += chunk;
      if (outputBytes && output.length > outputBytes) kill(`it printed over ${outputBytes / 2 ** 20} MB`);
    });
    child.stderr?.on("data", (chunk) => {
      complaint = (complaint + chunk).slice(-1000);
    });
    child.on("error", ({ message }) => fail(message));
    child.on("exit", (status, signal) => {
      // Something that it left running in the background may keep its stderr open, which must not keep us alive.
      (child.stderr as { unref?(): void } | null)?.unref?.();
      const ending = signal ? `it was ended by ${signal}` : `it exited with status ${status}`;
      if (status !== 0) setImmediate(() => fail(complaint.trim() ? `${ending}: ${brief(complaint, 200)}` : ending));
      else if (child.stdout?.readable) {
        child.stdout.on("end", succeed);
        setTimeout(succeed, LAST_OUTPUT_MS).unref();
      } else succeed();
    });
    // A command need not read its input.
    child.stdin?.on("error", () => {}).end(input);
  });
}
