// Who asked, where that is another session, and where the answer came from.

import { brief } from "./text.ts";
import type { Source } from "./types.ts";

export function projectName({ cwd }: Pick<Source, "cwd">): string {
  return brief(cwd.split(/[/\\]/).findLast(Boolean) ?? cwd, 60);
}

/** As "shop (main) · subagent reviewer", after "devbox: " for another machine. */
export function sourceText(source: Source, project = projectName(source)): string {
  const { agent, name, branch, machine } = source;
  const place = `${machine ? `${machine}: ` : ""}${brief(project, 200)}`;
  const who = [agent.replace(/-mcp-client$/, ""), name].filter(Boolean).join(" ");
  return `${place}${branch ? ` (${branch})` : ""} · ${brief(who, 60)}`;
}

const PLACES = new Map([
  ["terminal", "the terminal"],
  ["window", "the window"],
  ["dialogs", "the editor's dialogs"],
  ["file", "the pending file"],
  ["events", "a remote card"],
  ["decisions", "/decisions"],
  ["command", "the command line"],
  ["agent", "an agent's shell"],
  ["client", "the agent's own dialog"],
  ["phone", "a phone"],
  ["browser", "a paired browser"],
]);

/** Where the person answered, to follow the word "from". `via` is an outcome's. */
export function placeText(via: string): string {
  return PLACES.get(via) ?? brief(via, 60);
}
