// This package, wherever it is installed.
import { readFileSync } from "node:fs";
import { findPackageJSON } from "node:module";
import { dirname, join } from "node:path";

export function packageRoot(): string {
  return dirname(findPackageJSON(import.meta.url) as string);
}

export function version(): string {
  return JSON.parse(readFileSync(join(packageRoot(), "package.json"), "utf8")).version;
}
