import { hash } from "node:crypto";

/** The first `length` hex digits of a text's SHA-256, for naming a file or a record after it. */
export function shortHash(text: string, length: number): string {
  return hash("sha256", text).slice(0, length);
}
