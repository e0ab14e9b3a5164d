import { isObject } from "../json.ts";
import { MAX_OPTIONS } from "../limits.ts";
import { oneLine } from "../text.ts";
import type { Option } from "../types.ts";
import { asList, asText, Fields, Refusal } from "./fields.ts";

export interface ReadOption {
  option: Option;
  recommended: boolean;
  /** Another tool's id for the option, by which a question may recommend it. */
  value?: string;
}

const RECOMMENDED = /[([]recommended[)\]]$/i;
const CATCH_ALL =
  /^(?:other|something else|type something|type (?:my|your) own(?: answer)?|custom answer)(?:[ ,:(–—-]+(?:please )?(?:specify|describe|explain|type[\w ]{0,20}|free[ -]?(?:text|form)|custom)\)?)?[.…: ]*$/i;

function readOption(item: unknown): ReadOption | undefined {
  const fields = new Fields(isObject(item) ? item : { label: typeof item === "boolean" ? String(item) : item }, "");
  const written = oneLine(fields.text("label") ?? "");
  if (written === "") return undefined;
  const label = written.replace(RECOMMENDED, "").trimEnd() || written;
  const description = fields.own("description")?.trim();
  const preview = fields.own("preview");
  return {
    option: { label, ...(description && { description }), ...(preview && { preview }) },
    recommended: label !== written || fields.flag("recommended") === true,
    value: fields.own("value") ?? fields.own("id"),
  };
}

/** A question's options without blanks, repeats and, where the own-answer row does its job, a catch-all. */
export function readOptions(question: Fields, freeform: boolean): ReadOption[] {
  const path = question.path("options");
  const lists = question.all("options").map((value) => asList(value, path, (item) => item.text("label") !== undefined));
  const items = lists.find((list) => list.length > 0) ?? [];
  if (items.length > MAX_OPTIONS) {
    throw new Refusal(`${path} has ${items.length} options; the limit is ${MAX_OPTIONS}. Send fewer.`);
  }
  const distinct = new Map<string, ReadOption>();
  for (const read of items.map(readOption)) {
    if (!read) continue;
    const key = JSON.stringify(read.option);
    const first = distinct.get(key);
    if (first) first.recommended ||= read.recommended;
    else distinct.set(key, read);
  }
  if (items.length > 0 && distinct.size === 0) {
    throw new Refusal(`${path}: no option has a label. Give each a "label", or leave options out for free text.`);
  }
  return [...distinct.values()].filter(({ option }) => !(freeform && CATCH_ALL.test(option.label)));
}

/** The option that a question's `recommended` names by another tool's id. */
export function labelForValue(options: ReadOption[], value: unknown): string | undefined {
  const text = asText(value)?.trim();
  return options.find((read) => read.value !== undefined && read.value === text)?.option.label ?? text;
}
