// JSON as people edit it by hand: comments and trailing commas are fine.
import { type Edit, type ParseError, parse, printParseErrorCode, visit } from "jsonc-parser";
import { isObject, type JsonObject } from "../../core/json.ts";

/** Throws an error that names the line and the cause. Blank text is an empty object. */
export function parseJsonText(text: string): JsonObject {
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
    throw new Error(`line ${text.slice(0, error.offset).split(/\r\n?|\n/).length}: ${cause}${advice}`);
  }
  if (!isObject(value)) throw new Error("it must hold one JSON object");
  return value;
}

/** The same, but a number that would be spelled otherwise once parsed, such as 3.10 or 1e3, is the text of its characters. */
export function parseJsonAsWritten(text: string): JsonObject {
  parseJsonText(text);
  const edits: Edit[] = [];
  const onLiteralValue = (value: unknown, offset: number, length: number): void => {
    const written = text.slice(offset, offset + length);
    if (typeof value === "number" && String(value) !== written) edits.push({ offset, length, content: `"${written}"` });
  };
  visit(text, { onLiteralValue }, { allowTrailingComma: true });
  return parseJsonText(spliced(text, edits));
}

/** In one pass. jsonc-parser's own `applyEdits` copies the text for each edit. */
function spliced(text: string, edits: Edit[]): string {
  let end = 0;
  const pieces = edits.map(({ offset, length, content }) => {
    const kept = text.slice(end, offset);
    end = offset + length;
    return kept + content;
  });
  return pieces.join("") + text.slice(end);
}
