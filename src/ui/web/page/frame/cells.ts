// What makes a table readable, in a visual and in a document.

/** A column of prose is never narrower than this many characters. */
const READABLE = 24;

/** The least width of a cell, so that a wide table scrolls rather than putting a word on each line. */
export function leastWidth(text: string): string {
  return `${Math.min(READABLE, text.length) * 0.85}ch`;
}

type Header = string | { key?: string; label?: string; title?: string };

function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

function cellText(value: unknown): string {
  if (Array.isArray(value)) return value.map(cellText).join(", ");
  return isRecord(value) ? JSON.stringify(value) : String(value ?? "");
}

/**
 * The head and the rows as texts. A row may be an object: its keys go to the headers of the same name, the others to
 * the headers that are left, in order, and then to new columns.
 */
export function tableCells(headers: Header[], rows: unknown[]): string[][] {
  const bare = (name: unknown): string =>
    String(name)
      .toLowerCase()
      .replace(/[^\p{L}\p{N}]/gu, "");
  const labels = headers.map((header) =>
    cellText(isRecord(header) ? (header.label ?? header.title ?? header.key) : header),
  );
  const keys = [...new Set(rows.filter(isRecord).flatMap(Object.keys))];
  const named = headers.map((header, column) => {
    const name = (isRecord(header) && header.key) || labels[column];
    return keys.find((key) => key === name) ?? keys.find((key) => bare(key) === bare(name));
  });
  const spare = keys.filter((key) => !named.includes(key));
  const columns = named.map((key) => key ?? spare.shift());
  const body = rows.map((row) => (isRecord(row) ? [...columns, ...spare].map((key) => row[key ?? ""]) : [row].flat()));
  return [[...labels, ...spare], ...body.map((cells) => cells.map(cellText))];
}
