import type { ExtensionAPI, ExtensionContext, SessionShutdownEvent } from "@earendil-works/pi-coding-agent";
import type { Asker } from "../../asking/asker.ts";
import { TOOL_NAME } from "../../core/declaration.ts";
import { clean } from "../../core/text.ts";
import type { Store } from "../../store/store.ts";
import { SettingsFile } from "../shared/settings-file.ts";
import { printLine } from "./headless/parent.ts";
import type { Queue } from "./inbox/queue.ts";
import { OwnDialogs } from "./stops/own-dialogs.ts";

export interface Paths {
  /** The package. */
  readonly root: string;
  readonly agentDir: string;
  /** Our folder in the agent directory. */
  readonly data: string;
}

/** One Pi session as its parts see it. None of them can change its state: that follows Pi's events. */
export class Runtime {
  readonly pi: ExtensionAPI;
  readonly ctx: ExtensionContext;
  readonly paths: Paths;
  readonly asker: Asker;
  readonly store: Store;
  readonly settings: SettingsFile;
  /** Every dialog of ours opens through this. */
  readonly dialogs: OwnDialogs;
  /** Nobody is there to ask. */
  readonly isHeadless: boolean;
  #isRunning = false;
  #isOver = false;
  #atShutdown?: (event: SessionShutdownEvent) => Promise<unknown>;

  constructor(pi: ExtensionAPI, ctx: ExtensionContext, paths: Paths, asker: Asker) {
    this.pi = pi;
    this.ctx = ctx;
    this.paths = paths;
    this.asker = asker;
    this.store = asker.store;
    this.settings = new SettingsFile(paths.agentDir);
    this.dialogs = new OwnDialogs(ctx.ui);
    this.isHeadless = ctx.mode !== "tui" && (!ctx.hasUI || pi.getFlag("ask-headless") !== undefined);
    // Pi calls handlers in order, so those of the parts see the new state.
    pi.on("agent_start", () => {
      this.#isRunning = true;
    });
    pi.on("agent_settled", () => {
      this.#isRunning = false;
    });
    pi.on("session_shutdown", async (event) => {
      const closing = this.#atShutdown?.(event);
      this.#isOver = true;
      await closing;
    });
  }

  /** Between the start of a run and its settling. */
  get isRunning(): boolean {
    return this.#isRunning;
  }

  /** The session has shut down. Its `pi` and `ctx` now throw, and a throw from a timer would end Pi. */
  get isOver(): boolean {
    return this.#isOver;
  }

  /** Tells the person: in the interface or, without one, on stderr. */
  readonly tell = (message: string, level: "info" | "warning" = "info"): void => {
    if (this.#isOver) return;
    if (this.ctx.hasUI) this.ctx.ui.notify(clean(message), level);
    else printLine(`${TOOL_NAME}: ${clean(message)}`);
  };

  readonly warn = (message: string): void => this.tell(message, "warning");

  /** `close` runs just before the session is over, and Pi waits for its promise. */
  atShutdown(close: (event: SessionShutdownEvent) => Promise<unknown>): void {
    this.#atShutdown = close;
  }
}

/** How requests reach a person who is there. */
export interface SessionUi {
  readonly queue: Queue;
  /** Shows a request, or the next one, because the person asked. A panel gives a promise of its closing. */
  open(id?: string): Promise<void> | undefined;
  /** Whether a message from the person should end the calls that wait. */
  yieldsToMessage(): boolean;
  /** The agent started or settled, or the session is ready to signal. */
  refresh(): void;
  dispose(): void;
}
