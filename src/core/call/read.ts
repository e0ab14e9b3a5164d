// Turns a tool call, in any of the shapes that models send, into a form.
import { isObject } from "../json.ts";
import { exceeds, MAX_CALL_BYTES, MAX_QUESTIONS } from "../limits.ts";
import { brief } from "../text.ts";
import type { Form } from "../types.ts";
import { withoutDoubleEscapes } from "./escapes.ts";
import { Fields, isBlank, parseJson, UnreadableCall } from "./fields.ts";
import { referencedPath } from "./file-reference.ts";
import { withDistinctHeaders } from "./header.ts";
import { asList, type ItemKind, looksListed } from "./lists.ts";
import { type Defaults, readDefaults, readQuestion } from "./question.ts";

/** A call asks, takes back an earlier request, or does both. One that does neither comes for earlier answers. */
export interface Call {
  form?: Form;
  wait: boolean;
  withdraw?: string;
}

const EXAMPLE = 'Send {"questions":[{"question":"…","options":[{"label":"…"}]}]}.';

function checkedJson(args: unknown): string {
  let json: string;
  try {
    json = JSON.stringify(args) ?? "";
  } catch {
    throw new UnreadableCall("The call is nested too deeply", EXAMPLE);
  }
  if (exceeds(json, MAX_CALL_BYTES)) {
    throw new UnreadableCall("The call is over the limit of 2 MB", "Shorten context, html, options or previews.");
  }
  return json;
}

function unwrap(args: unknown, depth = 0): Fields {
  const value = typeof args === "string" ? parseJson(args, "arguments") : args;
  const fields = new Fields(isObject(value) ? value : { questions: value }, "");
  const inner = fields.raw("arguments");
  const asks = fields.raw("questions") !== undefined || fields.text("question") !== undefined;
  return inner === undefined || asks || depth > 3 ? fields : unwrap(inner, depth + 1);
}

function hasQuestion(fields: Fields): boolean {
  return (fields.text("question") ?? fields.text("header")) !== undefined;
}

const QUESTION: ItemKind = { isItem: hasQuestion, named: (header, question) => ({ header, question }) };

function listQuestions(call: Fields): unknown[] {
  const value = call.raw("questions") ?? (typeof call.raw("question") === "object" ? call.raw("question") : []);
  if (typeof value === "string" && !looksListed(value.trim())) return [value];
  const listed = asList(value, "questions", QUESTION);
  // A strict provider may fill the list with a blank question. Where nothing else is said, the refusal names that one.
  const isFiller = !isBlank(listed) || (call.own("withdraw") ?? call.own("question")) !== undefined;
  const items = isFiller ? listed.filter((item) => !isBlank(item)) : listed;
  if (items.length > MAX_QUESTIONS) {
    throw new UnreadableCall(
      `questions has ${items.length} items; the limit is ${MAX_QUESTIONS}`,
      "Ask fewer at a time.",
    );
  }
  return items;
}

/** A misplaced bracket leaves questions inside a question, or a question's options beside it. */
function checkPlace(fields: Fields, followsQuestion: boolean): void {
  if (!isBlank(fields.raw("questions")))
    throw new UnreadableCall(`${fields.path("questions")}: a question holds questions`, "Put them all in one list.");
  const isOption = fields.own("label") && !fields.text("question") && fields.all("options").length === 0;
  if (followsQuestion && isOption && !/[?？؟]/.test(`${fields.own("label")}${fields.text("detail")}`))
    throw new UnreadableCall(
      `${fields.path("question")} is missing`,
      `If this is an option, put it in its question's options.`,
    );
}

function readForm(call: Fields, items: unknown[]): Form {
  const titled = items.length > 0 && call.own("question") !== undefined;
  const base: Defaults = { required: titled, freeform: true, noteOpen: false, secret: false };
  const defaults = readDefaults(call, base);
  const lone = items.length === 1 && isObject(items[0]) ? new Fields(items[0], "").own("context") : undefined;
  // A file is shown as the call's context, also where a lone question names it.
  const file = call.own("context") === undefined && referencedPath(lone) ? lone : undefined;
  const questions = items.map((item, index) => {
    const path = `questions[${index}]`;
    const value = typeof item === "string" && /^\s*\{\s*"/.test(item) ? parseJson(item, path) : item;
    // What stands beside a lone question belongs to it, under the names that yield to its own.
    const [follow_up, allowMultiple, recommended] = (["options", "multiple", "guess"] as const).map((meaning) =>
      items.length === 1 ? call.all(meaning)[0] : undefined,
    );
    const own = isObject(value) ? value : { question: value };
    const fields = new Fields({ follow_up, allowMultiple, recommended, ...own }, path);
    checkPlace(fields, index > 0 && isObject(items[0]) && "question" in items[0]);
    return readQuestion(fields, defaults, file ? undefined : fields.prose("context"));
  });
  if (items.length > 1 && call.all("options").length > 0 && questions.every(({ options }) => options.length === 0))
    throw new UnreadableCall(
      "options stands beside several questions",
      "Put the options in each question that has them.",
    );
  const title = call.own("question") ?? call.own("title");
  const isHtml = call.word("contextFormat") === "html";
  const lead = items.length > 0 ? call.text("detail") : undefined;
  const context = [lead, isHtml ? undefined : call.prose("context"), file].filter(Boolean).join("\n\n");
  const html = call.own("html") ?? (isHtml ? call.own("context") : undefined);
  return {
    ...(items.length > 0 && title && { title: brief(title, 500) }),
    questions: items.length > 0 ? withDistinctHeaders(questions) : [readQuestion(call, base)],
    ...(context && { context }),
    ...(html && { html }),
    ...(call.flag("followCursor") && { followCursor: true }),
  };
}

/** Throws an UnreadableCall when the call cannot be read. It never changes `args`. */
export function readCall(args: unknown): Call {
  const call = unwrap(withoutDoubleEscapes(args, checkedJson(args)));
  const wait = call.flag("wait") ?? call.word("mode") !== "continue";
  const withdraw = call.flag("withdraw") === false ? undefined : call.own("withdraw")?.trim();
  const items = listQuestions(call);
  const listed = call.raw("questions") !== undefined;
  if (items.length > 0 || (listed ? call.own("question") : hasQuestion(call))) {
    return { form: readForm(call, items), wait, ...(withdraw && { withdraw }) };
  }
  if (withdraw) return { wait, withdraw };
  if (isObject(args) && isBlank({ ...args, wait: undefined })) return { wait };
  throw new UnreadableCall(`questions: ${listed ? "the list is empty" : "no question was given"}`, EXAMPLE);
}
