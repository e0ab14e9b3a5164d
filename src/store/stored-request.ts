// Checks a request read from a session file, so that no surface meets a damaged one.
import { isPicks } from "../core/draft.ts";
import { isIndex, isObject, isStrings, type JsonObject } from "../core/json.ts";
import { MAX_OPTIONS, MAX_QUESTIONS } from "../core/limits.ts";
import type { Question, Request } from "../core/types.ts";

function isString(value: unknown): value is string {
  return typeof value === "string";
}

/** The call reader removed all control characters, so the surfaces draw these texts as they are. */
function isClean(value: unknown): boolean {
  return isString(value) && !/[^\P{Cc}\n\t]/u.test(value);
}

function hasTexts(
  value: unknown,
  required: string[],
  optional: string[],
  isText: (value: unknown) => boolean = isClean,
): value is JsonObject {
  return (
    isObject(value) &&
    required.every((key) => isText(value[key])) &&
    optional.every((key) => value[key] === undefined || isText(value[key]))
  );
}

function isQuestion(value: unknown): boolean {
  if (!hasTexts(value, ["question", "header"], ["detail", "placeholder"])) return false;
  const { options, guess } = value;
  return (
    [value.multiple, value.required, value.freeform].every((flag) => typeof flag === "boolean") &&
    Array.isArray(options) &&
    options.length <= MAX_OPTIONS &&
    options.every((option) => hasTexts(option, ["label"], ["description", "preview"])) &&
    (guess === undefined ||
      (hasTexts(guess, [], ["text", "reason"]) && isPicks(value as unknown as Question, guess.picks)))
  );
}

function isOrigin(value: unknown): boolean {
  if (!isObject(value)) return false;
  if (value.kind !== "revision") return value.kind === "tool" || value.kind === "prose" || value.kind === "sample";
  const { was } = value;
  return (
    typeof value.of === "string" &&
    isIndex(value.question, MAX_QUESTIONS) &&
    hasTexts(was, ["question"], ["text", "note"], isString) &&
    isStrings([was.selected ?? [], was.assumed ?? [], was.images ?? []].flat())
  );
}

export function isRequest(value: unknown): value is Request {
  return (
    hasTexts(value, ["id", "askedAt"], ["title", "context", "html"]) &&
    isOrigin(value.origin) &&
    Array.isArray(value.questions) &&
    isIndex(value.questions.length - 1, MAX_QUESTIONS) &&
    value.questions.every(isQuestion)
  );
}
