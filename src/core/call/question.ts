import { splitQuestion } from "../document/index.ts";
import { brief } from "../text.ts";
import type { Guess, Question } from "../types.ts";
import { asFlag, type Fields, parseJson, UnreadableCall } from "./fields.ts";
import { readGuess } from "./guess.ts";
import { deriveHeader } from "./header.ts";
import { labelForValue, type ReadOption, readOptions } from "./options.ts";

/** What a call says for all of its questions. A question's own word wins. */
export interface Defaults {
  required: boolean;
  freeform: boolean;
  noteOpen: boolean;
  secret: boolean;
}

const MULTIPLE_TYPES = ["multi", "multiselect", "multiple", "multichoice", "checkbox", "checkboxes"];
const CHOICE_TYPES = [
  ...MULTIPLE_TYPES,
  "choice",
  "single",
  "select",
  "singleselect",
  "singlechoice",
  "radio",
  "preview",
];
const SECRET_TYPES = ["password", "secret"];
const YES_NO_TYPES = ["yesno", "yes/no", "confirm", "boolean"];
/** A provider that fails to parse its model's own call syntax leaves the fields after a text inside that text. */
const LEAKED_FIELD = /<\/(?:question|parameter)>\s*<parameter name="/;

function saysSecret(fields: Fields): boolean {
  return fields.all("secret").some(asFlag) || SECRET_TYPES.includes(fields.word("type"));
}

export function readDefaults(fields: Fields, inherited: Defaults): Defaults {
  const skippable = fields.flag("allowSkip");
  return {
    required: fields.flag("required") ?? (skippable === undefined ? inherited.required : !skippable),
    freeform: fields.flag("allowFreeform") ?? inherited.freeform,
    noteOpen: fields.flag("allowComment") ?? inherited.noteOpen,
    secret: saysSecret(fields),
  };
}

/** Sorts a question's texts into the question, its header and the detail under it. */
function readWording(fields: Fields, context?: string): Pick<Question, "question" | "header" | "detail"> {
  const own = (key: string): string | undefined => fields.own(key)?.trim();
  let question = fields.text("question");
  let header = fields.text("header");
  if (!own("question") && own("tab") && own("header")) {
    [question, header] = [own("header"), own("tab")];
  } else if (question === own("title") && /[?？؟]$/.test(own("description") ?? "")) {
    [question, header] = [own("description"), header ?? question];
  }
  question ??= header ?? fields.text("detail");
  if (question === undefined) {
    throw new UnreadableCall(`${fields.path("question")} is missing or blank`, `Give the question's text as a string.`);
  }
  if (LEAKED_FIELD.test(question)) {
    throw new UnreadableCall(
      `${fields.path("question")} holds the markup of another field`,
      "Send each field by itself, as JSON.",
    );
  }
  header ??= own("title");
  const details = ["prompt", "description", "displayText", "detail"]
    .map((key) => fields.prose(key)?.trim())
    .concat(context);
  const split = splitQuestion(question);
  const detail = [split.detail, ...new Set(details)].filter((text) => text && text !== question).join("\n\n");
  const short = header && (header !== question || header.length <= 24) ? brief(header, 60) : "";
  return { question: split.question, header: short || deriveHeader(split.question), ...(detail && { detail }) };
}

/** The guess in words, however it was given. */
function writtenGuess(fields: Fields, read: ReadOption[]): string {
  const text = fields.own("guess")?.trim();
  if (text && !/^\[\s*"[^"\\\n]*"(?:\s*,\s*"[^"\\\n]*")*\s*\]$/.test(text))
    return read.some(({ option }) => option.label === text) ? text : (labelForValue(read, text) ?? text);
  const named = text
    ? parseJson(text, fields.path("guess"))
    : fields.all("guess").find((value) => asFlag(value) === undefined);
  const isLabel = (name: string | undefined): boolean => read.some(({ option }) => option.label === name);
  // A number that is no label is a position, and tools disagree on where those start.
  return [named]
    .flat()
    .flatMap((name) => {
      const label = labelForValue(read, name);
      return typeof name === "number" && read.length > 0 && !isLabel(label) ? [] : (label ?? []);
    })
    .join(", ");
}

function guessFor(fields: Fields, read: ReadOption[], multiple: boolean): Guess | undefined {
  const options = read.map(({ option }) => option);
  const flagged = read.flatMap(({ recommended }, index) => (recommended ? [index] : []));
  // Where one is to be picked, two that are recommended recommend neither.
  const picks = multiple || flagged.length === 1 ? flagged : [];
  const written = writtenGuess(fields, read);
  if (written === "") return picks.length > 0 ? { picks } : undefined;
  const guess = readGuess(written, options, multiple);
  return guess.picks.length === 0 && picks.length > 0 ? { picks, reason: written } : guess;
}

type Answerable = Pick<Question, "options" | "multiple" | "freeform" | "guess" | "secret">;

/** No value that the model wrote is offered as a secret, so its options and its guess are dropped. */
const SECRET: Answerable = { options: [], multiple: false, freeform: true, secret: true };

function readChoice(fields: Fields, allowsOwn: boolean): Answerable {
  const type = fields.word("type");
  let read = readOptions(fields, allowsOwn);
  if (read.length === 0 && YES_NO_TYPES.includes(type)) {
    read = ["Yes", "No"].map((label) => ({ option: { label }, recommended: false }));
  }
  if (read.length === 0 && CHOICE_TYPES.includes(type)) {
    throw new UnreadableCall(
      `${fields.path("options")}: a choice question has no options`,
      `Add them, or leave "type" out for free text.`,
    );
  }
  const flag = fields.all("multiple").map(asFlag).find(Boolean);
  const multiple = read.length > 0 && (flag ?? MULTIPLE_TYPES.includes(type));
  const freeform = read.length === 0 || allowsOwn;
  const guess = guessFor(fields, read, multiple);
  return {
    options: read.map(({ option }) => option),
    multiple,
    freeform,
    ...(guess && (freeform || guess.picks.length > 0) && { guess }),
  };
}

/** `context` is the question's own, where it has one apart from the call's. */
export function readQuestion(fields: Fields, inherited: Defaults, context?: string): Question {
  const wording = readWording(fields, context);
  const defaults = readDefaults(fields, inherited);
  const choice = defaults.secret ? SECRET : readChoice(fields, defaults.freeform);
  const placeholder = brief(fields.own("placeholder") ?? "", 200);
  return {
    ...wording,
    // A whole call that is marked secret means its free-text questions.
    ...(inherited.secret && choice.options.length === 0 ? SECRET : choice),
    required: defaults.required,
    ...(defaults.noteOpen && { noteOpen: true }),
    ...(placeholder && { placeholder }),
  };
}
