import { join } from "node:path";
import { isObject, type JsonObject } from "../../core/json.ts";
import { clip, errorText } from "../../core/text.ts";
import type { Result } from "../../core/types.ts";
import { makePrivateFolder, replaceFile } from "../../system/files.ts";
import { shortHash } from "../../system/hash.ts";

/** Codex has the lowest limit: 10,000 bytes for a model that it does not know. */
const MOST_BYTES = 9000;
/** How much of a moved text stays, in characters. */
const START = 100;
/** A smaller value would take about as much room once it is moved. */
const WORTH_MOVING_BYTES = 600;

const NEXT = "A field that ends in File is the path of that field's whole value: read it before you go on.";

interface Field {
  result: JsonObject;
  holder: JsonObject;
  key: string;
}

const bytesOf = (value: unknown): number => Buffer.byteLength(JSON.stringify(value));
const sizeOf = ({ holder, key }: Field): number => bytesOf(holder[key]);

function fieldsOf(result: JsonObject, holder: unknown): Field[] {
  if (Array.isArray(holder)) return holder.flatMap((each) => fieldsOf(result, each));
  if (!isObject(holder)) return [];
  return Object.entries(holder).flatMap(([key, value]) =>
    key === "next" || value === undefined ? [] : [{ result, holder, key }, ...fieldsOf(result, value)],
  );
}

/** Texts go first, then lists such as the comments, and the answers themselves last. */
function turnOf({ holder, key }: Field): number {
  if (typeof holder[key] === "string") return 0;
  return key === "answers" || key === "partial" ? 2 : 1;
}

/** Named after its content, so that a result that is sent again makes no second file. */
function keep(folder: string, text: string, extension: string): string {
  const path = join(folder, `${shortHash(text, 16)}.${extension}`);
  makePrivateFolder(folder);
  replaceFile(path, text);
  return path;
}

function move({ result, holder, key }: Field, folder: string): void {
  const value = holder[key];
  const isText = typeof value === "string";
  holder[`${key}File`] = isText ? keep(folder, value, "txt") : keep(folder, JSON.stringify(value, null, 1), "json");
  holder[key] = isText ? clip(value, START) : undefined;
  if (!String(result.next).includes(NEXT)) result.next = [NEXT, result.next].filter(Boolean).join(" ");
}

/**
 * The results as JSON. Too many short ones go in a file that the first names. If a file cannot be written in our folder
 * `data`, its value stays in the result.
 */
export function fitTexts(given: Result[], data: string, warn: (message: string) => void): string[] {
  const results: JsonObject[] = given.map((result) => ({ ...structuredClone(result) }));
  const fields = results.flatMap((result) => fieldsOf(result, result));
  try {
    for (const field of fields.sort((a, b) => turnOf(a) - turnOf(b) || sizeOf(b) - sizeOf(a))) {
      if (sizeOf(field) >= WORTH_MOVING_BYTES && bytesOf(results) > MOST_BYTES) move(field, join(data, "texts"));
    }
    const [first, ...others] = results;
    if (first && others.length > 0 && bytesOf(results) > MOST_BYTES) {
      const holder = { ...first, otherResults: others };
      move({ result: holder, holder, key: "otherResults" }, join(data, "texts"));
      return [JSON.stringify(holder)];
    }
  } catch (error) {
    warn(`A long answer could not be put in a file, so the client may cut it: ${errorText(error)}`);
  }
  return results.map((result) => JSON.stringify(result));
}
