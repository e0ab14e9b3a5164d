// A filed request can be handed to another session with the pending file. The session that asked does not run then,
// so the one that settled the request ends its entry.
import { Folder } from "../../../inbox/folder.ts";
import { idOf, isRinging } from "../../../inbox/format.ts";
import { Ringer } from "../../../inbox/ring/ringer.ts";
import { isRunning } from "../../../system/process.ts";
import type { Runtime } from "../runtime.ts";

export async function endAdoptedEntries({ paths, settings, warn }: Runtime, ids: string[]): Promise<void> {
  // The session's publisher has warned of an inbox that cannot be used.
  const folder = new Folder(paths.data, () => {});
  const ringer = new Ringer(paths.data, settings, warn);
  for (const [stem, kinds] of folder.stems()) {
    // A queued answer stays, for the session that asked.
    const entry = kinds.has("open") && !kinds.has("reply") ? folder.read(stem, "open") : undefined;
    if (!entry || !ids.includes(entry.request.id) || isRunning(entry.owner)) continue;
    folder.remove(stem, "open", "draft");
    if (isRinging(entry)) ringer.withdraw(idOf(stem), entry);
  }
  await ringer.idle();
}
