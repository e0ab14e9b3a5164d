// The settings of keys and looks. They are apart from the rest, so that the page carries only these.
import { choice, defaultsOf, key, number } from "./setting-kinds.ts";

export const PALETTES = ["zinc", "blue", "green", "violet", "orange", "rose"] as const;
export const ZOOM = { min: 50, max: 250, default: 100 } as const;

export const SURFACE_SETTINGS = {
  "keys.note": key("ctrl+n", "The panel's key for a note, and for a comment in the reader."),
  "keys.askBack": key("ctrl+t", "The panel's key for Ask back."),
  "keys.window": key("ctrl+r", "The panel's key that opens the window."),
  "keys.reader": key("ctrl+o", "The panel's key that opens the reader."),
  "window.launcher": choice(
    ["auto", "native", "browser", "link"],
    "What shows the page. auto: a native window, else the browser, else only the link.",
  ),
  "window.theme": choice(["system", "light", "dark"], "Light or dark in the window."),
  "window.palette": choice(PALETTES, "The window's colours."),
  "window.animation": choice(["all", "minimal", "none"], "How much the window animates."),
  "window.zoom": number(ZOOM, "The window's zoom, in percent."),
};

export const SURFACE_DEFAULTS = defaultsOf(SURFACE_SETTINGS);
