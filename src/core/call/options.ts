import { isObject, type JsonObject } from "../json.ts";
import { MAX_OPTIONS } from "../limits.ts";
import { oneLine } from "../text.ts";
import type { Option } from "../types.ts";
import { asText, Fields, isBlank, UnreadableCall } from "./fields.ts";
import { asList, type ItemKind, isGlued, isPosition } from "./lists.ts";
import { withoutRecommendation } from "./recommended.ts";

export interface ReadOption {
  option: Option;
  recommended: boolean;
  /** Another tool's id for the option, by which a question may recommend it. */
  value?: string;
}

const ANYTHING_ELSE =
  /^(?:other(?: ?\/ ?custom)?|something (?:else|different)(?: entirely)?|type something|(?:let me |I['’]ll )?(?:type|write|enter) (?:my|your) own|custom answer|let me (?:explain|specify|describe it))(?: answer| option)?[.…:_ ]*$|^(?:その他|其他|其它|기타|autre|andere|sonstiges|otr[oa]|outr[oa]|altro|другое)$/i;
const VAGUE_START =
  /^(?:others?|(?:a )?different (?:approach|option)|something (?:else|different)|custom|none of (?:these|the above)|neither|その他|其他)/i;
/** After a vague start: "(I'll describe it)", "— please specify". "Other (MIT)" and "Other editors" name something. */
const ASKS_TO_TYPE =
  /^[ ,:(（–—-]+(?:please |let me |I['’]ll |I will |you )?(?:specify|describe|explain|type|tell|write|say|enter|provide|free[ -]?(?:text|form)|custom(?=\)|$)|自由|请)(?:[ -](?:it|in|me|you|us|my|your|own|an?|the|answer|what|I|want|need|prefer|below|here|more|details|something))*[\P{ASCII})….: ]*$/iu;

const OPTION: ItemKind = {
  isItem: (fields) => (fields.text("label") ?? fields.own("description")) !== undefined,
  isOneLine: true,
  named: (label, description) => ({ label, description }),
};

function isCatchAll(label: string): boolean {
  const rest = label.replace(VAGUE_START, "");
  return label.length < 100 && (ANYTHING_ELSE.test(label) || (rest !== label && ASKS_TO_TYPE.test(rest)));
}

/** An item may also be a bare label, or a pair of a label and a description. */
function asObject(item: unknown): JsonObject {
  if (isObject(item)) return item;
  if (Array.isArray(item) && item.length === 2) return { label: item[0], description: item[1] };
  return { label: typeof item === "boolean" ? String(item) : item };
}

function firstText(value: unknown, depth = 0): string | undefined {
  if (typeof value !== "object" || value === null || depth > 2) return asText(value);
  return Object.values(value)
    .map((inner) => firstText(inner, depth + 1))
    .find(Boolean);
}

function isQuestion(item: unknown): boolean {
  return isObject(item) && !isBlank(item.question) && !OPTION.isItem(new Fields(item, ""));
}

function readOption(item: unknown): ReadOption | undefined {
  const fields = new Fields(asObject(item), "");
  const value = ["value", "id", "choice", "key"].map((key) => fields.own(key)).find(Boolean);
  const about = fields.text("description");
  // Without a label, a name under another key serves, unless it is only a position and there is a description.
  const other = fields.own("choice") ?? fields.own("answer") ?? fields.own("content");
  const name = fields.text("label") ?? (other === undefined || isPosition(other) ? (about ?? other ?? value) : other);
  const written = oneLine(name ?? "");
  if (written === "") return undefined;
  const label = withoutRecommendation(written);
  const description = fields.text("label") === undefined && name === about ? undefined : about;
  const preview = fields.own("preview");
  return {
    option: { label, ...(description && { description }), ...(preview && { preview }) },
    recommended: label !== written || fields.flag("recommended") === true,
    value,
  };
}

function readItems(items: unknown[], path: string, freeform: boolean): ReadOption[] {
  if (items.length > MAX_OPTIONS) {
    throw new UnreadableCall(`${path} has ${items.length} options; the limit is ${MAX_OPTIONS}`, "Send fewer.");
  }
  if (items.some(isQuestion))
    throw new UnreadableCall(`${path} holds a question`, "Put it in questions, after this one.");
  const distinct = new Map<string, ReadOption>();
  const known = items.map(readOption);
  const hasKnown = known.some(Boolean);
  // Among options that can be read, one under an unknown key is better named by its first text than dropped.
  const byFirstText = (item: unknown): ReadOption | undefined => (hasKnown ? readOption(firstText(item)) : undefined);
  for (const read of known.map((each, index) => each ?? byFirstText(items[index]))) {
    if (!read) continue;
    const key = JSON.stringify(read.option);
    const first = distinct.get(key);
    if (first) first.recommended ||= read.recommended;
    else distinct.set(key, read);
  }
  if (distinct.size === 0 && !isBlank(items)) {
    throw new UnreadableCall(
      `${path}: no option has a label`,
      `Give each a "label", or leave options out for free text.`,
    );
  }
  return [...distinct.values()].filter(({ option }) => !(freeform && isCatchAll(option.label)));
}

/** A question's options without blanks, repeats and, where the own-answer row does its job, a catch-all. */
export function readOptions(question: Fields, freeform: boolean): ReadOption[] {
  const path = question.path("options");
  const lists = question.all("options").map((value) => asList(value, path, OPTION));
  const read = readItems(lists.find((list) => list.length > 0) ?? [], path, freeform);
  // The only label that is left may be the whole list.
  const { label, ...rest } = read[0]?.option ?? {};
  const isList = read.length === 1 && isBlank(rest) && isGlued(label, OPTION);
  return isList ? readItems(asList(label, path, OPTION), path, freeform) : read;
}

/** The option that a question's `recommended` names by another tool's id. */
export function labelForValue(options: ReadOption[], value: unknown): string | undefined {
  const text = asText(value)?.trim();
  return options.find((read) => read.value !== undefined && read.value === text)?.option.label ?? text;
}
