// JSON as people edit it by hand: comments and trailing commas are fine, and survive our own changes.
import type { Edit, ParseError } from "jsonc-parser";
import { isObject, type JsonObject } from "../../core/json.ts";

/** Sets the value at a path. Undefined removes it, and a list position of -1 appends. */
export interface JsonEdit {
  path: (string | number)[];
  value: unknown;
}

/** Throws an error that names the line and the cause. Blank text is an empty object. */
export async function parseJsonText(text: string): Promise<JsonObject> {
  if (text === "") return {};
  const { parse, printParseErrorCode } = await import("jsonc-parser");
  const errors: ParseError[] = [];
  let value: unknown;
  try {
    value = parse(text, errors, { allowTrailingComma: true, allowEmptyContent: true }) ?? {};
  } catch {
    throw new Error("it is nested too deeply");
  }
  const [error] = errors;
  if (error) {
    const cause = printParseErrorCode(error.error)
      .replace(/\B[A-Z]/g, " $&")
      .toLowerCase();
    const mend = text.startsWith("```", error.offset)
      ? "remove the ``` lines"
      : 'text needs straight double quotes: "like this"';
    const advice = cause === "invalid symbol" ? ` (${mend})` : "";
    throw new Error(`line ${text.slice(0, error.offset).split("\n").length}: ${cause}${advice}`);
  }
  if (!isObject(value)) throw new Error("it must hold one JSON object");
  return value;
}

/** The same, but a number that would be spelled otherwise once parsed, such as 3.10 or 1e3, is the text of its characters. */
export async function parseJsonAsWritten(text: string): Promise<JsonObject> {
  const { visit } = await import("jsonc-parser");
  await parseJsonText(text);
  const edits: Edit[] = [];
  const onLiteralValue = (value: unknown, offset: number, length: number): void => {
    const written = text.slice(offset, offset + length);
    if (typeof value === "number" && String(value) !== written) edits.push({ offset, length, content: `"${written}"` });
  };
  visit(text, { onLiteralValue }, { allowTrailingComma: true });
  return parseJsonText(spliced(text, edits));
}

/** In one pass. jsonc-parser's own `applyEdits` copies the text for each edit, and laying out makes one for each token. */
function spliced(text: string, edits: Edit[]): string {
  let end = 0;
  const pieces = edits.map(({ offset, length, content }) => {
    const kept = text.slice(end, offset);
    end = offset + length;
    return kept + content;
  });
  return pieces.join("") + text.slice(end);
}

function editData(data: JsonObject, { path, value }: JsonEdit): void {
  let parent = data;
  for (const key of path.slice(0, -1)) {
    parent[key] ??= {};
    parent = parent[key] as JsonObject;
  }
  const key = path.at(-1) ?? "";
  if (Array.isArray(parent) && key === -1) parent.push(value);
  else if (Array.isArray(parent) && value === undefined) parent.splice(Number(key), 1);
  else parent[key] = value;
}

/** The text after the edits, with the changed lines laid out and all others as they were. */
export async function editJsonText(text: string, edits: JsonEdit[]): Promise<string> {
  const { format, modify } = await import("jsonc-parser");
  const edited = edits.reduce(
    (before, { path, value }) => {
      const [edit] = modify(before, path, value, {});
      if (!edit) return before;
      const after = spliced(before, [edit]);
      const offset = after.lastIndexOf("\n", edit.offset) + 1;
      const length = `${after}\n`.indexOf("\n", edit.offset + edit.content.length) - offset;
      return spliced(after, format(after, { offset, length }, { insertSpaces: true, tabSize: 2 }));
    },
    text.trim() ? text : "{}\n",
  );
  // jsonc-parser can misplace a comma or bracket when it removes a last item. The data matters more than its layout.
  const data = await parseJsonText(text);
  for (const edit of edits) editData(data, edit);
  const result = await parseJsonText(edited).catch(() => undefined);
  return JSON.stringify(result) === JSON.stringify(data) ? edited : `${JSON.stringify(data, null, 2)}\n`;
}
