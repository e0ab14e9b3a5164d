// An RPC host's dialogs, for one request.
import type { ExtensionUIContext } from "@earendil-works/pi-coding-agent";

export type HostDialogs = Pick<ExtensionUIContext, "select" | "input" | "editor" | "notify">;

/** Nobody reads a dialog and dismisses it in less time. */
const FASTEST_PERSON_MS = 300;

/** Ends the dialogs from wherever they are. `unseen`: the host cancelled one without showing it. */
export class Interruption extends Error {
  readonly reason: "closed" | "unseen";

  constructor(reason: "closed" | "unseen") {
    super(reason);
    this.reason = reason;
  }
}

export class Dialogs {
  readonly #ui: HostDialogs;
  readonly #signal: AbortSignal;
  /** A person has been seen behind the host, so from now on a quick cancel is theirs. */
  #isAttended = false;

  constructor(ui: HostDialogs, signal: AbortSignal) {
    this.#ui = ui;
    this.#signal = signal;
  }

  /** Undefined when the person dismisses it. */
  select(title: string, rows: string[]): Promise<string | undefined> {
    return this.#show(() => this.#ui.select(title, rows, { signal: this.#signal }));
  }

  /** Only an editor can start from a draft. */
  text(title: string, draft: string, placeholder?: string): Promise<string | undefined> {
    return this.#show(() =>
      draft ? this.#ui.editor(title, draft) : this.#ui.input(title, placeholder, { signal: this.#signal }),
    );
  }

  warn(message: string): void {
    this.#ui.notify(message, "warning");
  }

  async #show(open: () => Promise<unknown>): Promise<string | undefined> {
    if (this.#signal.aborted) throw new Interruption("closed");
    const shownAt = Date.now();
    // Pi's editor dialog takes no signal.
    const { promise: closed, resolve } = Promise.withResolvers<unknown>();
    this.#signal.addEventListener("abort", resolve);
    const value = await Promise.race([open(), closed]);
    this.#signal.removeEventListener("abort", resolve);
    if (this.#signal.aborted) throw new Interruption("closed");
    this.#isAttended ||= typeof value === "string" || Date.now() - shownAt >= FASTEST_PERSON_MS;
    if (!this.#isAttended) throw new Interruption("unseen");
    return typeof value === "string" ? value : undefined;
  }
}
