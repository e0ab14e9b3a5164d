// What the steps of the guided pass share.
import { isCancel, log } from "@clack/prompts";
import { clean } from "../../../../core/text.ts";

/** The person pressed Esc or Ctrl+C. */
export class Quit extends Error {}

/** Reports a step that failed. The pass goes on, and ends with exit status 1. */
export function fail(message: string): void {
  log.error(clean(message));
  process.exitCode = 1;
}

/** The prompt's answer. Throws `Quit` if it was cancelled. */
export async function answerTo<Value>(prompt: Promise<Value>): Promise<Exclude<Value, symbol>> {
  const value = await prompt;
  if (isCancel(value)) throw new Quit();
  return value as Exclude<Value, symbol>;
}
