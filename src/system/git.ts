// What a folder's git repository says of it. This reads git's files, runs nothing, and never throws.

import { existsSync, readFileSync, realpathSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { attempt } from "../core/attempt.ts";

function textOf(path: string): string | undefined {
  return attempt(() => readFileSync(path, "utf8").trim());
}

function real(path: string): string {
  return attempt(() => realpathSync.native(path)) ?? path;
}

/** Undefined outside a repository. In a worktree or a submodule, `.git` is a file that names git's folder. */
function gitFolderOf(folder: string): string | undefined {
  const own = resolve(folder, textOf(join(folder, ".git"))?.replace(/^gitdir: /, "") ?? ".git");
  if (existsSync(join(own, "HEAD"))) return own;
  return dirname(folder) === folder ? undefined : gitFolderOf(dirname(folder));
}

/** The branch that is checked out in a folder, or the start of its commit. */
export function gitBranch(folder: string): string | undefined {
  const own = gitFolderOf(folder);
  const head = (own && textOf(join(own, "HEAD"))) ?? "";
  // A repository in the reftable format names ".invalid" here.
  return /^ref: refs\/heads\/([^.].*)/.exec(head)?.[1] ?? /^[0-9a-f]{7}/.exec(head)?.[0];
}

/** The path that names a folder's project: its repository's, the same from every worktree, or else its own. */
export function projectOf(cwd: string): string {
  const own = gitFolderOf(real(cwd));
  if (!own) return real(cwd);
  const common = real(resolve(own, textOf(join(own, "commondir")) ?? ""));
  return basename(common) === ".git" ? dirname(common) : common;
}
