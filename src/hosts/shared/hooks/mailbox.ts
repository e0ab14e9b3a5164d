// How a later hook tells a waiting one of its event. Each waiting process has a private file, with an event on each line.
import { appendFileSync, existsSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { makePrivateFolder, PRIVATE_FILE } from "../../../system/files.ts";
import { isRunning, thisProcess } from "../../../system/process.ts";
import type { Hook } from "./hook.ts";

const folderOf = ({ data }: Hook): string => join(data, "waits");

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
