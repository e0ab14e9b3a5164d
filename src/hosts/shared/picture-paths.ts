// Finds the pictures that a text names, as people type their paths and as terminals write a dropped file.

import { existsSync } from "node:fs";
import { posix, win32 } from "node:path";
import { fileURLToPath } from "node:url";
import { expandHome } from "./paths.ts";

/** A quoted stretch, or a word with escapes. Only plain white space ends a word: macOS puts U+202F into names. */
const WORD = /"([^"\n]+)"|'((?:'\\''|[^'\n])+)'|((?:\\ |[^ \t\r\n])+)/g;
const PICTURE = /\.(?:png|jpe?g|gif|webp)$/i;
const PATH_START = /^(?:[/~@]|\.\.?[/\\]|file:|[a-z]:[/\\])/i;
/** A longer text is a paste, and a path in a log is not an attachment. */
const LONGEST_TEXT = 5000;

/** The paths that a word can mean, the most literal first. */
function readings(word: string, cwd: string, windows: boolean): string[] {
  const name = word.replace(/^@/, "");
  if (/^file:/i.test(name)) {
    try {
      return [fileURLToPath(name, { windows })];
    } catch {
      // An address of another host, or one that is not UTF-8, names no file that we can open.
      return [name];
    }
  }
  const unescaped = windows ? name.replaceAll("\\ ", " ") : name.replaceAll("'\\''", "'").replace(/\\(.)/g, "$1");
  const { resolve } = windows ? win32 : posix;
  return [name, unescaped].map((each) => resolve(cwd, expandHome(each)));
}

/** A bare name counts only if the file exists: "call it logo.png" attaches nothing. A path counts even if it does not. */
export function picturePaths(text: string, cwd: string, windows = process.platform === "win32"): string[] {
  if (text.length > LONGEST_TEXT) return [];
  const existing = (word: string): string | undefined =>
    PICTURE.test(word) ? readings(word, cwd, windows).find((path) => existsSync(path)) : undefined;
  const inWord = (written: string, isQuoted: boolean): string[] => {
    const word = written.replace(/^[(`]+/, "").replace(/[.,;:!?)`]{1,5}$/, "");
    const found = existing(written) ?? existing(word);
    if (found) return [found];
    // No file has the unusual space in its name, so it may part two words after all.
    const parts = isQuoted ? [] : word.split(/[^\S \u202f]+/);
    if (parts.length > 1) return parts.flatMap((part) => inWord(part, false));
    return PICTURE.test(word) && PATH_START.test(word) ? readings(word, cwd, windows).slice(-1) : [];
  };
  return text.split("\n").flatMap((line) => {
    const whole = existing(line.trim());
    if (whole) return [whole];
    const words = [...line.replace(/@(?=["'])/g, "").matchAll(WORD)];
    return words.flatMap(([, double, single, bare]) => inWord(double ?? single ?? bare ?? "", bare === undefined));
  });
}
