// Going back and forking each begin a new file of a thread, which names the part of an older one that it goes on from.
// The format is private. If it changes, all of the thread's own answers are recalled.
import { globSync } from "node:fs";
import { join } from "node:path";
import * as v from "valibot";
import { FOREVER, type Lineage, type Period } from "../../decisions/lineage.ts";
import { Rows } from "../shared/hooks/rows.ts";
import { codexHome } from "./paths.ts";

const RowSchema = v.object({ timestamp: v.string(), ordinal: v.number(), payload: v.unknown() });
const HeadSchema = v.object({
  timestamp: v.string(),
  payload: v.object({
    id: v.string(),
    history_base: v.nullish(v.object({ thread_id: v.pipe(v.string(), v.uuid()), end_ordinal_exclusive: v.number() })),
  }),
});
type Row = v.InferOutput<typeof RowSchema>;

function lineageFrom([first]: Row[], gaps: Period[]): Lineage {
  const { timestamp: to, payload } = v.parse(HeadSchema, first);
  const { id: session, history_base: base } = payload;
  const [file] = base ? globSync(`*sessions/**/*${base.thread_id}.jsonl`, { cwd: codexHome() }) : [];
  if (!base || !file) return [{ session, gaps }];
  const rows = new Rows(join(codexHome(), file), RowSchema).next();
  const from = rows.findLast(({ ordinal }) => ordinal < base.end_ordinal_exclusive)?.timestamp ?? "";
  if (v.parse(HeadSchema, rows[0]).payload.id === session) return lineageFrom(rows, [...gaps, { from, to }]);
  return [{ session, gaps }, ...lineageFrom(rows, [{ from, to: FOREVER }])];
}

/** Throws if a file is not as expected. */
export function lineageOf(path: string): Lineage {
  return lineageFrom(new Rows(path, RowSchema).next(), []);
}
