// Every setting, once: the reader, the JSON Schema, /ask-settings and the window's menu all work from this table.
import { choice, defaultsOf, key, number, text, type ValuesOf } from "./setting-kinds.ts";
import { SURFACE_SETTINGS } from "./surface-settings.ts";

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
  stops: choice(
    ["questions", "all", "off"],
    "Which turns and dialogs the inbox lists beside questions. questions: those that ask. all: every turn that ends.",
  ),
  decisions: choice(
    [true, false],
    "Record each project's answers, show them when asked again, and give them to the model after a compaction.",
  ),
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
  ...SURFACE_SETTINGS,
};

export type SettingKey = keyof typeof SETTINGS;
export type Settings = ValuesOf<typeof SETTINGS>;

export const DEFAULTS: Settings = defaultsOf(SETTINGS);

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
