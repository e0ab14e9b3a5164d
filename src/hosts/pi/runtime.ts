import type { ExtensionAPI, ExtensionContext } from "@earendil-works/pi-coding-agent";
import type { Store } from "../../store/store.ts";
import type { SettingsFile } from "../shared/settings-file.ts";

export interface Paths {
  /** The package. */
  readonly root: string;
  readonly agentDir: string;
  /** Our folder in the agent directory. */
  readonly data: string;
  readonly cache: string;
}

/** What every part of a running session shares. */
export interface Runtime {
  readonly pi: ExtensionAPI;
  readonly ctx: ExtensionContext;
  readonly paths: Paths;
  readonly store: Store;
  readonly settings: SettingsFile;
  /** Nobody is there to ask. */
  readonly isHeadless: boolean;
  /** Between the start of a run and its settling. */
  readonly isRunning: boolean;
  /** The session has shut down. Its `pi` and `ctx` now throw, and a throw from a timer would end Pi. */
  readonly isOver: boolean;
  /** Tells the person: in the interface or, without one, on stderr. */
  tell(message: string, level?: "info" | "warning"): void;
}

/** How requests reach a person who is there. */
export interface Front {
  /** Shows a request, or the next one, because the person asked. A panel gives a promise of its closing. */
  open(id?: string): Promise<void> | undefined;
  /** Whether a message from the person should end the calls that wait. */
  yieldsToMessage(): boolean;
  /** The agent started or settled, or the session is ready to signal. */
  refresh(): void;
  dispose(): void;
}
