// Reads a bridge's answers, checking them in the protocol's order.
import { BLANK_ANSWER, emptyDraft } from "../../../core/draft.ts";
import { isObject, isStrings, type JsonObject } from "../../../core/json.ts";
import { brief } from "../../../core/text.ts";
import type { AnswerDraft, Form, Question } from "../../../core/types.ts";
import { SECRET_ELSEWHERE } from "../../../core/written.ts";
import type { Submission } from "../../../store/requests.ts";
import { optionPosition, questionId } from "./protocol.ts";

export class InvalidAnswer extends Error {}

const LEFT_OUT: AnswerDraft = { ...BLANK_ANSWER, state: "skipped" };

function readEntry(question: Question, id: string, entry: unknown): AnswerDraft {
  const refuse = (cause: string): never => {
    throw new InvalidAnswer(`“${question.header}” (${id}): ${cause}.`);
  };
  if (!isObject(entry)) return refuse("its answer must be an object");
  const { values = [], customText = "", note = "", optionNotes = {} } = entry;
  if (!isStrings(values)) return refuse("values must be a list of strings");
  if (new Set(values).size < values.length) refuse("values holds a duplicate");
  if (values.length > 1 && !question.multiple) refuse("it takes one value");
  if (typeof customText !== "string") return refuse("customText must be a string");
  const text = customText.trim() ? customText : "";
  if (text && question.secret) refuse(SECRET_ELSEWHERE);
  if (text && values.length > 0 && !question.multiple) refuse("it takes a value or customText, not both");
  if (typeof note !== "string") return refuse("note must be a string");
  if (!isObject(optionNotes) || !isStrings(Object.values(optionNotes)))
    return refuse("optionNotes must be an object of strings");
  const position = (value: string): number => {
    const index = optionPosition(value);
    return question.options[index] ? index : refuse(`“${brief(value, 40)}” is not one of its options`);
  };
  const picks = values.map(position);
  const noted = Object.entries(optionNotes as Record<string, string>)
    .filter(([, each]) => each.trim())
    .map(([value, each]) => ({ row: position(value), each }));
  const notes = noted.map(({ row, each }) => `${question.options[row]?.label}: ${each}`);
  if (text && !question.freeform) refuse("it takes only its options, not an own answer");
  const allNotes = [note, ...notes].filter((each) => each.trim()).join("\n");
  const state = picks.length > 0 || text ? "confirmed" : "skipped";
  // An Ask back is about the focused option.
  return { ...BLANK_ANSWER, picks, text, note: allNotes, state, row: noted[0]?.row ?? null };
}

/** Throws an InvalidAnswer. */
export function readResponse(form: Form, { answers, mode }: JsonObject): Submission {
  if (!isObject(answers)) throw new InvalidAnswer("answers must be an object.");
  if (mode && mode !== "submit" && mode !== "elaborate")
    throw new InvalidAnswer('mode must be "submit" or "elaborate".');
  const read = form.questions.map(() => LEFT_OUT);
  for (const [id, entry] of Object.entries(answers)) {
    const index = form.questions.findIndex((_, position) => questionId(position) === id);
    const question = form.questions[index];
    if (!question) throw new InvalidAnswer(`There is no question with the id “${brief(id, 40)}”.`);
    read[index] = readEntry(question, id, entry);
  }
  const replacement = { ...emptyDraft(form), answers: read };
  if (mode !== "elaborate") return { intent: "send", via: "events", replacement };
  // The notes are what the person wants to know, and a question left out is still to be answered.
  const asked = read.flatMap(({ note }, index) =>
    note ? [read.length > 1 ? `${form.questions[index]?.header}: ${note}` : note] : [],
  );
  return {
    intent: "clarify",
    via: "events",
    replacement: {
      ...replacement,
      answers: read.map((answer) => ({
        ...answer,
        note: "",
        state: answer.state === "skipped" ? "open" : answer.state,
      })),
      askBack: asked.join("\n") || "Please explain more before I decide.",
      tab: Math.max(
        0,
        read.findIndex(({ note }) => note),
      ),
    },
  };
}
