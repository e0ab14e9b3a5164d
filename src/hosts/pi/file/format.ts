// The pending file's shape. docs/let-agents-ask.md and docs/integrate.md describe it.

import { background, withFileOnlyNamed } from "../../../core/background.ts";
import { earlierText } from "../../../core/earlier.ts";
import { foldKey, foldKeys, isObject, type JsonObject } from "../../../core/json.ts";
import { distinctLabels } from "../../../core/labels.ts";
import type { Question, Request } from "../../../core/types.ts";
import { SECRET_ELSEWHERE } from "../../../core/written.ts";

export const VERSION = 1;

/** One request as it stands in the file, after whatever the person did to it. */
export interface Filed {
  id: string;
  /** Its position in the file's list. */
  position: number;
  fields: Map<string, unknown>;
  /** The note on the whole request. */
  note: string;
  questions: Map<string, unknown>[];
}

function fileQuestion(question: Question): JsonObject {
  const { detail, guess } = question;
  const labels = distinctLabels(question);
  const byLabel = (key: "description" | "preview"): JsonObject | undefined => {
    const entries = question.options.flatMap((option, index) => (option[key] ? [[labels[index], option[key]]] : []));
    return entries.length > 0 ? Object.fromEntries(entries) : undefined;
  };
  return {
    question: question.question,
    detail,
    options: labels,
    descriptions: byLabel("description"),
    previews: byLabel("preview"),
    multiple: question.multiple,
    required: question.required || undefined,
    secret: question.secret,
    warning: question.secret ? `Leave the answer null: ${SECRET_ELSEWHERE}.` : undefined,
    guess: guess && [guess.text, ...distinctLabels(question, guess.picks), guess.reason].filter(Boolean).join(", "),
    earlier: earlierText(question),
    answer: null,
  };
}

export function fileRequest(request: Request, session: string): JsonObject {
  const { id, askedAt, title } = request;
  return {
    id,
    session,
    askedAt,
    title,
    // This file may be committed or attached to a prompt.
    context: background(withFileOnlyNamed(request)) || undefined,
    questions: request.questions.map(fileQuestion),
  };
}

/** The key of the list as the file spells it, its length, and its readable requests. Throws if it is not our file. */
export function readFiled(file: JsonObject): { key: string; length: number; requests: Filed[] } {
  const fields = foldKeys(file);
  const version = fields.get("version") ?? VERSION;
  if (typeof version === "object" || Number(version) !== VERSION) {
    throw new Error(`its "version" is not ${VERSION}; a later pi-ask-anywhere may have written it`);
  }
  const list = fields.get("requests") ?? [];
  if (!Array.isArray(list)) throw new Error('its "requests" must be a list');
  const requests = list.flatMap((entry: unknown, position): Filed[] => {
    const own = foldKeys(isObject(entry) ? entry : {});
    const [id, questions, note] = [own.get("id"), own.get("questions"), own.get("note")];
    if (typeof id !== "string") return [];
    const each = Array.isArray(questions) ? questions.map((item) => foldKeys(isObject(item) ? item : {})) : [];
    return [
      {
        id: id.trim().toLowerCase(),
        position,
        fields: own,
        note: typeof note === "string" ? note : "",
        questions: each,
      },
    ];
  });
  return {
    key: Object.keys(file).find((key) => foldKey(key) === "requests") ?? "requests",
    length: list.length,
    requests,
  };
}

/** A question in words, for when it can be written nowhere. */
export function questionAsText(question: Question): string {
  const choice = question.multiple ? "any of" : "one of";
  return question.options.length === 0
    ? question.question
    : `${question.question} (${choice}: ${distinctLabels(question).join("; ")})`;
}
