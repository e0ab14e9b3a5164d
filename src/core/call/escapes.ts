// Some models escape their JSON twice, so that every character outside ASCII arrives as the six characters \uXXXX,
// and a line break as the two characters \n.
import { foldKey, isObject } from "../json.ts";

/** Where an escape is meant as written: code in Markdown or HTML, a Windows path, and after another backslash. */
const LITERAL = [
  /(?<fence>```|~~~)[\s\S]*?(?:\k<fence>|$)/,
  /``[^\n]{1,500}?``|`[^`\n]{1,500}`/,
  /<(?<tag>script|style|pre|code)\b[\s\S]*?(?:<\/\k<tag>>|$)/,
  /\b[A-Z]:\\(?!u[\da-f]{4})\S*|\\\\/,
];
const ESCAPES = /(?<escapes>(?:\\u[\da-fA-F]{4}){1,5000})/;
const QUOTED = /"[^"]{0,200}"|(?<!\w)'[^']{0,200}'/;
/**
 * A break ends some text, and is a blank line or comes before what starts a line: a capital, or Markdown's markers.
 * So "src\new" and "split on \n" have none.
 */
const BREAKS =
  /(?<![\s(]|^|\\[rn])(?<breaks>(?:\\n){2,9}(?=[^\s\\?.,)])|\\n(?=[\p{Lu}\p{Lo}]|\*\*|```| {0,8}(?:[-*>|]|#{1,6}|\d{1,4}[.)]) ))/u;
export const anyOf = (...patterns: RegExp[]): RegExp =>
  new RegExp(patterns.map(({ source }) => source).join("|"), "gu");
const AROUND_ESCAPES = anyOf(...LITERAL, ESCAPES);
/** As in s/,/\n\n/g. */
const BETWEEN_SLASHES = /\/(?:\\n){1,9}\//;
const AROUND_BREAKS = anyOf(...LITERAL, QUOTED, BETWEEN_SLASHES, BREAKS);
/** A second escaping leaves neither a real line break nor a backslash such as that of "lib\Debug". */
const ESCAPED_ONCE = /\n|(?<!\\)\\[^\\nrtu"']/;
/** The fields that may have several lines. */
const PROSE = ["questions", "question", "prompt", "context", "description", "detail", "displaytext", "options"];
/** The fields whose value may come as JSON in a string. */
const PACKED = ["arguments", "questions", "options", "choices", "followup"];
const DEEPEST = 12;

/** Escapes for invisible characters alone stay: "Strip \ufeff?" is a question about the escape. */
function decodeEscapes(text: string): string {
  return text.replace(AROUND_ESCAPES, (written, _fence, _tag, escapes: string | undefined) => {
    const decoded: string = escapes ? JSON.parse(`"${escapes}"`) : "";
    return /[^\p{C}\s]/u.test(decoded) ? decoded : written;
  });
}

function decodeBreaks(text: string, key: string): string {
  if (!PROSE.includes(key) || ESCAPED_ONCE.test(text)) return text;
  return text.replace(AROUND_BREAKS, (written, _fence, _tag, breaks: string | undefined) =>
    breaks ? "\n".repeat(breaks.length / 2) : written,
  );
}

/** `value` with each of its texts changed, previews apart. */
function mapTexts(
  value: unknown,
  change: (text: string, key: string) => string,
  key = "arguments",
  depth = 0,
): unknown {
  if (depth > DEEPEST || key === "preview") return value;
  if (Array.isArray(value)) return value.map((item) => mapTexts(item, change, "", depth + 1));
  if (isObject(value)) {
    // A key is a text too, where options are keyed by their labels.
    return Object.fromEntries(
      Object.entries(value).map(([name, item]) => [change(name, ""), mapTexts(item, change, foldKey(name), depth + 1)]),
    );
  }
  if (typeof value !== "string") return value;
  // In JSON, an escape is the format's own.
  if (!/^\s*(?:\[\s*)?[[{]\s*"/.test(value)) return change(value, key);
  try {
    return PACKED.includes(key) ? mapTexts(JSON.parse(value), change, key, depth + 1) : value;
  } catch {
    // The reader refuses it, by the name of its field.
    return value;
  }
}

/** `json` is `args` as JSON. A call that has other text outside ASCII was not escaped twice, and means its escapes. */
export function withoutDoubleEscapes(args: unknown, json: string): unknown {
  const decoded = json.includes("\\\\u") && !/\P{ASCII}/u.test(json) ? mapTexts(args, decodeEscapes) : args;
  return json.includes("\\\\n") ? mapTexts(decoded, decodeBreaks) : decoded;
}
