// The subcommands. Each is loaded only when it runs.
import type { Run } from "./command.ts";

export interface Command {
  /** What follows the name. */
  usage: string;
  summary: string;
  /** More for the command's own --help. */
  details?: string;
  load(): Promise<{ run: Run }>;
}

export const COMMANDS: Record<string, Command> = {
  list: { usage: "[--json]", summary: "List the open and queued requests", load: () => import("./list.ts") },
};
