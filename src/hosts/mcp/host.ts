import type { SettingsAccess } from "../../core/settings.ts";
import type { Connection } from "./connection.ts";

/** What the server needs from the command that runs it. */
export interface McpHost {
  version: string;
  /** The package's folder, ours in the agent directory, and the client's. */
  root: string;
  data: string;
  cwd: string;
  settings: SettingsAccess;
  /** How long a call waits before it returns `pending`. */
  waitMs: number;
  warn(message: string): void;
}

export interface Client {
  name: string;
  connection: Connection;
  /** Whether it can show a form of ours. */
  canElicit: boolean;
}
