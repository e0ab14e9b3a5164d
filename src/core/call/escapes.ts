// Some models escape their JSON twice, so that every character outside ASCII arrives as the six characters \uXXXX.
import { foldKey, isObject } from "../json.ts";

/** Where an escape is meant as written: code in Markdown or HTML, a Windows path, and after another backslash. */
const LITERAL = [
  /(?<fence>```|~~~)[\s\S]*?(?:\k<fence>|$)/,
  /``[^\n]{1,500}?``|`[^`\n]{1,500}`/,
  /<(?<tag>script|style|pre|code)\b[\s\S]*?(?:<\/\k<tag>>|$)/,
  /\b[A-Z]:\\(?!u[\da-f]{4})\S*|\\\\/,
];
const PARTS = new RegExp(`${LITERAL.map(({ source }) => source).join("|")}|((?:\\\\u[\\da-fA-F]{4}){1,5000})`, "g");
/** The fields whose value may come as JSON in a string. */
const PACKED = ["arguments", "questions", "options", "choices", "followup"];
const DEEPEST = 12;

/** Escapes for invisible characters alone stay: "Strip \ufeff?" is a question about the escape. */
function decodeText(text: string): string {
  return text.replace(PARTS, (written, _fence, _tag, escapes: string | undefined) => {
    const decoded: string = escapes ? JSON.parse(`"${escapes}"`) : "";
    return /[^\p{C}\s]/u.test(decoded) ? decoded : written;
  });
}

/** `value` with each of its texts changed, previews apart. */
function mapTexts(value: unknown, change: (text: string) => string, key = "arguments", depth = 0): unknown {
  if (depth > DEEPEST || key === "preview") return value;
  if (Array.isArray(value)) return value.map((item) => mapTexts(item, change, "", depth + 1));
  if (isObject(value)) {
    const entries = Object.entries(value);
    return Object.fromEntries(entries.map(([name, item]) => [name, mapTexts(item, change, foldKey(name), depth + 1)]));
  }
  if (typeof value !== "string") return value;
  // In JSON, an escape is the format's own.
  if (!/^\s*(?:\[\s*)?[[{]\s*"/.test(value)) return change(value);
  try {
    return PACKED.includes(key) ? mapTexts(JSON.parse(value), change, key, depth + 1) : value;
  } catch {
    // The reader refuses it, by the name of its field.
    return value;
  }
}

/** `json` is `args` as JSON. A call that has other text outside ASCII was not escaped twice, and means its escapes. */
export function withoutDoubleEscapes(args: unknown, json: string): unknown {
  return json.includes("\\\\u") && !/\P{ASCII}/u.test(json) ? mapTexts(args, decodeText) : args;
}
