// An RPC host's dialogs, for one request. A host answers "cancelled" whether the person dismissed a dialog, stopped the
// run or was never shown it, so the three are told apart here.
import type { ExtensionUIContext } from "@earendil-works/pi-coding-agent";

export interface RpcHost {
  ui: Pick<ExtensionUIContext, "select" | "input" | "notify"> & {
    editor(title: string, draft: string, options?: { signal: AbortSignal }): Promise<string | undefined>;
  };
  /** Whether the run was stopped at about this moment. An ACP editor's Stop also cancels the open dialog. */
  isStopping(): Promise<boolean>;
}

/** Nobody reads a dialog and dismisses it in less time. */
const FASTEST_PERSON_MS = 300;

/** In place of a text, from a host that has no text boxes. ACP editors have only lists. */
export const NO_BOX = Symbol("no text box");

type Cause = "closed" | "stopped" | "unseen";

/** Ends the dialogs from wherever they are. `unseen`: the host cancelled a list without showing it. */
export class Interruption extends Error {
  readonly reason: Cause;

  constructor(reason: Cause) {
    super(reason);
    this.reason = reason;
  }
}

export class Dialogs {
  readonly #host: RpcHost;
  readonly #signal: AbortSignal;
  /** A person has been seen behind the host, so from now on a quick cancel of a list is theirs. */
  #isAttended = false;

  constructor(host: RpcHost, signal: AbortSignal) {
    this.#host = host;
    this.#signal = signal;
  }

  /** Undefined when the person dismisses it. */
  async select(title: string, rows: string[]): Promise<string | undefined> {
    const { value } = await this.#show(() => this.#host.ui.select(title, rows, { signal: this.#signal }));
    if (value === undefined) await this.#endIfStopping();
    if (!this.#isAttended) throw new Interruption("unseen");
    return value;
  }

  /** Undefined when the person dismisses it. Only an editor can start from a draft. */
  async text(title: string, draft: string, placeholder?: string): Promise<string | undefined | typeof NO_BOX> {
    const { ui } = this.#host;
    const { value, wasSeen } = await this.#show(() =>
      draft
        ? ui.editor(title, draft, { signal: this.#signal })
        : ui.input(title, placeholder, { signal: this.#signal }),
    );
    if (!wasSeen) return NO_BOX;
    if (value === undefined) await this.#endIfStopping();
    return value;
  }

  tell(message: string, level: "info" | "warning" = "warning"): void {
    this.#host.ui.notify(message, level);
  }

  async #endIfStopping(): Promise<void> {
    const isStopping = await this.#host.isStopping();
    if (this.#signal.aborted) throw new Interruption("closed");
    if (isStopping) throw new Interruption("stopped");
  }

  async #show(open: () => Promise<unknown>): Promise<{ value?: string; wasSeen: boolean }> {
    if (this.#signal.aborted) throw new Interruption("closed");
    const shownAt = Date.now();
    // Pi's editor dialog ignores the signal.
    const { promise: closed, resolve } = Promise.withResolvers<unknown>();
    this.#signal.addEventListener("abort", resolve);
    const reply = await Promise.race([open(), closed]);
    this.#signal.removeEventListener("abort", resolve);
    if (this.#signal.aborted) throw new Interruption("closed");
    const value = typeof reply === "string" ? reply : undefined;
    const wasSeen = value !== undefined || Date.now() - shownAt >= FASTEST_PERSON_MS;
    this.#isAttended ||= wasSeen;
    return { value, wasSeen };
  }
}
