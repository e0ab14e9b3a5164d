// What makes a table readable, in a visual and in a document.

import { foldKey, isObject } from "../../../../core/json.ts";

/** A column of prose is never narrower than this many characters. */
const READABLE = 24;

/** The least width of a cell, so that a wide table scrolls rather than putting a word on each line. */
export function leastWidth(text: string): string {
  return `${Math.min(READABLE, text.length) * 0.85}ch`;
}

type Header = string | { key?: string; label?: string; title?: string };

/** Any value in words. An object's fields are named, unless it has only one. */
export function textOf(value: unknown): string {
  if (Array.isArray(value)) return value.map(textOf).join(", ");
  if (!isObject(value) || value instanceof Date) return String(value ?? "");
  const fields = Object.entries(value);
  return fields.map(([key, field]) => (fields.length > 1 ? `${key}: ` : "") + textOf(field)).join("; ");
}

/**
 * Items that each have a text under `key`. One that lacks it is named by all that it has beside the `known` fields. An
 * item may also be a pair of a name and a value, and the items may be one object of names and values. A `unit` joins its value.
 */
export function named<Item>(items: Item[], key: string, known: string[]): Item[] {
  const list: unknown[] = isObject(items) ? Object.entries(items) : items;
  return list.map((item) => {
    const isPair = Array.isArray(item) && item.length === 2 && known.includes("value");
    const fields = isObject(item) ? item : isPair ? { [key]: item[0], value: item[1] } : { [key]: item };
    const others = Object.entries(fields).filter(([name]) => !known.includes(name));
    const measured = fields.unit && Number(fields.value) ? { value: `${fields.value} ${fields.unit}` } : {};
    return { ...fields, ...measured, [key]: textOf(fields[key] ?? Object.fromEntries(others)) } as Item;
  });
}

/** The head and the rows as texts. A row may be an object: a key goes under the header of its name, or gets a column. */
export function tableCells(headers: Header[], rows: unknown[]): string[][] {
  const labels = headers.map((header) =>
    textOf(isObject(header) ? (header.label ?? header.title ?? header.key ?? header) : header),
  );
  const names = headers.map((header, column) => (isObject(header) && header.key) || labels[column]);
  const keys = [...new Set(rows.filter(isObject).flatMap(Object.keys))];
  const columns = names.map((name) => {
    const alike = keys.filter((key) => foldKey(key) === foldKey(String(name)) && !names.includes(key));
    return keys.find((key) => key === name) ?? (alike.length === 1 ? alike[0] : undefined);
  });
  const spare = keys.filter((key) => !columns.includes(key));
  const body = rows.map((row) => {
    if (isObject(row)) return [...columns, ...spare].map((key) => (key === undefined ? "" : row[key]));
    // Cells past the last header are not those of a key.
    const cells = [row].flat();
    return cells.length > labels.length ? cells.toSpliced(labels.length, 0, ...spare.map(() => "")) : cells;
  });
  return [[...labels, ...spare], ...body.map((cells) => cells.map(textOf))];
}
