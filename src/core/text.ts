// biome-ignore-all lint/suspicious/noControlCharactersInRegex: removing them is this file's job

const STRING_SEQUENCE = /(?:\x1b[\]PX^_]|[\x90\x98\x9d-\x9f])[^\x07\x1b\x90\x98\x9c-\x9f\n]*(?:\x07|\x1b\\|\x9c)/g;
const SHORT_SEQUENCE = /(?:\x1b\[|\x9b)[0-?]*[ -/]*[@-~]|\x1b[ -/]*[0-~]/g;
/** Control characters, and the bidirectional overrides that can make a label read as another. */
const CONTROL = /[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]/g;

/** Text with nothing in it that a terminal would obey. Line breaks and tabs stay. */
export function clean(text: string): string {
  const visible = text
    .toWellFormed()
    .replace(STRING_SEQUENCE, "")
    .replace(SHORT_SEQUENCE, "")
    .replace(CONTROL, "")
    .replace(/\r\n|[\u2028\u2029]/g, "\n");
  return visible.includes("\r") ? visible.replace(/[ \r]+/g, (run) => (run.includes("\r") ? " " : run)) : visible;
}

/** Whatever draws nothing, or draws like a space or a line break without being one. */
const UNSEEN = /(?![ \n])[\p{Cc}\p{Cf}\p{Cs}\p{Z}\p{Default_Ignorable_Code_Point}\u2800⟨]/gu;

/** Text with nothing removed. What could not be seen is spelled out, as ⟨U+001B⟩, and so is that first bracket. */
export function literal(text: string): string {
  const digitsOf = (character: string): string => (character.codePointAt(0) as number).toString(16).toUpperCase();
  return text.replace(UNSEEN, (character) => `⟨U+${digitsOf(character).padStart(4, "0")}⟩`);
}

export function oneLine(text: string): string {
  return text.replace(/\s+/g, (run) => (/[\n\t]/.test(run) ? " " : run)).trim();
}

/** At most `length` UTF-16 units, ending in an ellipsis where it was cut. */
export function clip(text: string, length: number): string {
  if (text.length <= length) return text;
  const kept = text.slice(0, length - 1).replace(/[\ud800-\udbff]$/, "");
  return `${kept.trimEnd()}…`;
}

/** Any text, made fit for a one-line message. */
export function brief(text: string, length: number): string {
  return clip(oneLine(clean(text.slice(0, length * 8))), length);
}

export function plural(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? "" : "s"}`;
}

export function errorText(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
