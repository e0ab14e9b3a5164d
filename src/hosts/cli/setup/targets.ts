// What `setup NAME` can set up. Each is loaded only when it is needed.
import type { Declaration } from "../../shared/setup.ts";

export interface SetupTarget {
  title: string;
  load(): Promise<{ setup: Declaration }>;
}

export const TARGETS: Record<string, SetupTarget> = {
  command: { title: "The ask-anywhere command", load: () => import("./on-path.ts") },
  claude: { title: "Claude Code", load: () => import("../../claude/setup.ts") },
  codex: { title: "Codex", load: () => import("../../codex/setup.ts") },
  gemini: { title: "Gemini CLI", load: () => import("../../gemini/setup.ts") },
  opencode: { title: "opencode", load: () => import("../../opencode/setup.ts") },
  subagents: { title: "Pi's subagents", load: () => import("./subagents.ts") },
};
