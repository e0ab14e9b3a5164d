// Wires an RPC host: its dialogs, the page for what they cannot take, and a status line while a request is open.

import { DialogsSurface } from "../../../ui/dialogs/index.ts";
import { Queue } from "../inbox/queue.ts";
import type { Runtime, SessionUi } from "../runtime.ts";
import { Attention, herdrSignal, holdingUp } from "../status/attention.ts";
import { dockParts } from "../status/dock.ts";
import { Interrupts } from "./interrupts.ts";
import { LazyWindow } from "./window.ts";

export class RpcUi implements SessionUi {
  readonly queue: Queue;
  readonly #runtime: Runtime;
  readonly #dialogs: DialogsSurface;
  readonly #attention: Attention;
  readonly #window: LazyWindow;
  #status?: string;

  constructor(runtime: Runtime) {
    this.#runtime = runtime;
    const { asker, dialogs, pi } = runtime;
    this.queue = new Queue(runtime);
    this.#attention = new Attention([herdrSignal(pi.events)]);
    this.#window = new LazyWindow(runtime, this.queue, () => {});
    const interrupts = new Interrupts(pi);
    this.#dialogs = new DialogsSurface({
      store: this.queue,
      ui: dialogs.ui,
      isStopping: () => interrupts.isStopping(),
      pageOf: (id) => this.#window.address(id),
      onLeft: (id, reason) => asker.release(reason, id),
    });
    this.queue.subscribe(({ type }) => type !== "edited" && this.refresh());
  }

  open(id?: string): undefined {
    this.#dialogs.open(id);
  }

  /** A host may keep a dialog out of sight, and its message must not wait behind that. */
  yieldsToMessage(): boolean {
    return true;
  }

  refresh(): void {
    const { ctx, isRunning, isOver } = this.#runtime;
    if (isOver) return;
    const open = this.queue.ours();
    const state = { open: open.length, next: open[0], isShown: false, isBlocking: false, assumptions: 0, shortcut: "" };
    const status = dockParts(state)?.join(" · ");
    if (status !== this.#status) ctx.ui.setStatus("ask-anywhere", status);
    this.#status = status;
    this.#attention.update(holdingUp(open, this.queue, isRunning));
  }

  dispose(): void {
    this.#dialogs.dispose();
    this.#window.dispose();
    this.#attention.update([]);
  }
}
