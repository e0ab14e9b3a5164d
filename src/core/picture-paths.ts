// The pictures that a text names by an explicit path, as people type one and as terminals write a dropped file. The
// receipt lists these, and the sender attaches these and no others. A bare file name is text.

/** A quoted stretch, or a word with escapes. U+202F ends no word, since macOS puts it into names. */
const WORD = /"([^"\n]+)"|'((?:'\\''|[^'\n])+)'|((?:\\ |[\S\u202f])+)/g;
const PICTURE_PATH = /^(?:\/(?!\/)|(?:~|\.\.?|[a-z]:)[/\\]|file:).*\.(?:png|jpe?g|gif|webp)$/i;
/** In a path of Windows a backslash escapes nothing. */
const WINDOWS_PATH = /^(?:~|\.\.?|[a-z]:)\\/i;
/** A longer text is a paste, and a path in a log is not an attachment. */
const LONGEST_TEXT = 5000;

/** Punctuation around a word, which is no part of its path. */
const BEFORE = /^[(`@]+/;
const AFTER = /[.,;:!?)`]{1,5}$/;
const AT_QUOTE = /@(?=["'])/g;

function unquoted([, double, single, bare = ""]: string[]): string {
  const word = bare.replace(BEFORE, "").replace(AFTER, "");
  return double ?? single?.replaceAll("'\\''", "'") ?? (WINDOWS_PATH.test(word) ? word : word.replace(/\\(.)/g, "$1"));
}

function pathsInLine(line: string): string[] {
  const words = [...line.replace(AT_QUOTE, "").matchAll(WORD)].map(unquoted);
  const paths = words.filter((word) => PICTURE_PATH.test(word));
  // Some terminals write a dropped file's path with its spaces as they are.
  return paths.length === 0 && PICTURE_PATH.test(line.trim()) ? [line.trim()] : paths;
}

/** Each path once, without its quotes and escapes. Whether a file is there is not checked. */
export function picturePaths(...texts: (string | undefined)[]): string[] {
  const lines = texts.flatMap((text = "") => (text.length > LONGEST_TEXT ? [] : text.split("\n")));
  return [...new Set(lines.flatMap(pathsInLine))];
}

/** The text with another path, where `change` gives one, in the place of each that `picturePaths` finds. */
export function withPicturePaths(text: string, change: (path: string) => string | undefined): string {
  if (!picturePaths(text).some(change)) return text;
  const written = (path: string): string | undefined => change(path)?.replace(/^.*\s.*$/, '"$&"');
  const inWord = (...match: string[]): string => {
    const [word = "", , , bare] = match;
    const path = written(unquoted(match));
    if (path === undefined) return word;
    // A quoted path is a word of its own only without punctuation before it.
    const before = path.startsWith('"') ? "" : (bare?.match(BEFORE)?.[0] ?? "");
    return before + path + (bare?.match(AFTER)?.[0] ?? "");
  };
  const inLine = (line: string): string =>
    pathsInLine(line).some(change) ? (written(line.trim()) ?? line.replace(AT_QUOTE, "").replace(WORD, inWord)) : line;
  return text.split("\n").map(inLine).join("\n");
}

export function pictureName(path: string): string {
  return path.split(/[/\\]/).at(-1) ?? path;
}
