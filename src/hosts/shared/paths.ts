// Where our files are, for hosts that run without Pi.
import { homedir } from "node:os";
import { join, resolve } from "node:path";

/** Pi's agent directory: the one that PI_CODING_AGENT_DIR names, or else ~/.pi/agent. */
export function findAgentDir(): string {
  const named = process.env.PI_CODING_AGENT_DIR || join("~", ".pi", "agent");
  return resolve(named.replace(/^~(?=$|[/\\])/, homedir));
}

/** Our folder in the agent directory. */
export function dataDir(agentDir: string): string {
  return join(agentDir, "ask-anywhere");
}
