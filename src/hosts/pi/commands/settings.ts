// /ask-settings
import { DynamicBorder, getSettingsListTheme } from "@earendil-works/pi-coding-agent";
import { Container, Input, type SettingItem, SettingsList, Text } from "@earendil-works/pi-tui";
import { DEFAULTS, readSetting, SETTINGS, type SettingKey } from "../../../core/settings.ts";
import { errorText } from "../../../core/text.ts";
import type { Runtime } from "../runtime.ts";

type SettingRow = SettingItem & { id: SettingKey };

function items({ settings }: Runtime): SettingRow[] {
  const keys = (Object.keys(DEFAULTS) as SettingKey[]).sort(
    (a, b) => Number(a.includes(".")) - Number(b.includes(".")),
  );
  return keys.map((id) => ({
    id,
    label: id,
    currentValue: String(settings.values[id]),
    description: SETTINGS[id].description,
    values: SETTINGS[id].values?.map(String),
  }));
}

async function change({ settings, tell, warn }: Runtime, key: SettingKey, written: string): Promise<void> {
  const read = readSetting(key, written);
  if ("expected" in read) return warn(`${key} must be ${read.expected}.`);
  try {
    await settings.set(key, read.value);
    if (key === "shortcut") tell(`${read.value} opens questions after /reload.`);
  } catch (error) {
    warn(errorText(error));
  }
}

function textField(current: string, done: (value?: string) => void): Input {
  const input = new Input();
  input.focused = true;
  input.handleInput(current);
  input.onSubmit = done;
  input.onEscape = (): void => done();
  return input;
}

async function inDialogs(runtime: Runtime): Promise<void> {
  const { ui } = runtime.dialogs;
  const rows = new Map(items(runtime).map((item) => [`${item.id}: ${item.currentValue}`, item]));
  const item = rows.get((await ui.select("ask_user settings", [...rows.keys()])) ?? "");
  if (!item) return;
  const title = `${item.id}\n\n${item.description}`;
  const value = await (item.values ? ui.select(title, item.values) : ui.input(title, item.currentValue));
  if (value !== undefined) await change(runtime, item.id, value);
}

export function showSettings(runtime: Runtime): Promise<void> {
  if (runtime.ctx.mode !== "tui") return inDialogs(runtime);
  return runtime.dialogs.ui.custom<void>((tui, theme, _keys, done) => {
    const rows = items(runtime).map((item) => (item.values ? item : { ...item, submenu: textField }));
    const onChange = (id: string, value: string): void => {
      void change(runtime, id as SettingKey, value);
      list.updateValue(id, String(runtime.settings.values[id as SettingKey]));
    };
    const list = new SettingsList(
      rows,
      Math.max(3, Math.min(rows.length, tui.terminal.rows - 14)),
      getSettingsListTheme(),
      onChange,
      done,
    );
    const border = new DynamicBorder((text) => theme.fg("border", text));
    const screen = new Container();
    for (const child of [border, new Text(theme.bold("ask_user settings"), 1, 0), list, border]) screen.addChild(child);
    return Object.assign(screen, { handleInput: (data: string) => list.handleInput(data) });
  });
}
