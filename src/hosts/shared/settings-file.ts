// ask.json in Pi's agent directory.

import { join } from "node:path";
import { foldKey, isObject, type JsonObject } from "../../core/json.ts";
import { Listeners } from "../../core/listeners.ts";
import { DEFAULTS, readSetting, type SettingKey, type Settings, type SettingsAccess } from "../../core/settings.ts";
import { brief, errorText } from "../../core/text.ts";
import { readText, updateJsonFile } from "./json-file.ts";
import { parseJsonText } from "./json-text.ts";

const KEYS = Object.keys(DEFAULTS) as SettingKey[];
const GROUPS = new Set(KEYS.flatMap((key) => key.split(".").slice(0, -1)));

/** The file's values, each with its path as the file spells it. */
function entriesOf(file: JsonObject): { name: string; path: string[]; value: unknown }[] {
  return Object.entries(file)
    .flatMap(([key, value]) =>
      GROUPS.has(foldKey(key)) && isObject(value)
        ? Object.entries(value).map(([inner, each]) => ({ path: [key, inner], value: each }))
        : [{ path: [key], value }],
    )
    .map((entry) => ({ ...entry, name: foldKey(entry.path.join(".")) }));
}

export class SettingsFile implements SettingsAccess {
  readonly path: string;
  values: Settings = DEFAULTS;
  readonly #listeners = new Listeners<SettingKey>();
  /** Saves run in turn, so the last change is the one that stays. */
  #saving: Promise<unknown> = Promise.resolve();

  constructor(agentDir: string) {
    this.path = join(agentDir, "ask.json");
  }

  /** Reads the file, and returns a warning for each thing in it that is not used. */
  load(): string[] {
    try {
      const entries = entriesOf(parseJsonText(readText(this.path)));
      return entries.flatMap(({ name, path, value }) => {
        if (name === "$schema" || value === null) return [];
        const key = KEYS.find((each) => foldKey(each) === name);
        const label = `ask.json: "${brief(path.join("."), 40)}"`;
        if (!key) return GROUPS.has(name) ? `${label} must be an object.` : `${label} is not a setting.`;
        return this.override(key, value, label) ?? [];
      });
    } catch (error) {
      return [`${this.path} cannot be read, so the defaults apply: ${errorText(error)}.`];
    }
  }

  /** Uses a value without saving it. Returns a warning if it is not a valid one. */
  override(key: SettingKey, written: unknown, label: string): string | undefined {
    const read = readSetting(key, written);
    if ("expected" in read) {
      return `${label} is ${brief(JSON.stringify(written), 40)}, but must be ${read.expected}. Using ${this.values[key]}.`;
    }
    this.values = { ...this.values, [key]: read.value };
    return undefined;
  }

  subscribe(listener: (key: SettingKey) => void): () => void {
    return this.#listeners.subscribe(listener);
  }

  set(key: SettingKey, value: Settings[SettingKey]): Promise<void> {
    this.values = { ...this.values, [key]: value };
    this.#listeners.emit(key);
    const saved = this.#saving.then(() =>
      updateJsonFile(this.path, (file) => {
        const existing = entriesOf(file).findLast(({ name }) => name === foldKey(key));
        return [{ path: existing?.path ?? key.split("."), value }];
      }),
    );
    this.#saving = saved.catch(() => {});
    return saved.catch((error) => {
      throw new Error(`${this.path} was left as it is, so this holds only until Pi exits: ${errorText(error)}.`);
    });
  }
}

/** The settings as they are now. `warn` hears of each thing in the file that is not used. */
export function loadSettings(agentDir: string, warn: (message: string) => void = () => {}): SettingsFile {
  const settings = new SettingsFile(agentDir);
  for (const warning of settings.load()) warn(warning);
  return settings;
}
