// Keeps the folder level: removes endings that have been seen, and what killed processes left behind.
import { rmSync, statSync } from "node:fs";
import { join } from "node:path";
import { type Folder, splitName } from "./folder.ts";

const MINUTE = 60_000;
/** An ending stays this long, so that whoever answers second is told what was sent. */
const ENDING_MS = 10 * MINUTE;
/** Beyond this many, an ending stays only until its viewer has surely read it. */
const MAX_ENDINGS = 50;
export const ACKNOWLEDGEMENT_MS = 10_000;
const LEFTOVER_MS = MINUTE;
const ASSUMPTIONS_MS = 7 * 24 * 60 * MINUTE;

export function sweep(folder: Folder, now = Date.now()): void {
  const names = new Set(folder.names());
  const ageOf = (name: string): number =>
    now - (statSync(join(folder.path, name), { throwIfNoEntry: false })?.mtimeMs ?? now);
  const remove = (name: string): void => rmSync(join(folder.path, name), { force: true, recursive: true });
  folder.attempt(() => {
    const endings: { name: string; stem: string; age: number }[] = [];
    for (const name of names) {
      if (name.endsWith(".open")) continue;
      const file = splitName(name);
      if (file?.kind === "done") endings.push({ name, stem: file.stem, age: ageOf(name) });
      else if (file ? !names.has(`${file.stem}.open`) : /\.(tmp|lock)$/.test(name)) {
        if (ageOf(name) > (file?.kind === "assumed" ? ASSUMPTIONS_MS : LEFTOVER_MS)) remove(name);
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
