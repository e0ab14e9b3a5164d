// Where our files are.
import { homedir } from "node:os";
import { join, resolve } from "node:path";

/** A path with the home folder in the place of a leading tilde. */
export function expandHome(path: string): string {
  return path.replace(/^~(?=$|[/\\])/, homedir);
}

/** Pi's agent directory: the one that PI_CODING_AGENT_DIR names, or else ~/.pi/agent. */
export function findAgentDir(): string {
  const named = process.env.PI_CODING_AGENT_DIR || join("~", ".pi", "agent");
  return resolve(expandHome(named));
}

/** Our folder in the agent directory. */
export function dataDir(agentDir: string): string {
  return join(agentDir, "ask-anywhere");
}

/** Where the native window's engine keeps its own files. */
export function cacheDir(data: string): string {
  return join(data, "cache");
}
