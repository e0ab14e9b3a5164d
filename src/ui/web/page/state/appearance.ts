// Applies the theme, palette, animation and zoom to the document, and fits it to the screen.
import { Listeners } from "../../../../core/listeners.ts";
import { ZOOM } from "../../../../core/surface-settings.ts";
import type { PageSettings } from "../../protocol.ts";
import type { SharedSettings } from "../net/settings.ts";

const ZOOM_STEP = 10;
/** Below this width there is no room for two panes. */
const NARROW_REM = 48;
const systemDark = matchMedia("(prefers-color-scheme: dark)");
const root = document.documentElement;

export const IS_MAC = /^(Mac|iP)/.test(navigator.platform);
export const IS_TOUCH = matchMedia("(pointer: coarse)").matches;

/** Safari lays the on-screen keyboard over the page, and only the visual viewport tells how much is left. */
function fitAboveKeyboard(viewport: VisualViewport): void {
  const isPinched = viewport.scale > 1.01;
  root.style.setProperty("--height", isPinched ? null : `${viewport.height}px`);
  root.style.setProperty("--top", isPinched ? null : `${viewport.offsetTop}px`);
}

export class Appearance extends Listeners {
  /** Whether the page is one scrolling column. */
  isNarrow = false;
  readonly shared: SharedSettings;

  constructor(shared: SharedSettings) {
    super();
    this.shared = shared;
    const apply = (): void => this.#apply();
    apply();
    shared.subscribe(apply);
    systemDark.addEventListener("change", apply);
    addEventListener("resize", apply);
    const viewport = window.visualViewport;
    for (const type of ["resize", "scroll"]) viewport?.addEventListener(type, () => fitAboveKeyboard(viewport));
  }

  get settings(): PageSettings {
    return this.shared.settings;
  }

  get isDark(): boolean {
    const theme = this.settings["window.theme"];
    return theme === "system" ? systemDark.matches : theme === "dark";
  }

  /** The zoom that is `steps` from here. No step at all goes back to the default. */
  zoomed(steps: number): number {
    if (steps === 0) return ZOOM.default;
    return Math.max(ZOOM.min, Math.min(ZOOM.max, this.settings["window.zoom"] + steps * ZOOM_STEP));
  }

  #apply(): void {
    root.className = this.isDark ? "dark" : "light";
    root.dataset.palette = this.settings["window.palette"];
    root.dataset.animation = this.settings["window.animation"];
    root.style.setProperty("--zoom", String(this.settings["window.zoom"] / 100));
    this.isNarrow = root.clientWidth < NARROW_REM * Number.parseFloat(getComputedStyle(root).fontSize);
    root.toggleAttribute("data-narrow", this.isNarrow);
    this.emit();
  }
}
