#!/usr/bin/env node
// The `ask-anywhere` command. Exit status: 0 done or queued, 1 refused, 2 wrong usage, 3 not answered.
import { errorText } from "../../core/text.ts";
import { dataDir, findAgentDir } from "../../system/paths.ts";
import { type Context, print, splitAtDashes, tableText, UsageError, warn } from "./command.ts";
import { COMMANDS, type Subcommand } from "./commands.ts";

const HELP = ["--help", "-h"];
/** Their exit status 0 says that a person has answered. */
const ASKING = ["ask", "confirm"];
const OLDEST_NODE = "22.19";

/** A shell without a terminal, as at the far side of a link, often finds another Node than the person's own. */
function checkNode(): void {
  const [found, least] = [process.versions.node, OLDEST_NODE].map((version) => {
    const [major = 0, minor = 0] = version.split(".").map(Number);
    return major * 1000 + minor;
  }) as [number, number];
  if (found < least)
    throw new Error(`Node ${OLDEST_NODE} or later is needed, and ${process.execPath} is ${process.versions.node}.`);
}

function overview(): string {
  const rows = Object.entries(COMMANDS).map(([name, { usage, summary }]) => [`  ${name} ${usage}`, summary]);
  return [
    "Answer the questions of every agent on this machine, and on those that you link.",
    "",
    "Usage: ask-anywhere [COMMAND]",
    "",
    "Without a command, in a terminal: choose a request, answer it, and wait for more.",
    "",
    tableText(rows),
    "",
    "ask-anywhere COMMAND --help says more, and --version prints the version.",
    "The inbox is in Pi's agent directory: PI_CODING_AGENT_DIR, or else ~/.pi/agent.",
    "Exit status: 0 done or queued, 1 refused, 2 wrong usage, 3 ask or confirm got no answer or no Yes.",
  ].join("\n");
}

function usageOf(name: string, { usage }: Subcommand): string {
  return `Usage: ask-anywhere ${name} ${usage}`.trimEnd();
}

function contextOf(args: string[]): Context {
  const agentDir = findAgentDir();
  return { args, agentDir, data: dataDir(agentDir) };
}

async function main([name, ...args]: string[]): Promise<void> {
  checkNode();
  if (name === undefined) {
    const isTerminal = process.stdin.isTTY && process.stdout.isTTY;
    return isTerminal ? (await import("./interactive/index.ts")).run(contextOf(args)) : main(["list"]);
  }
  if (name === "help" || HELP.includes(name)) return args[0] ? main([args[0], "--help"]) : print(overview());
  if (name === "--version" || name === "-v") return print((await import("../../system/package.ts")).version());
  const command = Object.hasOwn(COMMANDS, name) ? COMMANDS[name] : undefined;
  if (!command) throw new UsageError(`There is no command "${name}". Run ask-anywhere --help for the list.`);
  const [options] = splitAtDashes(args);
  if (options.some((arg) => HELP.includes(arg))) {
    // It may have come from a variable, as in `confirm Deploy? --context "$1" && deploy`.
    if (ASKING.includes(name) && args.length > 1) process.exitCode = 2;
    return print([usageOf(name, command), `${command.summary}.`, command.details].filter(Boolean).join("\n\n"));
  }
  try {
    await (await command.load()).run(contextOf(args));
  } catch (error) {
    throw error instanceof UsageError ? new UsageError(`${error.message}\n${usageOf(name, command)}`) : error;
  }
}

// A reader such as `head` may stop early.
process.stdout.on("error", (error: NodeJS.ErrnoException) => {
  if (error.code === "EPIPE") return;
  warn(`The output could not be written: ${errorText(error)}`);
  process.exitCode = 1;
});
// A warning that nobody reads must not end a wait.
process.stderr.on("error", () => {});
main(process.argv.slice(2)).catch((error) => {
  warn(errorText(error));
  process.exitCode = error instanceof UsageError ? 2 : 1;
});
