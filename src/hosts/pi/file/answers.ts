// Finds each question's `answer` in a filed request.
import { brief } from "../../../core/text.ts";
import type { AnswerDraft, Form } from "../../../core/types.ts";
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
      if (error instanceof BadAnswer) return new BadAnswer(`${name}: ${error.message}`);
      throw error;
    }
  });
}
