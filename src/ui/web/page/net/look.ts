// Theme, palette, animation and zoom: changed here at once, and saved by the server.
import { Listeners } from "../../../../core/listeners.ts";
import { DEFAULTS } from "../../../../core/settings.ts";
import type { Look } from "../../protocol.ts";
import { post } from "./api.ts";

export class SharedLook extends Listeners {
  /** The same object until it changes. */
  look: Look = DEFAULTS;
  /** Saves go one at a time, and while any waits, what the server reports is out of date. */
  #saves: Promise<unknown> = Promise.resolve();
  #unsaved = 0;

  /** Rejects with a message for the person. */
  set<Key extends keyof Look>(key: Key, value: Look[Key]): Promise<void> {
    this.look = { ...this.look, [key]: value };
    this.emit();
    this.#unsaved++;
    const saved = this.#saves.then(() => post<void>("setting", { key, value })).finally(() => this.#unsaved--);
    this.#saves = saved.catch(() => {});
    return saved;
  }

  receive(look: Look): void {
    if (this.#unsaved > 0 || JSON.stringify(look) === JSON.stringify(this.look)) return;
    this.look = look;
    this.emit();
  }
}
