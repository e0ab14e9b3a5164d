// setup NAME: shows a change to another program's settings, asks, and makes it.

import { mkdirSync } from "node:fs";
import { dirname } from "node:path";
import { createInterface } from "node:readline/promises";
import { createTwoFilesPatch, FILE_HEADERS_ONLY } from "diff";
import { errorText, plural } from "../../../core/text.ts";
import { replaceEditedFile } from "../../../system/files.ts";
import { readText } from "../../shared/json-file.ts";
import { type Context, parse, print, UsageError } from "../command.ts";
import { SETUPS } from "./names.ts";
import type { FileChange } from "./plan.ts";

function diffOf({ path, before, after }: FileChange): string {
  const options = { context: 2, headerOptions: FILE_HEADERS_ONLY };
  return createTwoFilesPatch(path, path, before, after, undefined, undefined, options);
}

async function isConfirmed(question: string): Promise<boolean> {
  if (!process.stdin.isTTY) throw new Error("Nothing was changed. Run this in a terminal, or add --yes.");
  const prompt = createInterface({ input: process.stdin, output: process.stdout });
  // Ctrl+C and Ctrl+D reject the question.
  const answer = await prompt.question(`${question} [y/N] `).catch(() => "");
  prompt.close();
  return /^y(es)?$/i.test(answer.trim());
}

function apply({ path, before, after }: FileChange): void {
  try {
    mkdirSync(dirname(path), { recursive: true });
    if (!replaceEditedFile(path, after, () => readText(path) === before))
      throw new Error("it was saved meanwhile, so run this again");
  } catch (error) {
    throw new Error(`${path} was left as it is: ${errorText(error)}.`);
  }
  print(`Changed ${path}`);
}

export async function run(context: Context): Promise<void> {
  const { values, positionals } = parse(context.args, { yes: { type: "boolean", short: "y" } }, 1);
  const [name = ""] = positionals;
  const setup = Object.hasOwn(SETUPS, name) ? SETUPS[name] : undefined;
  if (!setup) throw new UsageError(`NAME must be one of: ${Object.keys(SETUPS).join(", ")}.`);
  const plan = await (await setup.load()).plan(context);
  const changes = plan.changes.filter(({ before, after }) => before !== after);
  for (const text of [...changes.map(diffOf), ...plan.notes]) print(text);
  if (changes.length === 0) return print("Nothing needs to change.");
  if (!values.yes && !(await isConfirmed(`Change ${plural(changes.length, "file")}?`)))
    throw new Error("Nothing was changed.");
  for (const change of changes) apply(change);
}
