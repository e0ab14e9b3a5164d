// Finds each question's `answer` in a filed request.
import { emptyDraft } from "../../../core/draft.ts";
import { answersOf } from "../../../core/result.ts";
import { brief } from "../../../core/text.ts";
import type { Answer, AnswerDraft, Form, Question } from "../../../core/types.ts";
import { BadAnswer, foldText, readWrittenAnswer } from "../../../core/written.ts";
import type { Filed } from "./format.ts";

/** Each question's answer, or undefined where it is still null. A BadAnswer names its question. */
export function readAnswers(form: Form, filed: Filed): (AnswerDraft | BadAnswer | undefined)[] {
  const textOf = (entry?: Map<string, unknown>): string | undefined => {
    const text = entry?.get("question");
    return typeof text === "string" ? foldText(text) : undefined;
  };
  if (filed.questions.every((entry) => entry.get("answer") === undefined)) return form.questions.map(() => undefined);
  return form.questions.map((question, index) => {
    const name = `“${brief(question.question, 80)}”`;
    const entry = [filed.questions[index], ...filed.questions].find(
      (each) => textOf(each) === foldText(question.question),
    );
    if (!entry) return new BadAnswer(`${name} is missing or was reworded; change only the answers`);
    const [answer, note] = [entry.get("answer"), entry.get("note")];
    try {
      return answer === undefined
        ? undefined
        : { ...readWrittenAnswer(question, answer), note: typeof note === "string" ? note : "" };
    } catch (error) {
      if (!(error instanceof BadAnswer)) throw error;
      return new BadAnswer(`${name}: ${error.message}${question.secret ? ", and set this answer back to null" : ""}`);
    }
  });
}

/** All that the person can have written in a request, as one text to compare. */
export function writtenIn({ note, questions }: Filed): string {
  return JSON.stringify([note, questions.map((entry) => [entry.get("answer"), entry.get("note")])]);
}

/** Whether an answer from the file would tell the model anything that `other` does not. */
export function differsFrom(question: Question, written: AnswerDraft, other: Answer | undefined): boolean {
  const form = { questions: [question] };
  const [answer] = answersOf(form, { ...emptyDraft(form), answers: [written] }, { status: "answered", via: "file" });
  const choice = (each?: Answer): string => JSON.stringify([each?.selected, each?.text, each?.skipped]);
  return choice(answer) !== choice(other) || (answer?.note ?? other?.note) !== other?.note;
}
