// On a full disk Pi leaves half a line in the session's file. The next entry would share that line and be unreadable, and
// every later one would name a parent that is missing, which cuts off the whole conversation.
import {
  appendFileSync,
  closeSync,
  existsSync,
  openSync,
  readFileSync,
  readSync,
  statSync,
  truncateSync,
} from "node:fs";
import { attempt } from "../../../core/attempt.ts";

const NEWLINE = 0x0a;

function endsWithNewline(file: string): boolean {
  const last = Buffer.of(NEWLINE);
  const descriptor = openSync(file, "r");
  try {
    readSync(descriptor, last, 0, 1, Math.max(0, statSync(file).size - 1));
  } finally {
    closeSync(descriptor);
  }
  return last[0] === NEWLINE;
}

/** Runs `append`, which has Pi write to the file, so that it starts on a line of its own and leaves no half line. */
export function appendWhole(file: string | undefined, append: () => void): void {
  // Pi makes the file with the first message.
  const isThere = file !== undefined && existsSync(file);
  if (isThere && !endsWithNewline(file)) appendFileSync(file, "\n");
  try {
    append();
  } finally {
    if (isThere && !endsWithNewline(file)) truncateSync(file, readFileSync(file).lastIndexOf(NEWLINE) + 1);
  }
}

/** Some filesystems cannot flush. The entry is written all the same, so that is no failure. */
export function flushToDisk(file: string): void {
  if (existsSync(file)) attempt(() => appendFileSync(file, "", { flush: true }));
}
