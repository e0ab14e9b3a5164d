import { readFileSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { attempt } from "../core/attempt.ts";

function textOf(path: string): string | undefined {
  return attempt(() => readFileSync(path, "utf8").trim());
}

/** The branch that is checked out in a folder, or the start of its commit. It runs nothing, and never throws. */
export function gitBranch(folder: string): string | undefined {
  // In a worktree or a submodule, `.git` is a file that names the real folder.
  const named = textOf(join(folder, ".git"))?.replace(/^gitdir: /, "");
  const head = textOf(join(resolve(folder, named ?? ".git"), "HEAD"));
  if (head === undefined) return dirname(folder) === folder ? undefined : gitBranch(dirname(folder));
  // A repository in the reftable format names ".invalid" here.
  return /^ref: refs\/heads\/([^.].*)/.exec(head)?.[1] ?? /^[0-9a-f]{7}/.exec(head)?.[0];
}
