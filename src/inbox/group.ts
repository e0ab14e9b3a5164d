import { createHash } from "node:crypto";

/** How the stems of one session begin. A session finds its files without reading others. */
export function groupOf(name: string): string {
  return `${createHash("sha256").update(name).digest("hex").slice(0, 12)}-`;
}
