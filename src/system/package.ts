// This package, wherever it is installed.
import { existsSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";

/** The built command, from the package's folder. */
export const BIN = "dist/hosts/cli/bin.js";

/**
 * What runs the command. Where Pi is a standalone binary, this process is not Node.
 * Homebrew deletes a version's folder at an upgrade, and keeps a link to the current one in opt/.
 */
export const NODE: string = process.versions.bun
  ? "node"
  : process.execPath.replace(/\/Cellar\/(node[^/]*)\/[^/]+\//, "/opt/$1/");

export function packageRoot(): string {
  let folder = import.meta.dirname;
  while (!existsSync(join(folder, "package.json")) && dirname(folder) !== folder) folder = dirname(folder);
  return folder;
}

export function version(): string {
  return JSON.parse(readFileSync(join(packageRoot(), "package.json"), "utf8")).version;
}
