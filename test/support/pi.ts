import { onTestFinished } from "vitest";
import { Sandbox, until } from "./sandbox.ts";

export const DATABASE = { question: "Which database?", options: ["PostgreSQL", "SQLite", "MySQL"] };
export const NAME = { question: "What name?" };
export const ask = (...questions) => ({ ask: { questions } });
export const askLater = (...questions) => ({ ask: { questions, wait: false } });

/** A sandbox that ends with the test. */
export function sandbox(options) {
  const box = new Sandbox(options);
  onTestFinished(() => box.dispose());
  return box;
}

/** Pi in a terminal, after the first prompt. */
export async function prompted(options, terminalOptions = undefined) {
  const box = sandbox(options);
  const terminal = await box.terminal(terminalOptions);
  await terminal.say("go");
  return { box, terminal };
}

/** Types into the panel, and waits until the session file has it. */
export async function typeSaved(box, terminal, text) {
  terminal.type(text);
  await until(() =>
    box.entries().some(({ data }) => data?.op === "draft" && JSON.stringify(data.set).includes(`${text.at(-1)}"]`)),
  );
}

/** Puts the panel away, from a text field or from the rows. */
export async function putAway(terminal) {
  if (terminal.screen().includes("esc back")) await terminal.escape("esc later");
  await terminal.escape("waiting");
}
