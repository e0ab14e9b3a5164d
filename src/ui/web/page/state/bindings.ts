// The page's own key combinations: which command a key gives, and which key a hint names.
import type { Settings } from "../../../../core/settings.ts";
import { SURFACE_DEFAULTS } from "../../../../core/surface-settings.ts";
import { IS_NATIVE } from "../net/api.ts";
import { IS_MAC } from "./appearance.ts";

export type PageCommand = "note" | "askBack" | "reader" | "skip" | "pin" | "cancel";

/** The page's own key, and the setting that adds one. The panel's defaults are mostly keys that a browser keeps. */
const KEYS: Record<PageCommand, { own: string; setting?: "keys.note" | "keys.askBack" | "keys.reader" }> = {
  note: { own: "alt+c", setting: "keys.note" },
  askBack: { own: "alt+b", setting: "keys.askBack" },
  reader: { own: "ctrl+o", setting: "keys.reader" },
  skip: { own: "alt+s" },
  pin: { own: "alt+p" },
  cancel: { own: "alt+x" },
};
const COMMANDS = Object.keys(KEYS) as PageCommand[];
const MODIFIERS = { ctrl: "ctrlKey", alt: "altKey", shift: "shiftKey", super: "metaKey" } as const;
const MAC_SIGNS: Record<string, string> = { ctrl: "⌃", alt: "⌥", shift: "⇧", super: "⌘" };
const KEY_NAMES: Record<string, string> = { return: "enter", space: " " };
/** Keys that edit text, send or zoom here, and those that no browser tab ever gets. */
const TAKEN = IS_NATIVE
  ? /^ctrl\+(?:[acvwxyz0,=+-]|enter|return)$/
  : /^ctrl\+(?:shift\+)?(?:[acnqtvwxyz0,=+-]|enter|return|tab)$/;

type Keys = Partial<Settings>;

/** The key that the person has chosen, if the page can have it. */
function chosenKey(command: PageCommand, keys: Keys): string | undefined {
  const { setting } = KEYS[command];
  const key = setting && keys[setting] !== SURFACE_DEFAULTS[setting] ? keys[setting] : undefined;
  return key && !TAKEN.test(key) ? key : undefined;
}

function partsOf(key: string): string[] {
  return key.split(/\+(?!$)/);
}

function matches(key: string | undefined, event: KeyboardEvent): boolean {
  if (!key) return false;
  const parts = partsOf(key);
  const name = parts.pop() ?? "";
  // With Option, or on a layout of another script, only the key's position tells its letter.
  const isLatin = /^[ -~]+$/.test(event.key) && event.key !== "Dead";
  const pressed = (isLatin ? event.key.replace("Arrow", "") : event.code.replace(/^Key|^Digit/, "")).toLowerCase();
  return (
    pressed === (KEY_NAMES[name] ?? name) &&
    Object.entries(MODIFIERS).every(([modifier, flag]) => event[flag] === parts.includes(modifier))
  );
}

export function commandFor(event: KeyboardEvent, keys: Keys): PageCommand | undefined {
  return (
    COMMANDS.find((command) => matches(chosenKey(command, keys), event)) ??
    COMMANDS.find((command) => matches(KEYS[command].own, event))
  );
}

export function keyLabel(key: string): string {
  const label = (part: string): string => (IS_MAC && MAC_SIGNS[part]) || part.charAt(0).toUpperCase() + part.slice(1);
  return partsOf(key)
    .map(label)
    .join(IS_MAC ? "" : "+");
}

/** Undefined where another command has been given this one's key. */
export function commandLabel(command: PageCommand, keys: Keys): string | undefined {
  const key = chosenKey(command, keys) ?? KEYS[command].own;
  const owner = COMMANDS.find((each) => chosenKey(each, keys) === key) ?? command;
  return owner === command ? keyLabel(key) : undefined;
}

export const SUBMIT_KEY = keyLabel(IS_MAC ? "super+enter" : "ctrl+enter");
