// What `setup NAME` means to do. A plan writes nothing, so the person can see it first.
import { existsSync, realpathSync } from "node:fs";
import { errorText } from "../../../core/text.ts";
import { readText } from "../../shared/json-file.ts";
import type { Context } from "../command.ts";

export interface FileChange {
  /** Links are followed, so this is the file that changes. */
  path: string;
  /** Blank for a file that does not exist yet. */
  before: string;
  after: string;
}

export interface Plan {
  /** Those that change nothing are left out when it is shown. */
  changes: FileChange[];
  /** What the person should know besides, a line each. */
  notes: string[];
}

/** A name's file exports this as `plan`. */
export type Planner = (context: Context) => Promise<Plan>;

/** If the file cannot be read, or `use` throws, the whole setup stops with the cause. */
export async function withFile<Value>(path: string, use: (text: string) => Promise<Value>): Promise<Value> {
  try {
    return await use(readText(path));
  } catch (error) {
    throw new Error(`Nothing was changed, because ${path} cannot be used: ${errorText(error)}.`);
  }
}

/** `edit` gives the file's new text, and throws for one that it cannot parse. */
export function planChange(path: string, edit: (text: string) => string | Promise<string>): Promise<FileChange> {
  return withFile(path, async (before) => ({
    path: existsSync(path) ? realpathSync(path) : path,
    before,
    after: await edit(before),
  }));
}
