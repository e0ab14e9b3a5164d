// The panel's colours and keys without Pi.
import { join } from "node:path";
import { styleText } from "node:util";
import { type KeybindingsConfig, KeybindingsManager, setKeybindings, TUI_KEYBINDINGS } from "@earendil-works/pi-tui";
import { isStrings } from "../../../core/json.ts";
import { errorText } from "../../../core/text.ts";
import type { Color, Look } from "../../../ui/terminal/look.ts";
import { readText } from "../../shared/json-file.ts";
import { parseJsonText } from "../../shared/json-text.ts";
import { warn } from "../command.ts";

/** From the terminal's own palette, which suits its background. Any other colour is plain text. */
const COLORS: Partial<Record<Color, "cyan" | "blue" | "gray" | "green" | "yellow" | "red">> = {
  accent: "cyan",
  border: "blue",
  borderMuted: "gray",
  dim: "gray",
  success: "green",
  warning: "yellow",
  error: "red",
  mdCode: "cyan",
  mdHeading: "yellow",
  mdHr: "gray",
  mdLink: "blue",
  mdLinkUrl: "gray",
  mdListBullet: "cyan",
  mdQuoteBorder: "gray",
  toolDiffAdded: "green",
  toolDiffRemoved: "red",
};

/** NO_COLOR turns the colours off, and leaves these. */
function attribute(name: "bold" | "italic" | "underline" | "strikethrough" | "inverse"): (text: string) => string {
  return (text) => styleText(name, text, { validateStream: false });
}

export const LOOK: Look = {
  theme: {
    fg: (color, text) => (COLORS[color] ? styleText(COLORS[color], text) : text),
    bg: (_color, text) => attribute("inverse")(text),
    bold: attribute("bold"),
    italic: attribute("italic"),
    underline: attribute("underline"),
    strikethrough: attribute("strikethrough"),
  },
  highlight: () => [],
};

/** The keys of Pi's own that the panel obeys, besides those of pi-tui. */
const APP_KEYS = {
  "app.tools.expand": { defaultKeys: "ctrl+o" },
  "app.editor.external": { defaultKeys: "ctrl+g" },
} as const;

function loadBindings(agentDir: string): KeybindingsConfig {
  const path = join(agentDir, "keybindings.json");
  try {
    const entries = Object.entries(parseJsonText(readText(path)));
    const usable = entries.filter(([, keys]) => isStrings([keys].flat()));
    return Object.fromEntries(usable) as KeybindingsConfig;
  } catch (error) {
    warn(`${path} cannot be read, so the usual keys apply: ${errorText(error)}.`);
    return {};
  }
}

/** Puts the keys in force as Pi has them, with the person's keybindings.json. */
export function takeBindings(agentDir: string): KeybindingsManager {
  const bindings = new KeybindingsManager({ ...TUI_KEYBINDINGS, ...APP_KEYS }, loadBindings(agentDir));
  setKeybindings(bindings);
  return bindings;
}
