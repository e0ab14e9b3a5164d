// What `setup` can set up. Each is loaded only when it is named.
import type { Planner } from "./plan.ts";

export const SETUPS: Record<string, { summary: string; load(): Promise<{ plan: Planner }> }> = {
  subagents: { summary: "Let Pi's subagents use ask_user", load: () => import("./subagents.ts") },
};
