// A lock that ends with its holder's process. Unlike one that expires by time, it is free at once after a kill -9,
// and stays held while its holder is suspended.

import { rmSync } from "node:fs";
import { createFile, readIfThere, replaceFile } from "./files.ts";
import { isRunning, thisProcess } from "./process.ts";

export function isLocked(path: string): boolean {
  return isRunning(readIfThere(path)?.toString());
}

/** The way to release the lock, or undefined if a running process holds it. */
export function tryLock(path: string): (() => void) | undefined {
  const release = (): void => rmSync(path, { force: true });
  if (createFile(path, thisProcess())) return release;
  const holder = readIfThere(path)?.toString();
  if (holder === undefined) return tryLock(path);
  if (isRunning(holder)) return undefined;
  // Several processes may find the same dead holder, so replacing it takes a lock of its own.
  const releaseInner = tryLock(`${path}.lock`);
  if (!releaseInner) return undefined;
  try {
    if (readIfThere(path)?.toString() === holder) {
      replaceFile(path, thisProcess());
      return release;
    }
  } finally {
    releaseInner();
  }
  return tryLock(path);
}
