// One `serve` runs for each inbox, since pairing links and notifications name one address.
import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { PRIVATE_FOLDER } from "../../../inbox/files.ts";
import { tryLock } from "../../../inbox/lock.ts";

/** The way to release the lock, or undefined while a `serve` runs. */
export function lockServing(data: string): (() => void) | undefined {
  mkdirSync(data, { recursive: true, mode: PRIVATE_FOLDER });
  return tryLock(join(data, "serve.lock"));
}
