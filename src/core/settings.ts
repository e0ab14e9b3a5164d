// Every setting, once: the reader, the JSON Schema, /ask-settings and the window's menu all work from this table.

export const PALETTES = ["zinc", "blue", "green", "violet", "orange", "rose"] as const;
export const ZOOM = { min: 50, max: 250, default: 100 } as const;

interface Setting<Value> {
  description: string;
  default: Value;
  /** Where the set of values is fixed. */
  values?: readonly Value[];
  /** Its part of the JSON Schema. */
  schema: object;
  expected: string;
  /** The value of a text as people type it, with another case or stray spaces. */
  read(text: string): Value | undefined;
}

function fold(text: string): string {
  return text.toLowerCase().replace(/\s/g, "");
}

/** The first value is the default. */
function choice<const Value extends string | boolean>(
  values: readonly [Value, ...Value[]],
  description: string,
): Setting<Value> {
  return {
    description,
    default: values[0],
    values,
    schema: { enum: values },
    expected: `one of ${values.join(", ")}`,
    read: (text) => values.find((value) => String(value) === fold(text)),
  };
}

function number(range: { min: number; max: number; default: number }, description: string): Setting<number> {
  return {
    description,
    default: range.default,
    schema: { type: "number", minimum: range.min, maximum: range.max },
    expected: `a number from ${range.min} to ${range.max}`,
    read(text) {
      const value = Number(fold(text).replace(/[%s]$/, "") || Number.NaN);
      return value >= range.min && value <= range.max ? value : undefined;
    },
  };
}

function text(pattern: RegExp, expected: string, description: string): Setting<string> {
  const read = (written: string): string | undefined => (pattern.test(written.trim()) ? written.trim() : undefined);
  return { description, default: "", schema: { type: "string" }, expected, read };
}

const NAMED_KEYS = "enter|return|tab|space|backspace|delete|insert|home|end|pageup|pagedown|up|down|left|right|escape";
/** A key that types nothing: a function key, or any key with Ctrl, Alt or Super. */
const KEY_ID = new RegExp(
  `^(?:(?=.*(?:ctrl|alt|super)\\+)(?:(?:ctrl|alt|shift|super)\\+)+(?:[!-~]|${NAMED_KEYS})|(?:(?:ctrl|alt|shift|super)\\+)*f(?:[1-9]|1[0-2]))$`,
);

function key(id: string, description: string): Setting<string> {
  const setting = text(KEY_ID, "a key id such as alt+a or f2", description);
  return { ...setting, default: id, read: (written) => setting.read(fold(written)) };
}

const DAY = 86_400;

/** Flat, with a dot where the file nests. */
export const SETTINGS = {
  surface: choice(
    ["auto", "terminal", "window"],
    "Where questions open. auto: the panel, and also the window for a visual when there is a display.",
  ),
  headless: choice(
    ["auto", "assume", "file", "wait"],
    "With nobody there. auto: assume the guesses and file the rest. assume: file none. file: file all. wait: wait for the inbox.",
  ),
  wait: choice(["model", "always", "never"], "Whether the model waits for an answer. model: it decides for each call."),
  guidance: choice(
    ["lean", "full"],
    "How much the model is told. full adds every field, the chart functions and advice on when to ask.",
  ),
  notify: choice([true, false], "Ring the bell and notify when Pi waits for you."),
  askWithModel: choice([false, true], "Let /ask call the session's model to build its form."),
  shortcut: key("alt+a", "The key that opens a waiting question: any Pi key id, such as alt+a or f2."),
  subagentWait: number(
    { min: 0, max: DAY, default: 600 },
    "Seconds that a subagent waits for your answer before it goes on alone. 0 never waits.",
  ),
  notifyAfter: number(
    { min: 0, max: DAY, default: 30 },
    "Seconds that a request stays untouched before notifyCommand and ntfy ring.",
  ),
  notifyCommand: text(
    /^/,
    "a shell command",
    "A shell command that reads each waiting and settled request as JSON on stdin.",
  ),
  "ntfy.url": text(
    /^(https?:\/\/[^\s/]+\/\S+)?$/i,
    "a topic's address, starting with https://",
    "The address of an ntfy topic to notify.",
  ),
  "ntfy.showQuestion": choice([false, true], "Send the question's text to ntfy too."),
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

export type SettingKey = keyof typeof SETTINGS;
export type Settings = { [Key in SettingKey]: (typeof SETTINGS)[Key]["default"] };

export const DEFAULTS = Object.fromEntries(
  Object.entries(SETTINGS).map(([name, setting]) => [name, setting.default]),
) as Settings;

/** A setting's value as it was written, or else what is expected. */
export function readSetting(
  name: SettingKey,
  written: unknown,
): { value: Settings[SettingKey] } | { expected: string } {
  const { read, expected } = SETTINGS[name];
  const value = typeof written === "object" ? undefined : read(String(written));
  return value === undefined ? { expected } : { value };
}

/** The live settings, as surfaces see them. */
export interface SettingsAccess {
  readonly values: Settings;
  /** Applies a value at once and saves it. Rejects, with the cause, if the file cannot be written. */
  set(key: SettingKey, value: Settings[SettingKey]): Promise<void>;
  /** Listeners hear of each `set` at once. Returns the way to stop. */
  subscribe(listener: (key: SettingKey) => void): () => void;
}
