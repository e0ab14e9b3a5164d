// Every setting, once: the reader, the JSON Schema, /ask-settings and the window's menu all work from this table.

export const PALETTES = ["zinc", "blue", "green", "violet", "orange", "rose"] as const;
export const ZOOM = { min: 50, max: 250, default: 100 } as const;

/** Settings with a fixed set of values. The first is the default. */
export const CHOICES = {
  surface: {
    values: ["auto", "terminal", "window"],
    description: "Where questions open. auto: the panel, and also the window for a visual when there is a display.",
  },
  headless: {
    values: ["auto", "assume", "file"],
    description: "With nobody there. auto: assume the guesses and file the rest. assume: file none. file: file all.",
  },
  wait: {
    values: ["model", "always", "never"],
    description: "Whether the model waits for an answer. model: it decides for each call.",
  },
  guidance: {
    values: ["lean", "full"],
    description: "How much the model is told. full adds every field, the chart functions and advice on when to ask.",
  },
  notify: { values: [true, false], description: "Ring the bell and notify when Pi waits for you." },
  askWithModel: { values: [false, true], description: "Let /ask call the session's model to build its form." },
  "window.launcher": {
    values: ["auto", "native", "browser", "link"],
    description: "What shows the page. auto: a native window, else the browser, else only the link.",
  },
  "window.theme": { values: ["system", "light", "dark"], description: "Light or dark in the window." },
  "window.palette": { values: PALETTES, description: "The window's colours." },
  "window.animation": { values: ["all", "minimal", "none"], description: "How much the window animates." },
} as const;

export const DESCRIPTIONS = {
  shortcut: "The key that opens a waiting question: any Pi key id, such as alt+a or f2.",
  "window.zoom": "The window's zoom, in percent.",
} as const;

/** Flat, with a dot where the file nests. */
export type Settings = { [Key in keyof typeof CHOICES]: (typeof CHOICES)[Key]["values"][number] } & {
  shortcut: string;
  "window.zoom": number;
};
export type SettingKey = keyof Settings;

export const DEFAULTS = {
  ...Object.fromEntries(Object.entries(CHOICES).map(([key, { values }]) => [key, values[0]])),
  shortcut: "alt+a",
  "window.zoom": ZOOM.default,
} as Settings;

const NAMED_KEYS = "enter|return|tab|space|backspace|delete|insert|home|end|pageup|pagedown|up|down|left|right|escape";
/** A key that types nothing: a function key, or any key with Ctrl, Alt or Super. */
const SHORTCUT = new RegExp(
  `^(?:(?=.*(?:ctrl|alt|super)\\+)(?:(?:ctrl|alt|shift|super)\\+)+(?:[!-~]|${NAMED_KEYS})|(?:(?:ctrl|alt|shift|super)\\+)*f(?:[1-9]|1[0-2]))$`,
);

/** A setting's value as people type it (another case, stray spaces, a quoted number), or else what is expected. */
export function readSetting(key: SettingKey, written: unknown): { value: Settings[SettingKey] } | { expected: string } {
  const text = typeof written === "object" ? "" : String(written).toLowerCase().replace(/\s/g, "");
  if (key === "shortcut") return SHORTCUT.test(text) ? { value: text } : { expected: "a key id such as alt+a or f2" };
  if (key === "window.zoom") {
    const value = Number(text.replace(/%$/, ""));
    return value >= ZOOM.min && value <= ZOOM.max
      ? { value }
      : { expected: `a number from ${ZOOM.min} to ${ZOOM.max}` };
  }
  const values: readonly (string | boolean)[] = CHOICES[key].values;
  const value = values.find((each) => String(each) === text);
  return value === undefined ? { expected: `one of ${values.join(", ")}` } : { value };
}

/** The live settings, as surfaces see them. */
export interface SettingsAccess {
  readonly values: Settings;
  /** Applies a value at once and saves it. Rejects, with the cause, if the file cannot be written. */
  set(key: SettingKey, value: Settings[SettingKey]): Promise<void>;
  /** Listeners hear of each `set` at once. Returns the way to stop. */
  subscribe(listener: (key: SettingKey) => void): () => void;
}
