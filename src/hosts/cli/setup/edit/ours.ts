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

/**
 * The texts to exchange in `current`, a copy of `earlier` that the person may have edited, so that it follows `wanted`.
 * Undefined if more than texts differ between those two, or if the person has edited one that does.
 */
export function exchangesFor(current: unknown, earlier: unknown, wanted: unknown): Map<unknown, unknown> | undefined {
  const texts = stringsIn(wanted);
  const pairs = stringsIn(earlier)
    .map((text, index) => [text, texts[index]] as const)
    .filter(([from, to]) => from !== to);
  const exchanges = new Map(pairs);
  const exchanged = JSON.stringify(earlier, (_, value) => exchanges.get(value) ?? value);
  const isWhole = pairs.length > 0 && pairs.every(([from]) => stringsIn(current).includes(from));
  return isWhole && exchanged === JSON.stringify(wanted) ? exchanges : undefined;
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
