// How a client says what goes into which of its files. Installing, removing and checking all follow from that.
import { join } from "node:path";
import { BIN, NODE, packageRoot } from "../../system/package.ts";
import { findAgentDir } from "../../system/paths.ts";
import { shellWord } from "../../system/shell.ts";

/** A value at a key of a JSON or TOML file. What the person has there is never replaced, and an object only gains fields. */
export interface ValuePart {
  file: string;
  at: string[];
  value: unknown;
}

/** One entry of a list, such as a hook, in a JSON or TOML file or in a Markdown file's frontmatter. */
export interface EntryPart {
  file: string;
  at: string[];
  entry: unknown;
}

/** A whole file of ours. */
export interface FilePart {
  file: string;
  text: string;
  isProgram?: boolean;
}

export type SetupPart = ValuePart | EntryPart | FilePart;

/** The flags of `setup NAME`. Each holds until it is given with `--no-`. */
export interface SetupOptions {
  /** Permission prompts can be answered in the inbox. */
  approvals: boolean;
  /** Add our MCP tool, although the client's own questions reach the inbox. */
  mcp: boolean;
}

export interface SetupContext extends SetupOptions {
  agentDir: string;
}

export interface Setup {
  /** The client counts as found if this program is on the PATH, or if this folder exists. Without them, if it has parts or notes. */
  client?: { program: string; folder: string };
  parts: SetupPart[];
  /** What version 1 put in, and is now taken out. */
  retired?: SetupPart[];
  /** What the person should know besides, a line each. */
  notes?: string[];
  /** What the person has yet to do in the client, for the parts to work. */
  awaits?: string;
}

/** A client's setup.ts exports this as `setup`. It writes nothing. */
export type Declaration = (context: SetupContext) => Setup;

export interface Launch {
  command: string;
  args: string[];
  /** Names the inbox, unless it is the usual one. */
  env?: { PI_CODING_AGENT_DIR: string };
}

/** How a client runs `ask-anywhere ARGS`: by full paths, since it may not have the person's PATH. */
export function launch(...args: string[]): Launch {
  return {
    command: NODE,
    args: [join(packageRoot(), BIN), ...args],
    ...(process.env.PI_CODING_AGENT_DIR ? { env: { PI_CODING_AGENT_DIR: findAgentDir() } } : {}),
  };
}

/** For a hook or a relay, which does too little to gain from V8's optimizing compilers. They take 7 MB. */
export function leanLaunch(...args: string[]): Launch {
  const plain = launch(...args);
  return { ...plain, args: ["--no-opt", "--no-maglev", ...plain.args] };
}

/** A launch as one line for a POSIX shell. */
export function shellLine({ command, args, env }: Launch): string {
  const variables = Object.entries(env ?? {}).map(([name, value]) => `${name}=${shellWord(value)}`);
  return [...variables, ...[command, ...args].map(shellWord)].join(" ");
}

/** Our MCP server's name. Clients put it before the tool's name in every request, so it is short. */
export const SERVER = "ask";
/** The client's limit for an MCP call. The server returns `pending` a minute before, and the model calls again. */
export const TIMEOUT_S = 3600;

export function mcpLaunch(): Launch {
  return launch("mcp", "--wait", String(TIMEOUT_S - 60));
}
