// The kinds of setting: how each is read, and described in the JSON Schema.

interface Setting<Value> {
  description: string;
  default: Value;
  /** Where the set of values is fixed. */
  values?: readonly Value[];
  /** Its part of the JSON Schema. */
  schema: object;
  expected: string;
  /** The value of a text as people type it, with another case or stray spaces. */
  read(text: string): Value | undefined;
}

function fold(text: string): string {
  return text.toLowerCase().replace(/\s/g, "");
}

/** The first value is the default. */
export function choice<const Value extends string | boolean>(
  values: readonly [Value, ...Value[]],
  description: string,
): Setting<Value> {
  return {
    description,
    default: values[0],
    values,
    schema: { enum: values },
    expected: `one of ${values.join(", ")}`,
    read: (text) => values.find((value) => String(value) === fold(text)),
  };
}

export function number(range: { min: number; max: number; default: number }, description: string): Setting<number> {
  return {
    description,
    default: range.default,
    schema: { type: "number", minimum: range.min, maximum: range.max },
    expected: `a number from ${range.min} to ${range.max}`,
    read(text) {
      const value = Number(fold(text).replace(/[%s]$/, "") || Number.NaN);
      return value >= range.min && value <= range.max ? value : undefined;
    },
  };
}

export function text(pattern: RegExp, expected: string, description: string): Setting<string> {
  const read = (written: string): string | undefined => (pattern.test(written.trim()) ? written.trim() : undefined);
  return { description, default: "", schema: { type: "string" }, expected, read };
}

const NAMED_KEYS = "enter|return|tab|space|backspace|delete|insert|home|end|pageup|pagedown|up|down|left|right|escape";
/** A key that types nothing: a function key, or any key with Ctrl, Alt or Super. */
const KEY_ID = new RegExp(
  `^(?:(?=.*(?:ctrl|alt|super)\\+)(?:(?:ctrl|alt|shift|super)\\+)+(?:[!-~]|${NAMED_KEYS})|(?:(?:ctrl|alt|shift|super)\\+)*f(?:[1-9]|1[0-2]))$`,
);

export function key(id: string, description: string): Setting<string> {
  const setting = text(KEY_ID, "a key id such as alt+a or f2", description);
  return { ...setting, default: id, read: (written) => setting.read(fold(written)) };
}

export type ValuesOf<Table extends Record<string, { default: unknown }>> = {
  [Key in keyof Table]: Table[Key]["default"];
};

export function defaultsOf<Table extends Record<string, { default: unknown }>>(table: Table): ValuesOf<Table> {
  return Object.fromEntries(Object.entries(table).map(([name, setting]) => [name, setting.default])) as ValuesOf<Table>;
}
