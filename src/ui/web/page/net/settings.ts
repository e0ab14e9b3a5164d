// Theme, palette, animation and zoom: changed here at once, and saved by the server.
import { Listeners } from "../../../../core/listeners.ts";
import { SURFACE_DEFAULTS } from "../../../../core/surface-settings.ts";
import type { PageSettings } from "../../protocol.ts";
import { post } from "./api.ts";

export class SharedSettings extends Listeners {
  /** The same object until it changes. */
  settings: PageSettings = SURFACE_DEFAULTS;
  /** Saves go one at a time, and while any waits, what the server reports is out of date. */
  #saves: Promise<unknown> = Promise.resolve();
  #unsaved = 0;

  /** Rejects with a message for the person. */
  set<Key extends keyof PageSettings>(key: Key, value: PageSettings[Key]): Promise<void> {
    this.settings = { ...this.settings, [key]: value };
    this.emit();
    this.#unsaved++;
    const saved = this.#saves.then(() => post<void>("setting", { key, value })).finally(() => this.#unsaved--);
    this.#saves = saved.catch(() => {});
    return saved;
  }

  receive(settings: PageSettings): void {
    if (this.#unsaved > 0 || JSON.stringify(settings) === JSON.stringify(this.settings)) return;
    this.settings = settings;
    this.emit();
  }
}
