export type JsonObject = Record<string, unknown>;

export function isObject(value: unknown): value is JsonObject {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

export function isStrings(value: unknown): value is string[] {
  return Array.isArray(value) && value.every((item) => typeof item === "string");
}

/** Whether `value` is a position in a list of `length` items. */
export function isIndex(value: unknown, length: number): value is number {
  return Number.isInteger(value) && (value as number) >= 0 && (value as number) < length;
}

/** A key without its case, spaces, hyphens and underscores. */
export function foldKey(key: string): string {
  return key.toLowerCase().replace(/[\s_-]/g, "");
}

/** An object's values by folded key. Null counts as absent. */
export function foldKeys(object: JsonObject): Map<string, unknown> {
  const fields = new Map<string, unknown>();
  for (const [key, value] of Object.entries(object)) if (value != null) fields.set(foldKey(key), value);
  return fields;
}

/** Whether two JSON values say the same, whatever the order of their keys. An undefined field is a missing one. */
export function isEqual(a: unknown, b: unknown): boolean {
  if (a === b || typeof a !== "object" || typeof b !== "object" || !a || !b) return a === b;
  return Object.keys({ ...a, ...b }).every((key) => isEqual((a as JsonObject)[key], (b as JsonObject)[key]));
}
