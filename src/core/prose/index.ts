// What a model asked in prose: whether it asked, and the form in which the person answers.
import { attempt } from "../attempt.ts";
import { readCall } from "../call/read.ts";
import { MAX_CALL_BYTES } from "../limits.ts";
import { clean } from "../text.ts";
import type { Form, Question } from "../types.ts";
import { choicesIn } from "./choices.ts";
import { hasQuestionMark, type ProseLine, proseLines, sentencesOf } from "./lines.ts";

const REPLY: Question = {
  question: "What is your reply?",
  header: "Reply",
  options: [],
  multiple: false,
  freeform: true,
  required: false,
};
const CALLS_FOR_ANSWER =
  /\b(?:(?:let me know|tell me) (?:which|whether)|please (?:confirm|choose)|would you like me to)\b/i;

function shown(message: string): string {
  return clean(message.slice(-MAX_CALL_BYTES)).trimEnd();
}

/** The form with the whole message beside it, and its last note open for whatever the form has missed. */
export function withMessage(form: Form, message: string): Form {
  const text = shown(message);
  const questions = form.questions.map((each, q) =>
    q === form.questions.length - 1 ? { ...each, noteOpen: true } : each,
  );
  return {
    ...form,
    questions,
    context: form.context && !text.includes(form.context) ? `${form.context}\n\n---\n\n${text}` : text,
  };
}

/** Options where the message surely offers them, or else a reply box. The message is the context. It never throws. */
export function formForMessage(message: string): Form {
  const questions = choicesIn(proseLines(shown(message)));
  const form = attempt(() => readCall({ questions }).form);
  // A label that still speaks of a recommendation was not understood.
  const isChoice = form?.questions.every(
    ({ options }) => options.length > 1 && !options.some(({ label }) => /recommend/i.test(label)),
  );
  return form && isChoice ? withMessage(form, message) : { questions: [REPLY], context: shown(message) };
}

/** Whether the form is the reply box, whose text is the person's whole message. */
export function isReplyBox({ questions }: Form): boolean {
  return questions.length === 1 && questions[0]?.question === REPLY.question;
}

function isAsking(sentence: string): boolean {
  return hasQuestionMark(sentence) || CALLS_FOR_ANSWER.test(sentence);
}

/** A question that two more sentences follow is one that the line answers itself. */
function endsInQuestion(line: ProseLine): boolean {
  return sentencesOf(line).slice(-2).some(isAsking);
}

/** The message's last sentence that asks. */
export function closingQuestion(message: string): string | undefined {
  return proseLines(shown(message)).flatMap(sentencesOf).findLast(isAsking);
}

/** Whether the message asks in its last two paragraphs, or in the lists among them, or offers choices. */
export function endsByAsking(message: string): boolean {
  const lines = proseLines(shown(message));
  const paragraphs = lines.filter(
    ({ kind, mark, indent, followsGap }) => kind === "prose" && followsGap && !mark && !indent,
  );
  const closing = lines.slice(paragraphs.length > 1 ? lines.indexOf(paragraphs.at(-2) as ProseLine) : 0);
  const asks = (line: ProseLine): boolean => (line.kind === "prose" || line === lines.at(-1)) && endsInQuestion(line);
  return closing.some(asks) || choicesIn(lines).length > 0;
}
