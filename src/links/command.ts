// Runs a link's command, whose stdin and stdout are the line to the other machine.
import { spawn } from "node:child_process";
import { existsSync } from "node:fs";
import { attempt } from "../core/attempt.ts";
import { withoutAgentMarks } from "../system/agent-marks.ts";
import { hasCode } from "../system/files.ts";
import { causeOf, PROMPT } from "./causes.ts";
import type { Dial } from "./connection.ts";
import type { LinkTarget } from "./stored.ts";
import { FAR_ARGUMENTS } from "./wire.ts";

/** How long output is read after the command has ended, if something that it left running keeps a pipe open. */
const LAST_OUTPUT_MS = 500;
const ENDED = "the command ended. It must pass its stdin on, as docker exec does with -i, and ssh without -n";

export function dialCommand({ command: [program = "", ...args], cwd }: LinkTarget): Dial {
  return ({ onText, onEnd }) => {
    // In a session of its own it has no terminal to prompt on, and can be ended with whatever it started.
    const detached = process.platform !== "win32";
    const child = spawn(program, [...args, ...FAR_ARGUMENTS], {
      cwd: existsSync(cwd) ? cwd : undefined,
      // The variable names the inbox here, and a command such as distrobox would pass it on.
      env: { ...withoutAgentMarks(), PI_CODING_AGENT_DIR: undefined, SSH_ASKPASS_REQUIRE: "never" },
      detached,
      windowsHide: true,
    });
    let said = "";
    const end = (): void => {
      const { exitCode, signalCode } = child;
      const how = signalCode ? `was ended by ${signalCode}` : `exited with status ${exitCode}`;
      onEnd(causeOf(said, exitCode === 0 ? ENDED : `the command ${how}`));
    };
    child.stdout.setEncoding("utf8").on("data", onText);
    child.stderr.setEncoding("utf8").on("data", (chunk: string) => {
      said = (said + chunk).slice(-1000);
      if (PROMPT.test(said)) end();
    });
    child.stdin.on("error", () => {});
    const hint = program.includes(" ") ? " Write its words without quotes around them all." : "";
    const missing = `the command ${program} is missing on this machine.${hint}`;
    child.on("error", (error) => onEnd(hasCode(error, "ENOENT") ? missing : `${error.message}.`));
    child.on("exit", () => setTimeout(end, LAST_OUTPUT_MS).unref()).on("close", end);
    return {
      write: (text) => void child.stdin.write(text),
      close() {
        for (const stream of [child.stdin, child.stdout, child.stderr]) stream.destroy();
        child.unref();
        const isRunning = child.exitCode === null && child.signalCode === null;
        attempt(() => isRunning && child.pid && process.kill(detached ? -child.pid : child.pid));
      },
    };
  };
}
