// The rewinds and forks that Claude Code's transcripts show.
import { dirname, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { FOREVER, type Lineage, type Period } from "../../decisions/lineage.ts";
import { Rows } from "../shared/hooks/rows.ts";
import { isPrompt, LOOK_EVERY_MS, PATIENCE_MS, type Row, RowSchema } from "./transcript.ts";

/** The times of the branches that a rewind has left: each from a prompt until another one took its place. */
function rewoundPeriods(rows: Row[]): Period[] {
  const starts = new Map<unknown, string>();
  return rows.flatMap((row) => {
    const parent = isPrompt(row) ? row.parentUuid : (row.logicalParentUuid ?? undefined);
    if (parent === undefined || !row.timestamp) return [];
    const from = starts.get(parent);
    starts.set(parent, row.timestamp);
    return from ? { from, to: row.timestamp } : [];
  });
}

/** For an ancestor, `later` is what its forks went back over, and `until` is when they parted from it. */
export function lineageOf(path: string, session: string, later: Period[] = [], until = FOREVER): Lineage {
  const rows = new Rows(path, RowSchema).next();
  const gaps = [...later, ...rewoundPeriods(rows).filter(({ to }) => to <= until)];
  const own = { session, gaps: [...gaps, { from: until, to: FOREVER }] };
  const originOf = (row: Row): string => row.forkedFrom?.sessionId ?? row.requestSessionId ?? session;
  const copied = rows.findLast((row) => originOf(row) !== session);
  if (!copied) return [own];
  const parent = originOf(copied);
  return [own, ...lineageOf(join(dirname(path), `${parent}.jsonl`), parent, own.gaps, copied.timestamp ?? "")];
}

/** The time of the last compaction, if the model has said nothing since. */
export function freshCompaction(path: string): string | undefined {
  const rows = new Rows(path, RowSchema).next();
  const at = rows.findLast((row) => row.logicalParentUuid)?.timestamp;
  // A fork has the messages that a compaction kept below its row.
  return at && !rows.some(({ type, timestamp = "" }) => type === "assistant" && timestamp > at) ? at : undefined;
}

/** Resolves once the transcript has a compaction that ended after this time, or if none comes soon. */
export async function untilCompacted(path: string, at: string): Promise<void> {
  const rows = new Rows(path, RowSchema);
  for (const deadline = performance.now() + PATIENCE_MS; performance.now() < deadline; await sleep(LOOK_EVERY_MS))
    if (rows.next().some(({ logicalParentUuid, timestamp = "" }) => logicalParentUuid && timestamp >= at)) return;
}
