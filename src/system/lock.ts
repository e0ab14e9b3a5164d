// A lock that ends with its holder's process. Unlike one that expires by time, it is free at once after a kill -9,
// and stays held while its holder is suspended.

import { readFileSync, rmSync } from "node:fs";
import { createFile, hasCode, replaceFile } from "./files.ts";
import { isRunning, thisProcess } from "./process.ts";

function holderOf(path: string): string | undefined {
  try {
    return readFileSync(path, "utf8");
  } catch (error) {
    if (hasCode(error, "ENOENT")) return undefined;
    throw error;
  }
}

export function isLocked(path: string): boolean {
  return isRunning(holderOf(path));
}

/** The way to release the lock, or undefined if a running process holds it. */
export function tryLock(path: string): (() => void) | undefined {
  const release = (): void => rmSync(path, { force: true });
  if (createFile(path, thisProcess())) return release;
  const holder = holderOf(path);
  if (holder === undefined) return tryLock(path);
  if (isRunning(holder)) return undefined;
  // Several processes may find the same dead holder, so replacing it takes a lock of its own.
  const releaseInner = tryLock(`${path}.lock`);
  if (!releaseInner) return undefined;
  try {
    if (holderOf(path) === holder) {
      replaceFile(path, thisProcess());
      return release;
    }
  } finally {
    releaseInner();
  }
  return tryLock(path);
}
