// Keeps the folder level: removes endings that have been seen, and what killed processes left behind.
import { rmSync, statSync } from "node:fs";
import { join } from "node:path";
import { KEPT_MS } from "../system/files.ts";
import { isRunning } from "../system/process.ts";
import { type Folder, splitName } from "./folder.ts";
import { idOf, isRinging } from "./format.ts";
import { isMissing } from "./listing.ts";
import type { Ringer } from "./ring/ringer.ts";

const MINUTE = 60_000;
/** An ending stays this long, so that whoever answers second is told what was sent. */
const ENDING_MS = 10 * MINUTE;
/** Beyond this many, an ending stays only until its viewer has surely read it. */
const MAX_ENDINGS = 50;
export const ACKNOWLEDGEMENT_MS = 10_000;
const LEFTOVER_MS = MINUTE;

/**
 * Whether nobody will take the entry. It marks one whose session is missing, so that its time can be counted. If it
 * ended with its process, `ringer` withdraws its notification then.
 */
function isAbandoned(folder: Folder, stem: string, markAge: number | undefined, ringer?: Ringer): boolean {
  const entry = folder.read(stem, "open");
  if (!entry) return false;
  const isGone = !isRunning(entry.owner) && isMissing(entry.asker);

  // Of several that sweep at once, one makes the mark.
  if (isGone && markAge === undefined && folder.create(stem, "missing", {}) && isRinging(entry) && !entry.asker.file)
    ringer?.withdraw(idOf(stem), entry);
  if (!isGone && markAge !== undefined) folder.remove(stem, "missing");
  return isGone && (markAge ?? 0) > (entry.asker.file ? KEPT_MS : LEFTOVER_MS);
}

export function sweep(folder: Folder, ringer?: Ringer, now = Date.now()): void {
  const names = new Set(folder.names());
  const ageOf = (name: string): number =>
    now - (statSync(join(folder.path, name), { throwIfNoEntry: false })?.mtimeMs ?? now);
  const remove = (name: string): void => rmSync(join(folder.path, name), { force: true, recursive: true });
  folder.attempt(() => {
    const endings: { name: string; stem: string; age: number }[] = [];
    for (const name of names) {
      const file = splitName(name);
      if (file?.kind === "open") {
        const mark = `${file.stem}.missing`;
        if (isAbandoned(folder, file.stem, names.has(mark) ? ageOf(mark) : undefined, ringer))
          folder.removeEntry(file.stem);
      } else if (file?.kind === "done") endings.push({ name, stem: file.stem, age: ageOf(name) });
      else if (file ? !names.has(`${file.stem}.open`) : /\.(tmp|lock)$/.test(name)) {
        if (ageOf(name) > (file?.kind === "assumed" ? KEPT_MS : LEFTOVER_MS)) remove(name);
      }
    }
    endings.sort((a, b) => a.age - b.age);
    for (const [rank, { name, stem, age }] of endings.entries()) {
      if (age <= (rank < MAX_ENDINGS ? ENDING_MS : ACKNOWLEDGEMENT_MS)) continue;
      // An owner that was killed while it ended the request left the entry, which must not come back to life.
      folder.remove(stem, "open");
      remove(name);
    }
  });
}
