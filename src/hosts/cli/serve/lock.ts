// One `serve` runs for each inbox, since pairing links and notifications name one address.

import { join } from "node:path";
import { makePrivateFolder } from "../../../system/files.ts";
import { tryLock } from "../../../system/lock.ts";

/** The way to release the lock, or undefined while a `serve` runs. */
export function lockServing(data: string): (() => void) | undefined {
  makePrivateFolder(data);
  return tryLock(join(data, "serve.lock"));
}
