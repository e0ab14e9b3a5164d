import { existsSync, readFileSync, realpathSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { attempt } from "../core/attempt.ts";

function textOf(path: string): string | undefined {
  return attempt(() => readFileSync(path, "utf8").trim());
}

function real(path: string): string {
  return attempt(() => realpathSync.native(path)) ?? path;
}

function repositoryOf(folder: string): string | undefined {
  // In a worktree or a submodule, `.git` is a file that names git's folder. A worktree's names the common one in turn.
  const own = resolve(folder, textOf(join(folder, ".git"))?.replace(/^gitdir: /, "") ?? ".git");
  if (!existsSync(join(own, "HEAD"))) return dirname(folder) === folder ? undefined : repositoryOf(dirname(folder));
  const common = real(resolve(own, textOf(join(own, "commondir")) ?? ""));
  return basename(common) === ".git" ? dirname(common) : common;
}

/** The path that names a folder's project: its git repository's, the same from every worktree, or else its own. */
export function projectOf(cwd: string): string {
  const folder = real(cwd);
  return repositoryOf(folder) ?? folder;
}
