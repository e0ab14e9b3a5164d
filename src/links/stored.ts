// The list of links, and what is kept here for each. `data` is our folder in the agent directory.
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import * as v from "valibot";
import { attempt } from "../core/attempt.ts";
import { DraftSchema } from "../core/types.ts";
import { writeStored } from "../system/files.ts";

export const LINKS_FILE = "links.json";
/** A name is a part of ids, of file names and of notifications. */
export const LINK_NAME = /^[a-z0-9][a-z0-9_-]{0,31}$/;

const TargetSchema = v.object({
  name: v.pipe(v.string(), v.regex(LINK_NAME)),
  command: v.pipe(v.array(v.string()), v.minLength(1)),
  /** Where the link was made. A command such as docker compose depends on it. */
  cwd: v.string(),
});
export type LinkTarget = v.InferOutput<typeof TargetSchema>;

const LinksSchema = v.object({ v: v.literal(1), links: v.array(TargetSchema) });

/** A draft that may not have reached the far side, what it was edited from, and what its translated strings were here. */
export const UnsentSchema = v.object({
  v: v.literal(1),
  bases: v.array(DraftSchema),
  draft: DraftSchema,
  originals: v.optional(v.array(v.tuple([v.string(), v.string()])), []),
});

/** Throws if the file is there and cannot be used, so that nothing overwrites it. */
export function readLinks(data: string): LinkTarget[] {
  const path = join(data, LINKS_FILE);
  if (!existsSync(path)) return [];
  const text = new TextDecoder().decode(readFileSync(path));
  const { success, output, issues } = v.safeParse(
    LinksSchema,
    attempt(() => JSON.parse(text)),
  );
  if (success) return output.links;
  const field = v.getDotPath(issues[0]);
  const cause = field ? `"${field}" is not valid` : "it is no plain JSON object";
  throw new Error(`${path} is damaged or from a later version (${cause}), so no link is used. Mend or delete it.`);
}

export function writeLinks(data: string, links: LinkTarget[]): void {
  writeStored(join(data, LINKS_FILE), { v: 1, links });
}

/** Holds ID.draft while a draft is unsent, and ID.rung while a notification is out. */
export function linkFolder(data: string, name: string): string {
  return join(data, "links", name);
}
