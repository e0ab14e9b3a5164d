// The kinds of settings file, each read as data and edited in place.
import { extname } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { parse, patch } from "@decimalturn/toml-patch";
import { diffArrays } from "diff";
import type { JsonObject } from "../../../../core/json.ts";
import { editJsonText, type JsonEdit } from "../../../shared/json-edit.ts";
import { parseJsonText } from "../../../shared/json-text.ts";
import { fieldOf, fieldsOf } from "./frontmatter.ts";

/** Both throw with the cause, which quotes nothing of the file. */
interface Format {
  parse(text: string): JsonObject;
  edit(text: string, edit: JsonEdit): string;
}

const JSON_FORMAT: Format = { parse: parseJsonText, edit: (text, edit) => editJsonText(text, [edit]) };

/** The same data as plain JSON, without dates, large integers or undefined fields. */
export function asJson<Value>(data: Value): Value {
  return JSON.parse(JSON.stringify(data, (_, value) => (typeof value === "bigint" ? String(value) : value)));
}

function editData(data: JsonObject, { path, value }: JsonEdit): void {
  let parent = data;
  for (const [depth, key] of path.slice(0, -1).entries()) {
    parent[key] ??= typeof path[depth + 1] === "number" ? [] : {};
    parent = parent[key] as JsonObject;
  }
  const key = path.at(-1) ?? "";
  if (Array.isArray(parent) && key === -1) parent.push(value);
  else if (Array.isArray(parent) && value === undefined) parent.splice(Number(key), 1);
  else if (value === undefined) delete parent[key];
  else parent[key] = value;
}

/** The TOML library rewrites the end of every line. This gives the unchanged lines theirs back. */
function withLineEndsOf(original: string, edited: string): string {
  const [old, end] = [original.split("\n"), original.includes("\r\n") ? "\r" : ""];
  const changes = diffArrays([...old], edited.split("\n"), { comparator: (a, b) => a.trimEnd() === b.trimEnd() });
  const lines = changes.flatMap(({ added, removed, value }) => {
    if (added) return value.map((line) => line + end);
    const passed = old.splice(0, value.length);
    return removed ? [] : passed;
  });
  return lines.join("\n").replace(/\r$/, "");
}

const TOML: Format = {
  parse(text) {
    try {
      return asJson(parse(text));
    } catch (error) {
      throw new Error(`line ${(error as { line?: number }).line ?? 1}: this is not valid TOML`);
    }
  },
  edit(text, edit) {
    const plain = (toml: string): string => toml.replaceAll("\r\n", "\n");
    const wanted = parse(plain(text));
    editData(wanted, edit);
    const edited = withLineEndsOf(text, patch(plain(text), wanted, { inlineTableStart: 2 }));
    if (isDeepStrictEqual(TOML.parse(plain(edited)), asJson(wanted))) return edited;
    throw new Error("it could not be changed without changing its other settings");
  },
};

/** Only entries of its lists can be added and removed. */
const FRONTMATTER: Format = {
  parse: fieldsOf,
  edit(text, { path: [key, index], value }) {
    if (index === undefined) return text;
    if (/[,#"'[\]]|: /.test(String(value))) throw new Error(`its lists cannot hold "${value}"`);
    const field = fieldOf(text, String(key));
    const edited = value === undefined ? field?.without(Number(index)) : field?.with(String(value));
    if (edited === undefined) throw new Error(`"${key}" must be edited by hand`);
    return edited;
  },
};

export function formatOf(file: string): Format {
  return { ".toml": TOML, ".md": FRONTMATTER }[extname(file)] ?? JSON_FORMAT;
}
