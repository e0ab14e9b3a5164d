// One stop of this session at a time, kept apart from the session's file and from its own panel.

import type { Told } from "../../../asking/reason.ts";
import { openStop, type Stop } from "../../../asking/stop.ts";
import type { Draft, Form, Outcome } from "../../../core/types.ts";
import type { RequestState } from "../../../store/requests.ts";
import { whoAsks } from "../inbox/publishing.ts";
import type { Runtime } from "../runtime.ts";
import { withTold } from "../shown-form.ts";

export class Slot {
  readonly #runtime: Runtime;
  #stop?: Stop;

  constructor(runtime: Runtime) {
    this.#runtime = runtime;
    runtime.ctx.ui.onTerminalInput(() => void this.#stop?.touch());
  }

  /** Undefined unless a stop is open. */
  get draft(): Draft | undefined {
    return this.#stop?.draft();
  }

  /** Ends the stop before. Resolves to the request if the person answers or dismisses it in the inbox. */
  open(form: Form, told: Told, draft?: Draft): Promise<RequestState | undefined> {
    const { paths, settings, warn } = this.#runtime;
    const { session: chat, agent, cwd, name } = whoAsks(this.#runtime);
    void this.end();
    const who = { chat, agent, cwd, name };
    this.#stop = openStop(withTold(this.#runtime, form, told), { data: paths.data, settings, warn, who, draft });
    return this.#stop.answered;
  }

  /** Without an outcome, the stop is withdrawn. */
  async end(outcome?: Outcome): Promise<void> {
    const stop = this.#stop;
    this.#stop = undefined;
    await stop?.close(outcome);
  }
}
