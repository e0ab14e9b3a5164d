import { expect, test } from "vitest";
import { DEFAULTS } from "../../src/core/settings.ts";
import { SettingsFile } from "../../src/hosts/shared/settings-file.ts";
import { sandbox } from "../support/pi.ts";

async function loaded(content) {
  const box = sandbox({ ask: content });
  const settings = new SettingsFile(box.agentDir);
  return { box, settings, warnings: await settings.load() };
}

test.each([
  '{"$schema":"x","notify":false,"window":{"theme":"dark","zoom":125}}',
  '\ufeff{\r\n// quiet\r\n"notify": false,\r\n"window": {"theme": "dark", "zoom": 125,},\r\n}\r\n',
  '{"Notify":"False","window.theme":" Dark ","Window":{"zoom":"125%"},"wait":null}',
])("%j is read", async (text) => {
  const { settings, warnings } = await loaded(text);
  expect([settings.values, warnings]).toEqual([
    { ...DEFAULTS, notify: false, "window.theme": "dark", "window.zoom": 125 },
    [],
  ]);
});

test("each bad value gets one warning that names it, and falls back", async () => {
  const { settings, warnings } = await loaded({
    surface: "popup",
    shortcut: "a",
    window: { zoom: 900 },
    notfy: true,
    wait: "never",
  });
  expect(settings.values).toEqual({ ...DEFAULTS, wait: "never" });
  expect(warnings).toEqual([
    'ask.json: "surface" is "popup", but must be one of auto, terminal, window. Using auto.',
    'ask.json: "shortcut" is "a", but must be a key id such as alt+a or f2. Using alt+a.',
    'ask.json: "window.zoom" is 900, but must be a number from 50 to 250. Using 100.',
    'ask.json: "notfy" is not a setting.',
  ]);
});

test("a file that cannot be parsed is never overwritten", async () => {
  const text = '{\n"wait": never\n}';
  const { box, settings, warnings } = await loaded(text);
  expect(warnings).toEqual([expect.stringContaining("line 2")]);
  await expect(settings.set("notify", false)).rejects.toThrow(/left as it is/);
  expect([box.read("agent/ask.json"), settings.values.notify]).toEqual([text, false]);
});

test("Pi says what is wrong with the file or a flag, and runs", async () => {
  const { stdout, stderr } = await sandbox({ ask: { wait: 3 } }).run("--ask-surface", "popup", "-p", "go");
  expect(stdout).toBe("Reply 1.\n");
  expect(stderr.trim().split("\n")).toEqual([
    expect.stringContaining('"wait" is 3'),
    expect.stringContaining('--ask-surface is "popup"'),
  ]);
});
