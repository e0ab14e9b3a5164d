import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { onTestFinished } from "vitest";
import { Sandbox, until } from "./sandbox.ts";

export const DATABASE = { question: "Which database?", header: "Database", options: ["PostgreSQL", "SQLite", "MySQL"] };
export const NAME = { question: "What name?", header: "Name" };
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

/** Waits until a saved draft's JSON holds the text, or else the inbox's file of this kind. */
export async function saved(box, text, inboxKind = undefined) {
  const folder = `agent/ask-anywhere/${inboxKind ? "inbox" : "drafts"}`;
  const path = join(box.dir, folder);
  await until(
    () =>
      existsSync(path) &&
      readdirSync(path, { recursive: true, encoding: "utf8" }).some(
        (name) => name.endsWith(`.${inboxKind ?? "json"}`) && box.read(join(folder, name))?.includes(text),
      ),
  );
}

export function typeSaved(box, terminal, text) {
  terminal.type(text);
  return saved(box, text);
}

/** Puts the panel away, from a text field or from the rows. */
export async function putAway(terminal) {
  if (terminal.screen().includes("esc back")) await terminal.escape("esc later");
  terminal.press("Escape");
  await terminal.loses("esc later");
  await terminal.sees("waiting");
}
