// Who asked, where that is another session.
import { brief } from "./text.ts";

export interface Source {
  /** "pi", "subagent", "script", or an MCP client's name. */
  agent: string;
  cwd: string;
  /** The session's or the subagent's name. */
  name?: string;
  running: boolean;
}

export function projectOf({ cwd }: Pick<Source, "cwd">): string {
  return brief(cwd.split(/[/\\]/).findLast(Boolean) ?? cwd, 60);
}

/** As "shop · subagent reviewer". */
export function sourceText(source: Source): string {
  return `${projectOf(source)} · ${brief([source.agent, source.name].filter(Boolean).join(" "), 60)}`;
}
