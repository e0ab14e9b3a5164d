// What subagents assumed, carried to the session that started them, now or when it is next open.
import { isRunning, thisProcess } from "../system/process.ts";
import { Folder } from "./folder.ts";
import { type Assumptions, groupOf, newToken } from "./format.ts";

/** A session whose subagents report to it. */
export interface Recipient {
  session: string;
  /** The sessions that it was forked from. What they started in this process, it goes on with. */
  ancestors(): string[];
  take(assumptions: Assumptions): void;
}

export function reportAssumptions(data: string, session: string, assumptions: Assumptions): void {
  // The subagent's publisher already warns of an inbox that cannot be used.
  const folder = new Folder(data, () => {});
  if (folder.ensure()) folder.write(groupOf(session) + newToken(), "assumed", assumptions);
}

/** Hands a report over and removes it, if it is for this recipient. */
export function takeAssumptions(folder: Folder, stem: string, recipient: Recipient): void {
  const assumptions = folder.read(stem, "assumed");
  if (!assumptions) return;
  const { session, ancestors } = recipient;
  const isFromHere = assumptions.parent === thisProcess();
  const sessions = isFromHere ? [session, ...ancestors()] : isRunning(assumptions.parent) ? [] : [session];
  if (!sessions.some((each) => stem.startsWith(groupOf(each)))) return;
  recipient.take(assumptions);
  folder.remove(stem, "assumed");
}
