// One stop of this session at a time, kept apart from the session's file and from its own panel.

import { type Told, withReason } from "../../../asking/reason.ts";
import { openStop, type Stop } from "../../../asking/stop.ts";
import type { Form, Outcome } from "../../../core/types.ts";
import type { RequestState } from "../../../store/requests.ts";
import { whoAsks } from "../inbox/publishing.ts";
import { sessionStart } from "../mask-secrets.ts";
import type { Runtime } from "../runtime.ts";

export class Slot {
  readonly #runtime: Runtime;
  #stop?: Stop;

  constructor(runtime: Runtime) {
    this.#runtime = runtime;
    runtime.ctx.ui.onTerminalInput(() => void this.#stop?.touch());
  }

  /** Ends the stop before. Resolves to the request if the person answers or dismisses it in the inbox. */
  open(form: Form, told: Told): Promise<RequestState | undefined> {
    const { ctx, paths, settings, tell } = this.#runtime;
    const { data } = paths;
    const { session: chat, agent, cwd, name } = whoAsks(this.#runtime);
    void this.end();
    const explained = withReason(form, { data, cwd, since: sessionStart(ctx), ...told });
    const warn = (message: string): void => tell(message, "warning");
    this.#stop = openStop(explained, { data, settings, warn, who: { chat, agent, cwd, name } });
    return this.#stop.answered;
  }

  /** Without an outcome, the stop is withdrawn. */
  async end(outcome?: Outcome): Promise<void> {
    const stop = this.#stop;
    this.#stop = undefined;
    await stop?.close(outcome);
  }
}
