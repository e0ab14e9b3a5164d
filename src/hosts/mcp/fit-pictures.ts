// Keeps the pictures of a call's results small enough that no client drops the message.
import { once } from "node:events";
import { join } from "node:path";
import { Worker } from "node:worker_threads";
import { MAX_IMAGES } from "../../core/limits.ts";
import { asItIs, type PreparePicture } from "../../system/pictures.ts";
import type { Encoded } from "./resize-worker.ts";

/**
 * Prepares the pictures of one call, one at a time. `root` is the package's folder. Each is resized in a thread of its
 * own, which leaves the connection responsive and gives the memory back.
 */
export function pictureFitter(root: string): PreparePicture {
  let count = 0;
  return async (bytes, mimeType) => {
    if (count >= MAX_IMAGES)
      throw new Error(`one result takes at most ${MAX_IMAGES} pictures, so open this file yourself`);
    const workerData: Encoded = { bytes, mimeType };
    // Nothing but the protocol may reach stdout.
    const worker = new Worker(join(root, "dist/resize/worker.cjs"), { workerData, stdout: true, stderr: true });
    const [fitted] = (await once(worker, "message")) as [Encoded];
    count++;
    return asItIs(Buffer.from(fitted.bytes), fitted.mimeType);
  };
}
