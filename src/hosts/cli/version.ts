import { readFileSync } from "node:fs";
import { findPackageJSON } from "node:module";

export function version(): string {
  return JSON.parse(readFileSync(findPackageJSON(import.meta.url) as string, "utf8")).version;
}
