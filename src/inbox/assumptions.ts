// What subagents assumed, carried to their parent.
import { Folder } from "./folder.ts";
import { type Assumptions, newToken } from "./format.ts";
import { groupOf } from "./group.ts";

/** A process whose subagents report to it. */
export interface Parent {
  name: string;
  take(assumptions: Assumptions): void;
}

export function reportAssumptions(data: string, parent: string, assumptions: Assumptions): void {
  // The subagent's publisher already warns of an inbox that cannot be used.
  const folder = new Folder(data, () => {});
  if (folder.ensure()) folder.write(groupOf(parent) + newToken(), "assumed", assumptions);
}

/** Hands a report over and removes it, if it is for this parent. */
export function takeAssumptions(folder: Folder, stem: string, parent: Parent): void {
  const assumptions = stem.startsWith(groupOf(parent.name)) && folder.read(stem, "assumed");
  if (!assumptions) return;
  parent.take(assumptions);
  folder.remove(stem, "assumed");
}
