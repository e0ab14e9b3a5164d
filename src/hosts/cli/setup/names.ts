// What `setup` can set up. Each is loaded only when it is named.
import type { Planner } from "./plan.ts";

export const SETUPS: Record<string, { summary: string; load(): Promise<{ plan: Planner }> }> = {
  claude: { summary: "Give Claude Code ask_user", load: () => import("./claude.ts") },
  codex: { summary: "Give Codex ask_user", load: () => import("./codex.ts") },
  gemini: { summary: "Give Gemini CLI ask_user", load: () => import("./gemini.ts") },
  opencode: { summary: "Give opencode ask_user", load: () => import("./opencode.ts") },
  subagents: { summary: "Let Pi's subagents use ask_user", load: () => import("./subagents.ts") },
};
