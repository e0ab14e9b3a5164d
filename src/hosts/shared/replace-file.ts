import { renameSync, rmSync, type WriteFileOptions, writeFileSync } from "node:fs";

/**
 * Replaces a file whole or not at all. `isWanted` has the last word, once the new text is on disk and just before it
 * takes the file's place. Returns whether it did.
 */
export function replaceFile(
  path: string,
  text: string,
  options: WriteFileOptions,
  isWanted = (): boolean => true,
): boolean {
  const partial = `${path}.${process.pid}.partial`;
  try {
    writeFileSync(partial, text, options);
    if (!isWanted()) return false;
    renameSync(partial, path);
    return true;
  } finally {
    rmSync(partial, { force: true });
  }
}
