// What subagents assumed, carried to their parent.
import { Folder } from "./folder.ts";
import { type Assumptions, newToken } from "./format.ts";
import { groupOf } from "./group.ts";

/** The subagent's publisher and the parent's viewer already warn of an inbox that cannot be used. */
function ignore(): void {}

export function reportAssumptions(data: string, parent: string, assumptions: Assumptions): void {
  const folder = new Folder(data, ignore);
  if (folder.ensure()) folder.write(groupOf(parent) + newToken(), "assumed", assumptions);
}

/** Gives `take` each report for this parent, now and as they come. Returns the way to stop. */
export function takeAssumptions(
  data: string,
  parent: string,
  take: (assumptions: Assumptions) => void,
  warn: (message: string) => void,
): () => void {
  const folder = new Folder(data, ignore);
  const reports = new Folder(data, warn);
  const group = groupOf(parent);
  const takeOne = (stem: string): void => {
    const assumptions = reports.read(stem, "assumed");
    if (!assumptions) return;
    take(assumptions);
    folder.remove(stem, "assumed");
  };
  const takeAll = (): void => {
    for (const stem of folder.stems(group).keys()) takeOne(stem);
  };
  const stop = folder.watch((stem, kind) => kind === "assumed" && stem.startsWith(group) && takeOne(stem), takeAll);
  takeAll();
  return stop;
}
