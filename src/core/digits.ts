// What a digit key means on a list of options.
import type { Question } from "./types.ts";

/** Whether a number can stand for an option's position. It cannot where options are themselves numbers. */
export function takesPositions(question: Question): boolean {
  return !question.options.slice(0, 20).some((option) => /^\d+$/.test(option.label));
}

/** The option that a key names, if it is a digit and names one. */
export function optionForKey(question: Question, typed: string): number | undefined {
  // An input method for Japanese or Chinese types full-width digits.
  const key = typed.replace(/[０-９]/, (digit) => digit.normalize("NFKC"));
  if (!/^\d$/.test(key)) return undefined;
  const labelled = question.options.findIndex((option) => option.label === key);
  if (labelled >= 0) return labelled;
  return takesPositions(question) && question.options[Number(key) - 1] ? Number(key) - 1 : undefined;
}
