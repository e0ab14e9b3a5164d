// Reads loosely typed values under the names that models give them.
import { foldKey, foldKeys, isObject, isStrings, type JsonObject } from "../json.ts";
import { clean } from "../text.ts";

/** A call that cannot be read. The message is for the model: it names the field and the fix, and never quotes the call. */
export class UnreadableCall extends Error {
  /** The message without the fix. */
  readonly problem: string;

  constructor(problem: string, fix: string) {
    super(`${problem}. ${fix}`);
    this.problem = problem;
  }
}

/** Each meaning with the keys that carry it, best first. */
const NAMES = {
  arguments: ["arguments"],
  questions: ["questions"],
  question: ["question", "prompt", "title", "text"],
  detail: ["description", "displayText", "detail"],
  header: ["header", "tab", "label"],
  options: ["options", "choices", "follow_up", "suggestions"],
  label: ["label", "title", "text", "name", "option", "value"],
  description: ["description", "desc", "detail", "details", "hint", "explanation"],
  multiple: ["multiple", "multiSelect", "allowMultiple"],
  guess: ["guess", "recommended"],
  secret: ["secret", "isSecret", "sensitive"],
} as const satisfies Record<string, readonly string[]>;

/** Folded keys such as `option_1`, `choiceB` and `option_a_description`. */
const FLAT_OPTION = /^(?:option|choice)(\d{1,4}|[a-r])(label|title|text|description|desc|preview)?$/;
/** Folded keys that hold options if they hold a list, such as `items` and `suggested_answers`. */
const OPTION_LIST = /(?:options?|choices?|suggestions|alternatives|answers|responses|replies|buttons|items|enum)$/;

/** A string or a number as clean text. Indentation stays; blank is absent. */
export function asText(value: unknown): string | undefined {
  if (typeof value !== "string" && typeof value !== "number") return undefined;
  const text = clean(String(value)).trimEnd();
  return text === "" ? undefined : text.replace(/^\n+/, "");
}

function asProse(value: unknown): string | undefined {
  return asText(isStrings(value) ? value.join("\n") : value);
}

export function parseJson(text: string, path: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    throw new UnreadableCall(
      `${path} is a string that is not valid JSON`,
      "Send it as one complete JSON value, not as a string.",
    );
  }
}

export class Fields {
  readonly #values: Map<string, unknown>;
  readonly #path: string;

  constructor(object: JsonObject, path: string) {
    this.#values = foldKeys(object);
    this.#path = path;
  }

  /** The name of a field in a refusal. */
  path(name: string): string {
    return this.#path === "" ? name : `${this.#path}.${name}`;
  }

  /** The value of exactly this key. */
  raw(key: string): unknown {
    return this.#values.get(foldKey(key));
  }

  /** The text of exactly this key. */
  own(key: string): string | undefined {
    return asText(this.raw(key));
  }

  /** The same, where it may come as a list of its lines. */
  prose(key: string): string | undefined {
    return asProse(this.raw(key));
  }

  /** The values of every key that carries this meaning. */
  all(meaning: keyof typeof NAMES): unknown[] {
    const named = NAMES[meaning].map((key) => this.raw(key)).filter((value) => !isBlank(value));
    return meaning === "options" && named.length === 0 ? this.#optionsElsewhere() : named;
  }

  /** Options under keys of the model's own making: a key for each option, or a list under a similar name. */
  #optionsElsewhere(): unknown[] {
    const flat = new Map<string, JsonObject>();
    const lists: unknown[] = [];
    for (const [key, value] of this.#values) {
      const [, place, field = "label"] = FLAT_OPTION.exec(key) ?? [];
      if (place) flat.set(place, Object.assign(flat.get(place) ?? {}, isObject(value) ? value : { [field]: value }));
      else if (OPTION_LIST.test(key) && Array.isArray(value) && value.length > 1) lists.push(value);
    }
    return [[...flat.values()], ...lists].filter((list) => !isBlank(list));
  }

  text(meaning: keyof typeof NAMES): string | undefined {
    const isProse = meaning === "description" || meaning === "detail";
    return this.all(meaning)
      .map(isProse ? asProse : asText)
      .find(Boolean)
      ?.trim();
  }

  flag(key: string): boolean | undefined {
    return asFlag(this.raw(key));
  }

  /** A keyword, such as a `type` or a `mode`, folded as keys are. */
  word(key: string): string {
    return foldKey(this.own(key) ?? "");
  }
}

export function asFlag(value: unknown): boolean | undefined {
  const word = typeof value === "string" ? value.trim().toLowerCase() : value;
  if (word === true || word === "true") return true;
  return word === false || word === "false" ? false : undefined;
}

/** Whether a value says nothing, as those do with which a strict provider fills the fields that a model left out. */
export function isBlank(value: unknown, depth = 0): boolean {
  if (typeof value === "string") return value.trim() === "";
  if (typeof value !== "object" || value === null) return value == null;
  const isUnsetFlag = (item: unknown): boolean => item === false && !Array.isArray(value);
  return depth < 5 && Object.values(value).every((item) => isUnsetFlag(item) || isBlank(item, depth + 1));
}
