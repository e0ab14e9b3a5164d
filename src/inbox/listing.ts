// One request as a viewer finds it in the folder.

import { existsSync } from "node:fs";
import type { Outcome, Queued, Request, Source } from "../core/types.ts";
import type { RequestState } from "../store/requests.ts";
import { freshState } from "../store/requests.ts";
import { isRunning } from "../system/process.ts";
import type { Folder } from "./folder.ts";
import { chatOf, type InboxEntry, idOf, type Kind, outcomeOf, type Who } from "./format.ts";

export interface Listing {
  stem: string;
  asker: Who;
  item: RequestState;
  /** Absent once the request has ended. */
  entry?: InboxEntry;
  /** The token of the reply that is there, or that ended the request. */
  token?: string;
}

export interface ListingOptions {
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
  asked: { request: Request; asker: Who },
  running: boolean,
  earlier?: Listing,
): RequestState {
  const { agent, cwd, name } = asked.asker;
  const item = freshState(earlier?.item.request ?? { ...asked.request, id: idOf(stem) });
  const source = { agent, cwd, name, branch: asked.request.reason?.branch, running };
  return { ...item, draft: earlier?.item.draft ?? item.draft, source, chat: chatOf(asked.asker) };
}

/** Whether a session that is not running cannot be found. It may only have been moved, or its disk not be mounted. */
export function isMissing({ file, client }: Who): boolean {
  return file === undefined || !existsSync(file) || (client !== undefined && !isRunning(client));
}

/**
 * An owner writes the ending before it removes the other files. The ending is read last, so whatever was missing
 * before it is explained by it.
 */
export function readListing(stem: string, { folder, kinds, earlier, ...reading }: ListingOptions): Listing | undefined {
  const has = (kind: Kind): boolean => kinds?.has(kind) ?? true;
  const entry = has("open") ? folder.read(stem, "open") : undefined;
  const running = reading.isRunning(entry?.owner);
  const reply = entry && has("reply") ? folder.read(stem, "reply", entry.request) : undefined;
  const ending = has("done") || !entry ? folder.read(stem, "done") : undefined;
  if (ending) {
    const { asker, status, via, draft, token, at } = ending;
    const item = itemOf(stem, ending, earlier?.item.source?.running ?? false, earlier);
    return { stem, asker, token, item: { ...item, outcome: { status, via, replacement: draft }, endedAt: at } };
  }
  // A request of a session without a file ends with its process.
  if (entry && (running || entry.asker.file)) {
    const { asker, taken } = entry;
    const found = itemOf(stem, entry, running, earlier);
    const source = { ...(found.source as Source), ...(!running && isMissing(asker) && { missing: true }) };
    const listing = { stem, asker, entry, token: reply?.token, item: { ...found, source } };
    if (!reply || reply.takesBack) return listing;
    const held = taken?.token === reply.token ? taken.until : asker.until;
    const queued: Queued = { until: source.missing ? "found" : held, resume: running ? undefined : asker.resume };
    return { ...listing, item: { ...listing.item, outcome: outcomeOf(entry.request, reply), queued } };
  }
  if (!earlier?.entry) return earlier;
  const item = itemOf(stem, earlier.entry, false, earlier);
  const taken = folder.read(stem, "taken", item.request);
  const outcome = taken ? outcomeOf(item.request, taken) : VANISHED;
  return { stem, asker: earlier.asker, token: taken?.token, item: { ...item, outcome } };
}
