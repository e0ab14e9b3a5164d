// A file of lines that many processes change without a lock: each only appends, or overwrites bytes where they stand.
import { appendFileSync, closeSync, openSync, writeSync } from "node:fs";
import { dirname } from "node:path";
import { makePrivateFolder, PRIVATE_FILE, readIfThere } from "../system/files.ts";

export interface FileLine {
  /** Its first byte's position in the file. */
  start: number;
  bytes: Buffer;
}

/** Empty if the file is missing. */
export function readBytes(path: string): Buffer {
  return readIfThere(path) ?? Buffer.alloc(0);
}

/** The lines that hold a text, first to last. */
export function linesWith(file: Buffer, text: string): FileLine[] {
  const lines: FileLine[] = [];
  for (let at = file.indexOf(text); at >= 0; ) {
    const [start, next] = [file.lastIndexOf("\n", at) + 1, file.indexOf("\n", at)];
    const end = next < 0 ? file.length : next;
    lines.push({ start, bytes: file.subarray(start, end) });
    at = file.indexOf(text, end);
  }
  return lines;
}

/** A line break goes first too, so that a line which a crash tore cannot spoil this one. */
export function appendLine(path: string, text: string): void {
  makePrivateFolder(dirname(path));
  appendFileSync(path, `\n${text}\n`, { mode: PRIVATE_FILE });
}

/** `text` is ASCII. This needs no free space on the disk. */
export function overwrite(path: string, start: number, text: string): void {
  const file = openSync(path, "r+");
  try {
    writeSync(file, text, start);
  } finally {
    closeSync(file);
  }
}

/** Fills the line with spaces, after `text` if that fits. */
export function blank(path: string, { start, bytes: { length } }: FileLine, text = ""): void {
  overwrite(path, start, (text.length <= length ? text : "").padEnd(length));
}
