// A client's own questions as a form, and their answers in both directions. Questions and options keep their positions.
import * as v from "valibot";
import { deriveHeader, withDistinctHeaders } from "../../core/call/header.ts";
import { splitQuestion } from "../../core/document/index.ts";
import { emptyDraft, withAnswer } from "../../core/draft.ts";
import { receiptOf } from "../../core/receipt.ts";
import { brief, clean, oneLine } from "../../core/text.ts";
import { type AnswerPart, type Draft, type Form, FormSchema, type Question } from "../../core/types.ts";
import { type RequestState, sentDraft } from "../../store/requests.ts";

export interface NativeQuestion {
  question: string;
  header?: string;
  options: { label: string; description?: string; preview?: string }[];
  multiple?: boolean;
  /** False if the client takes no own answer. */
  freeform?: boolean;
}

/** The parts of an answer in which a client has joined labels with commas. Any other answer stays one text. */
export function partsOf({ options, multiple }: NativeQuestion, given: string | string[] = []): string[] {
  if (Array.isArray(given)) return given;
  const isLabel = (text: string): boolean => options.some(({ label }) => label === text);
  return multiple && !isLabel(given) && given.split(", ").every(isLabel) ? given.split(", ") : [given];
}

/** What is sent for one question. */
export interface NativeAnswer {
  /** The labels as the client spelled them, and then the own answer. Empty if the question was skipped. */
  words: string[];
  /** The last question's also holds what goes with the whole request. */
  note: string;
}

function questionOf({ question, header = "", options, multiple = false, freeform = true }: NativeQuestion): Question {
  const shown = (text = ""): string | undefined => clean(text).trim() || undefined;
  const split = splitQuestion(clean(question).trim());
  return {
    question: split.question,
    detail: split.detail || undefined,
    header: brief(header, 60) || deriveHeader(split.question),
    options: options.map(({ label, description, preview }) => ({
      label: oneLine(clean(label)),
      description: shown(description),
      preview: shown(preview),
    })),
    multiple: multiple && options.length > 0,
    required: false,
    freeform: freeform || options.length === 0,
  };
}

/** For a tool whose result is only text, and which also `lacks` these. Throws if the questions are past our limits. */
export function nativeForm(asked: NativeQuestion[], ...lacks: AnswerPart[]): Form {
  const questions = withDistinctHeaders(asked.map(questionOf));
  return v.parse(FormSchema, { questions, limits: [{ lacks: ["pictures", "comments", ...lacks] }] });
}

/** The answers of a request that was answered, skipped or asked back in the inbox. */
export function nativeAnswers(asked: NativeQuestion[], item: RequestState): NativeAnswer[] {
  const { entries, note, askBack } = receiptOf(item.request, sentDraft(item));
  const forAll = [
    note && `On all of these: ${note}`,
    item.outcome?.status === "clarify" && `The user asks back. Answer this, then ask again: ${askBack}`,
    item.outcome?.via === "agent" && "An agent gave these answers, not the user.",
  ];
  return entries.map(({ picks, text, note: own }, q) => ({
    words: [...picks.map((pick) => asked[q]?.options[pick]?.label ?? ""), text].filter(Boolean),
    note: [own, ...(q === entries.length - 1 ? forAll : [])].filter(Boolean).join("\n"),
  }));
}

/** What the person gave in the client's own dialog. A word that is not exactly a label is an own answer. */
export function draftFrom(asked: NativeQuestion[], given: (Partial<NativeAnswer> | undefined)[]): Draft {
  return asked.reduce(
    (draft, { options, multiple }, q) => {
      const { words = [], note = "" } = given[q] ?? {};
      const labels = options.map(({ label }) => label);
      const picked = multiple || words.length === 1 ? words.filter((word) => labels.includes(word)) : [];
      const picks = [...new Set(picked.map((word) => labels.indexOf(word)))];
      const text = words.filter((word) => !picked.includes(word)).join("\n");
      return withAnswer(draft, q, { picks, text, note, state: words.length > 0 ? "confirmed" : "skipped" });
    },
    emptyDraft(nativeForm(asked)),
  );
}
