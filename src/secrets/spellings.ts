// The ways in which common programs print a value.

/** A shorter value turns up by chance, so it is masked only where it stands alone. */
const TELLING = 8;
/** Base64 of this length is no word, so it is masked inside other text too. A value of six bytes has it. */
const SHORTEST_CODE = 7;
/** A longer value is a file's content, which is printed by lines or in base64. It gets only the two commonest escapes. */
const LONGEST_ESCAPED = 16 * 1024;

/** What percent-encoders leave as it is beside letters, digits and "-._": in RFC 3986, Python, JavaScript, forms, PHP, Go. */
const UNESCAPED = ["~", "~/", "~!*'()", "~!*'();/?:@&=+$,#", "*", "", "~$&+=:@"];
/** What JSON writers escape although they need not: in Go, Gson and .NET. */
const HTML_SAFE = ["", "<>&", "<>&='", "<>&'+`\""];
/** The first and last line of a PEM file, which every such file has. */
export const ARMOUR = /-----[A-Z0-9 ]+-----/;

export function inJson(value: string): string {
  return JSON.stringify(value).slice(1, -1);
}

export function inAddress(value: string): string {
  // The round trip replaces half a surrogate pair, which the encoder refuses.
  return encodeURIComponent(Buffer.from(value).toString());
}

function percentSpellings(value: string): string[] {
  return UNESCAPED.flatMap((kept) => {
    const lower = value.replace(/[^\w.-]/gu, (char) =>
      kept.includes(char) ? char : Buffer.from(char).toString("hex").replace(/../g, "%$&"),
    );
    const cases = [lower, lower.replace(/%../g, (code) => code.toUpperCase())];
    return cases.flatMap((each) => [each, each.replaceAll("%20", "+")]);
  });
}

function jsonSpellings(value: string): string[] {
  const escaping = (isEscaped: (char: string) => boolean): string[] =>
    [false, true].map((isUpper) =>
      value.replace(/\W/g, (char) => {
        const hex = char.charCodeAt(0).toString(16).padStart(4, "0");
        if (isEscaped(char)) return `\\u${isUpper ? hex.toUpperCase() : hex}`;
        return char > "~" ? char : inJson(char);
      }),
    );
  return HTML_SAFE.flatMap((safe) => [
    ...escaping((char) => safe.includes(char)),
    ...escaping((char) => safe.includes(char) || char > "~"),
  ]).flatMap((each) => [each, each.replaceAll("/", "\\/")]);
}

/** As bash quotes it: in `set -x`, `export -p` and `printf %q`. */
function shellSpellings(value: string): string[] {
  return [
    value.replaceAll("'", "'\\''"),
    value.replace(/["$\\`]/g, "\\$&"),
    value.replace(/[ !"$&'()*,;<>?[\\\]^`{|}]|^[#~]/g, "\\$&"),
  ];
}

/** The characters that depend on the value alone, when 0, 1 or 2 bytes precede it in a group of three. */
export function inBase64(value: string, before: number): string {
  const bytes = Buffer.concat([Buffer.alloc(before), Buffer.from(value)]);
  return bytes.toString("base64").slice(Math.ceil((before * 4) / 3), Math.floor((bytes.length * 4) / 3));
}

/** Tools number and filter lines, so each long line of a key counts by itself. */
export function longLines(value: string): string[] {
  const lines = value.split(/[\r\n]/).map((line) => line.trim());
  return lines.filter((line) => line.replace(ARMOUR, "").length >= 2 * TELLING);
}

export interface Spelling {
  text: string;
  /** It counts only where it is no part of a longer word. */
  isAlone: boolean;
}

/** Each text that gives the value away, once. */
export function spellings(entered: string): Spelling[] {
  const value = entered.trim() || entered;
  const spellers = value.length > LONGEST_ESCAPED ? [] : [percentSpellings, jsonSpellings, shellSpellings];
  const escaped = spellers.flatMap((spell) => spell(value));
  const written = [value, inJson(value), inJson(inJson(value)), inAddress(value), ...escaped, ...longLines(value)];
  const coded = [0, 1, 2]
    .map((before) => inBase64(value, before))
    .filter((text) => text.length >= SHORTEST_CODE)
    .flatMap((text) => [text, text.replaceAll("+", "-").replaceAll("/", "_")]);
  return [...new Set([...written, ...coded])].map((text) => ({
    text,
    isAlone: text.length < TELLING && !coded.includes(text),
  }));
}
