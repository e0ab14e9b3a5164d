// How a later hook tells a waiting one of its event. Each waiting process has a private file, with an event on each line.
import { appendFileSync, existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { attempt } from "../../../core/attempt.ts";
import { makePrivateFolder, PRIVATE_FILE } from "../../../system/files.ts";
import { isRunning, processName, thisProcess } from "../../../system/process.ts";
import type { Hook } from "./hook.ts";

const folderOf = ({ data }: Pick<Hook, "data">): string => join(data, "waits");

/** The start of a file's name: the session, and then the subagent if there is one. */
function addressOf({ event }: Hook): [session: string, agent: string] {
  return [`${encodeURIComponent(event.session_id)}+`, `${encodeURIComponent(String(event.agent_id ?? ""))}+`];
}

/** Returns the path of a file that gains this agent's events until the process ends. */
export function openMailbox(hook: Hook): string {
  const path = join(folderOf(hook), addressOf(hook).join("") + thisProcess());
  makePrivateFolder(folderOf(hook));
  writeFileSync(path, "", { mode: PRIVATE_FILE });
  process.on("exit", () => rmSync(path, { force: true }));
  return path;
}

/** Whether this hook, whose mailbox is open, is the only one that waits for its agent. */
export function isAlone(hook: Hook): boolean {
  const address = addressOf(hook).join("");
  const names = readdirSync(folderOf(hook)).filter((name) => name.startsWith(address));
  return names.filter((name) => isRunning(name.slice(address.length))).length === 1;
}

/** It is addressed to no session, and goes like a mailbox once its process has ended. */
function noteOf(data: string, client: number, topic = ""): string {
  return join(folderOf({ data }), `+${topic}+${processName(client)}`);
}

/** Our MCP server is told nothing of the conversation. So a prompt's hook leaves it the path of the transcript. */
export function noteTranscript(hook: Hook): void {
  makePrivateFolder(folderOf(hook));
  writeFileSync(noteOf(hook.data, hook.client), String(hook.event.transcript_path), { mode: PRIVATE_FILE });
}

/** Undefined if the client with this process id runs no hook of ours. */
export function notedTranscript(data: string, client: number): string | undefined {
  return attempt(() => readFileSync(noteOf(data, client), "utf8"));
}

const compactionNote = ({ data, client, event }: Hook): string =>
  noteOf(data, client, encodeURIComponent(event.session_id));

/** Leaves the time of the session's compaction for its next prompt's hook. */
export function noteCompaction(hook: Hook, at: string): void {
  makePrivateFolder(folderOf(hook));
  writeFileSync(compactionNote(hook), at, { mode: PRIVATE_FILE });
}

/** The time that was noted, once. */
export function takeCompaction(hook: Hook): string | undefined {
  const at = attempt(() => readFileSync(compactionNote(hook), "utf8"));
  if (at) rmSync(compactionNote(hook));
  return at;
}

/** Passes the event to the waiting hooks of the same agent, or of the whole session. It removes what killed ones left. */
export function tell(hook: Hook, whom: "agent" | "session" = "agent"): void {
  const folder = folderOf(hook);
  const [session, agent] = addressOf(hook);
  for (const name of existsSync(folder) ? readdirSync(folder) : []) {
    if (!isRunning(name.split("+")[2])) rmSync(join(folder, name), { force: true });
    else if (name.startsWith(whom === "agent" ? session + agent : session))
      appendFileSync(join(folder, name), `${JSON.stringify(hook.event)}\n`, { mode: PRIVATE_FILE });
  }
}
