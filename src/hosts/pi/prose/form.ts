// The form that /ask shows for a message.
import { readCall } from "../../../core/call/read.ts";
import { MAX_CALL_BYTES } from "../../../core/limits.ts";
import { brief, clean, errorText } from "../../../core/text.ts";
import type { Form } from "../../../core/types.ts";
import { parseProse, type Reading } from "./parse.ts";

const REPLY = [{ header: "Reply", question: "What is your reply?" }];

/**
 * Whoever made the form may have missed something. So the whole message stands beside it, and the last question has its
 * note open, for a reply to the rest.
 */
export function withMessage(form: Form, message: string): Form {
  const text = clean(message.slice(-MAX_CALL_BYTES)).trimEnd();
  const questions = form.questions.map((each, q) =>
    q === form.questions.length - 1 ? { ...each, noteOpen: true } : each,
  );
  return {
    ...form,
    questions,
    context: form.context && !text.includes(form.context) ? `${form.context}\n\n---\n\n${text}` : text,
  };
}

function doubtOf({ questions, leftOut: [first, ...others], isSure }: Reading): string | undefined {
  if (first) return `Not in the form: “${brief(first, 80)}”${others.length > 0 ? ` and ${others.length} more` : ""}.`;
  if (questions.length === 0) return "No question was found.";
  return isSure ? undefined : "The form may lack some choices.";
}

/** The parser's form, and in words what may be wrong with it. */
export function parsedForm(message: string): { form: Form; doubt?: string } {
  const reading = parseProse(message);
  const formOf = (questions: object[]): Form => withMessage(readCall({ questions }).form as Form, message);
  try {
    return { form: formOf(reading.questions.length > 0 ? reading.questions : REPLY), doubt: doubtOf(reading) };
  } catch (error) {
    return { form: formOf(REPLY), doubt: `The questions make no form: ${brief(errorText(error), 200)}` };
  }
}
