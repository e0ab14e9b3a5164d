import type { ElicitRequestFormParams } from "@modelcontextprotocol/server";
import type { Told } from "../../asking/reason.ts";
import type { SettingsAccess } from "../../core/settings.ts";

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
  /** Why the model of the client with this name calls now, as far as that is known. */
  toldBy(client: string): Promise<Told>;
  /** The conversation that this client is in now, if that is known. */
  chatOf(client: string): string | undefined;
  /** After the connection has ended: whether the client still reads our output, as it does while it waits for our exit. */
  isClientListening(): Promise<boolean>;
  warn(message: string): void;
}

/** Shows a form in the client, and resolves to its reply. An abort withdraws the form, and rejects. */
export type Elicit = (params: ElicitRequestFormParams, signal?: AbortSignal) => Promise<unknown>;

export interface Client {
  name: string;
  /** Undefined if it cannot show a form. */
  elicit: Elicit | undefined;
}
