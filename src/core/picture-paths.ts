// The pictures that a text names by an explicit path, as people type one and as terminals write a dropped file. The
// receipt lists these, and the sender attaches these and no others. A bare file name is text.

/** A quoted stretch, or a word with escapes. U+202F ends no word, since macOS puts it into names. */
const WORD = /"([^"\n]+)"|'((?:'\\''|[^'\n])+)'|((?:\\ |[\S\u202f])+)/g;
const PICTURE_PATH = /^(?:\/(?!\/)|(?:~|\.\.?|[a-z]:)[/\\]|file:).*\.(?:png|jpe?g|gif|webp)$/i;
/** In a path of Windows a backslash escapes nothing. */
const WINDOWS_PATH = /^(?:~|\.\.?|[a-z]:)\\/i;
/** A longer text is a paste, and a path in a log is not an attachment. */
const LONGEST_TEXT = 5000;

function unquoted([, double, single, bare = ""]: RegExpExecArray): string {
  const word = bare.replace(/^[(`@]+/, "").replace(/[.,;:!?)`]{1,5}$/, "");
  return double ?? single?.replaceAll("'\\''", "'") ?? (WINDOWS_PATH.test(word) ? word : word.replace(/\\(.)/g, "$1"));
}

function pathsInLine(line: string): string[] {
  const words = [...line.replace(/@(?=["'])/g, "").matchAll(WORD)].map(unquoted);
  const paths = words.filter((word) => PICTURE_PATH.test(word));
  // Some terminals write a dropped file's path with its spaces as they are.
  return paths.length === 0 && PICTURE_PATH.test(line.trim()) ? [line.trim()] : paths;
}

/** Each path once, without its quotes and escapes. Whether a file is there is not checked. */
export function picturePaths(...texts: (string | undefined)[]): string[] {
  const lines = texts.flatMap((text = "") => (text.length > LONGEST_TEXT ? [] : text.split("\n")));
  return [...new Set(lines.flatMap(pathsInLine))];
}

export function pictureName(path: string): string {
  return path.split(/[/\\]/).at(-1) ?? path;
}
