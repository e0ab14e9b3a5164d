// Tells what in another program's settings is ours.
import { existsSync } from "node:fs";
import { isAbsolute, join } from "node:path";
import { packageRoot } from "../../../../system/package.ts";

/** The command or the extension of any copy of this package. */
const ANY_COPY = /dist[/\\]+hosts[/\\]+cli[/\\]+bin\.js|pi-ask-anywhere[/\\]+src[/\\]+index\.ts/;
/** Node's full path within a hook's line or a file of ours. */
const NODE_PATH = /(?<=[ "=])\/[^\s"']+\/node(?=[\s"])/g;

function stringsIn(value: unknown): string[] {
  if (typeof value === "string") return [value];
  return value && typeof value === "object" ? Object.values(value).flatMap(stringsIn) : [];
}

function namesThisCopy(value: unknown): boolean {
  const files = ["dist/", "src/index.ts"].map((name) => join(packageRoot(), name));
  return stringsIn(value).some((text) => files.some((file) => text.includes(file)));
}

/** Whether it names a file of this package, as only `setup` writes them. */
export function namesUs(value: unknown): boolean {
  return namesThisCopy(value) || stringsIn(value).some((text) => ANY_COPY.test(text));
}

/** Whether `value` has stopped working where `wanted` would: it names another copy of this package, or a missing file. */
export function isStale(value: unknown, wanted: unknown): boolean {
  const isBroken = (each: unknown): boolean =>
    stringsIn(each)
      .flatMap((text) => text.match(NODE_PATH) ?? text)
      .some((text) => isAbsolute(text) && !existsSync(text));
  const isMoved = namesUs(value) && namesThisCopy(wanted) && !namesThisCopy(value);
  return isMoved || (isBroken(value) && !isBroken(wanted));
}
