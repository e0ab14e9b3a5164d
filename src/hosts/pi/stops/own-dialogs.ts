// Pi announces every extension's dialogs alike, so ours are counted as we open them.
import type { ExtensionUIContext } from "@earendil-works/pi-coding-agent";
import { Listeners } from "../../../core/listeners.ts";

const DIALOGS = ["select", "confirm", "input", "editor", "custom"] as const;

/** Listeners hear when one of our dialogs has closed. */
export class OwnDialogs extends Listeners {
  /** Our own view of Pi's interface, for opening dialogs. What other extensions use is not touched. */
  readonly ui: ExtensionUIContext;
  #open = 0;

  constructor(ui: ExtensionUIContext) {
    super();
    this.ui = Object.create(ui);
    for (const name of DIALOGS) {
      const counted = async (...args: unknown[]): Promise<unknown> => {
        this.#open++;
        try {
          return await Reflect.apply(ui[name], ui, args);
        } finally {
          this.#open--;
          this.emit();
        }
      };
      Object.assign(this.ui, { [name]: counted });
    }
  }

  get isAnyOpen(): boolean {
    return this.#open > 0;
  }
}
