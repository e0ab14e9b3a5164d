// Theme, palette, animation and zoom: applied at once, and saved through Pi.
import { ZOOM } from "../../../../core/settings.ts";
import { address, post } from "./api.ts";
import type { Look } from "./protocol.ts";

const ZOOM_STEP = 10;
const systemDark = matchMedia("(prefers-color-scheme: dark)");

export class Appearance {
  look: Look;
  readonly #changed: () => void;
  /** Saves go one at a time, and while any waits, what the server reports is out of date. */
  #saves = Promise.resolve();
  #unsaved = 0;

  constructor(look: Look, changed: () => void) {
    this.look = look;
    this.#changed = changed;
    this.#apply();
    systemDark.addEventListener("change", () => {
      this.#apply();
      changed();
    });
  }

  get isDark(): boolean {
    const theme = this.look["window.theme"];
    return theme === "system" ? systemDark.matches : theme === "dark";
  }

  receive(look: Look): void {
    if (this.#unsaved > 0 || JSON.stringify(look) === JSON.stringify(this.look)) return;
    this.look = look;
    this.#apply();
  }

  set<Key extends keyof Look>(key: Key, value: Look[Key]): Promise<void> {
    this.look = { ...this.look, [key]: value };
    this.#apply();
    this.#changed();
    this.#unsaved++;
    const saved = this.#saves.then(() => post<void>(address("setting"), { key, value })).finally(() => this.#unsaved--);
    this.#saves = saved.catch(() => {});
    return saved;
  }

  /** The zoom that is `steps` from here. No step at all goes back to the default. */
  zoomed(steps: number): number {
    if (steps === 0) return ZOOM.default;
    return Math.max(ZOOM.min, Math.min(ZOOM.max, this.look["window.zoom"] + steps * ZOOM_STEP));
  }

  #apply(): void {
    const root = document.documentElement;
    root.className = this.isDark ? "dark" : "light";
    root.dataset.palette = this.look["window.palette"];
    root.dataset.animation = this.look["window.animation"];
    root.style.setProperty("--zoom", String(this.look["window.zoom"] / 100));
  }
}
