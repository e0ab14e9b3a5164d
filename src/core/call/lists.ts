// Unpacks a list of questions or options, however a model packed it.
import { isObject, type JsonObject } from "../json.ts";
import { clean } from "../text.ts";
import { Fields, isBlank, parseJson, UnreadableCall } from "./fields.ts";
import { countedItems, separatedItems } from "./series.ts";

/** What a list holds. */
export interface ItemKind {
  /** Tells a lone item from an object that holds the list. */
  isItem(fields: Fields): boolean;
  /** An item has no line breaks, so the lines of a list's only item are the list, and so may be the parts of a line. */
  isOneLine?: boolean;
  /** The item that `{key: text}` stands for, where the key is more than a position. */
  named(key: string, text: string): JsonObject;
}

const LIST_MARKER = /^(?:[-*+•]|\(?(?:\d{1,4}|[a-z])[.)])\s+/i;
const POSITION = /^(?:(?:option|choice|question|item|q)[ _-]?)?(?:\d{1,4}|[a-z])$/i;
const JSON_START = /^(?:\{|"\[|\[(?![\w .-]+\]\s+\w))/;
const FENCED_JSON = /^```(?:json)?\s*([[{].*)```$/s;
const ITEM_TAG = /<(suggest|suggestion|option|choice|item|li)(?:\s[^<>]{0,200})?>/i;
/** The inside of a JSON array of strings, with or without its outermost quotes. */
const BRACKETLESS = /^(?:"[^"\n]*|[^"\n]*[\p{L}\p{N}.)])",\s*"/u;
const FIELD_TAGS = ["answer", "label", "title", "text", "description"];

/** Whether a text only says where an item stands, as "b", "2" and "option_3" do. */
export function isPosition(text: string): boolean {
  return POSITION.test(text);
}

/** Whether a text is written as a list, unlike a question that only has several lines. */
export function looksListed(text: string): boolean {
  return /^(?:[[{"\d*•-]|$|null$)/.test(text) || FENCED_JSON.test(text);
}

/** One item a line. Where lines are numbered or bulleted, a line without a marker continues the one before. */
function listedLines(text: string): string[] {
  const lines = clean(text)
    .split("\n")
    .map((line) => line.trim())
    .filter(Boolean);
  const [first = ""] = lines;
  if (!LIST_MARKER.test(first)) return lines;
  const counted = lines.length === 1 && countedItems(first);
  if (counted) return counted;
  const items: string[] = [];
  for (const line of lines) {
    if (LIST_MARKER.test(line)) items.push(line.replace(LIST_MARKER, ""));
    else items[items.length - 1] += ` ${line}`;
  }
  return items;
}

/** What stands in an item's tag: its fields as tags or, where it is empty, as attributes; or else its label. */
function taggedItem(attributes: string, inside: string): unknown {
  const text = inside.trim();
  if (text === "")
    return Object.fromEntries(
      [...attributes.matchAll(/\s(\w+)=(["'])(.*?)\2/g)].map(([, key, , value]) => [key, value]),
    );
  if (!FIELD_TAGS.some((tag) => text.startsWith(`<${tag}>`))) return inside;
  return Object.fromEntries(FIELD_TAGS.map((tag) => [tag, text.split(`<${tag}>`)[1]?.split(`</${tag}>`)[0]]));
}

/** The items of "<suggest>A</suggest><suggest>B</suggest>". They are not XML: a bare < or & in them is text. */
function taggedItems(text: string): unknown[] | undefined {
  const tag = text.startsWith("<") ? ITEM_TAG.exec(text)?.[1] : undefined;
  if (!tag) return undefined;
  const opens = [...text.matchAll(new RegExp(`<${tag}(?:\\s[^<>]{0,200})?>`, "gi"))];
  const close = new RegExp(`</${tag}>`, "i");
  return opens.map(({ 0: open, index }, at) => {
    const [inside = ""] = text.slice(index + open.length, opens[at + 1]?.index).split(close);
    return taggedItem(open, open.endsWith("/>") ? "" : inside);
  });
}

function textItems(text: string, path: string, kind: ItemKind): unknown {
  const json = JSON_START.test(text) ? text : FENCED_JSON.exec(text)?.[1];
  if (json) return parseJson(json, path);
  if (text === "" || text === "null") return [];
  if (BRACKETLESS.test(text)) return parseJson(text.startsWith('"') ? `[${text}]` : `["${text}"]`, path);
  const isSeries = kind.isOneLine && !text.includes("\n") && !LIST_MARKER.test(text);
  return taggedItems(text) ?? (isSeries ? separatedItems(text, path) : listedLines(text));
}

/** Whether the only item of a list is in truth the whole list. */
export function isGlued(item: unknown, kind: ItemKind): item is string {
  if (typeof item !== "string") return false;
  const text = item.trim();
  return (
    /^\[\s*["'{]/.test(text) ||
    BRACKETLESS.test(text) ||
    (listedLines(text).length > 1 && (LIST_MARKER.test(text) || kind.isOneLine)) ||
    (taggedItems(text)?.length ?? 0) > 1
  );
}

/** An item that is by itself packed as JSON or in a tag. A label may be JSON or HTML too, so only our own names count. */
function unpackItem(item: unknown, path: string): unknown {
  if (typeof item !== "string") return item;
  if (/^\s*\{\s*"(?:label|question)"\s*:/.test(item)) return parseJson(item, path);
  return /^\s*<suggest\b/.test(item) ? (taggedItems(item.trim())?.[0] ?? item) : item;
}

/** The items of an object that has one under each key, or undefined if it is no such object. */
function keyedItems(entries: [string, unknown][], kind: ItemKind): unknown[] | undefined {
  if (entries.every(([, item]) => typeof item === "string"))
    return entries.map(([key, text]) => (isPosition(key) ? text : kind.named(key, text as string)));
  if (!entries.every(([, item]) => isObject(item))) return undefined;
  return entries.map(([key, item]) => (isPosition(key) ? item : { name: key, ...(item as JsonObject) }));
}

export function asList(value: unknown, path: string, kind: ItemKind, depth = 0): unknown[] {
  if (depth > 5) throw new UnreadableCall(`${path} is nested too deeply`, "Send it as a plain array.");
  const unpack = (inner: unknown): unknown[] => asList(inner, path, kind, depth + 1);
  if (typeof value === "string") return unpack(textItems(value.trim(), path, kind));
  if (Array.isArray(value)) {
    const [only] = value;
    if (value.length === 1 && (Array.isArray(only) || isGlued(only, kind))) return unpack(only);
    return value.map((item) => unpackItem(item, path));
  }
  if (!isObject(value) || kind.isItem(new Fields(value, path))) return [value];
  const entries = Object.entries(value).filter(([, item]) => !isBlank(item));
  const [first] = entries;
  if (!first) return [];
  const isPacked = typeof first[1] === "object" || (typeof first[1] === "string" && /^\s*[[{<]|\n/.test(first[1]));
  if (entries.length === 1) return isPacked ? unpack(first[1]) : [isPosition(first[0]) ? first[1] : value];
  return keyedItems(entries, kind) ?? [value];
}
