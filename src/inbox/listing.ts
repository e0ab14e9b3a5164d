// One request as a viewer finds it in the folder.

import { existsSync } from "node:fs";
import type { Outcome, Request } from "../core/types.ts";
import type { RequestState } from "../store/requests.ts";
import { freshState } from "../store/requests.ts";
import type { Folder } from "./folder.ts";
import { type Asker, type InboxEntry, idOf, type Kind, outcomeOf } from "./format.ts";

export interface Listing {
  stem: string;
  asker: Asker;
  item: RequestState;
  /** Absent once the request has ended. */
  entry?: InboxEntry;
  /** The token of the reply that is queued, or that ended the request. */
  token?: string;
}

export interface Reading {
  folder: Folder;
  isRunning(process: string | undefined): boolean;
  /** The files that a stem is known to have. Without it, each is tried. */
  kinds?: Set<Kind>;
  earlier?: Listing;
}

const VANISHED: Outcome = { status: "withdrawn", via: "session" };

/** A request never changes, and surfaces cache by its identity, so an earlier reading's is kept. */
function itemOf(
  stem: string,
  asked: { request: Request; asker: Asker },
  running: boolean,
  earlier?: Listing,
): RequestState {
  const { agent, cwd, name } = asked.asker;
  const item = freshState(earlier?.item.request ?? { ...asked.request, id: idOf(stem) });
  return { ...item, draft: earlier?.item.draft ?? item.draft, source: { agent, cwd, name, running } };
}

export function canComeBack({ file }: Asker): boolean {
  return file !== undefined && existsSync(file);
}

/**
 * An owner writes the ending before it removes the other files. The ending is read last, so whatever was missing
 * before it is explained by it.
 */
export function readListing(stem: string, { folder, isRunning, kinds, earlier }: Reading): Listing | undefined {
  const has = (kind: Kind): boolean => kinds?.has(kind) ?? true;
  const entry = has("open") ? folder.read(stem, "open") : undefined;
  const running = isRunning(entry?.owner);
  const reply = entry && has("reply") ? folder.read(stem, "reply", entry.request) : undefined;
  const ending = has("done") || !entry ? folder.read(stem, "done") : undefined;
  if (ending) {
    const { asker, status, via, draft, token, held } = ending;
    const item = itemOf(stem, ending, earlier?.item.source?.running ?? false, earlier);
    return { stem, asker, token, item: { ...item, held, outcome: { status, via, replacement: draft } } };
  }
  if (entry && (running || canComeBack(entry.asker))) {
    const { asker } = entry;
    const item = itemOf(stem, entry, running, earlier);
    if (!reply) return { stem, asker, entry, item };
    const queued = { resume: running ? undefined : asker.resume };
    return { stem, asker, entry, token: reply.token, item: { ...item, outcome: outcomeOf(reply), queued } };
  }
  // The session was deleted, or ended without a file. Nobody is left to clean up after it.
  if (entry) folder.remove(stem, "open", "reply", "draft");
  if (!earlier?.entry) return earlier;
  const item = itemOf(stem, earlier.entry, false, earlier);
  const taken = folder.read(stem, "taken", item.request);
  const outcome = taken ? outcomeOf(taken) : VANISHED;
  return { stem, asker: earlier.asker, token: taken?.token, item: { ...item, outcome } };
}
