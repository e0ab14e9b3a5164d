// Rings for a link's requests, whose askers cannot reach this machine's channels. Of several viewers, one rings.
import { readdirSync, unlinkSync } from "node:fs";
import { join } from "node:path";
import { attempt } from "../core/attempt.ts";
import type { Source } from "../core/types.ts";
import type { Ringer } from "../inbox/ring/ringer.ts";
import { createFile, makePrivateFolder } from "../system/files.ts";
import type { Link } from "./link.ts";

/** The far side decides how many requests there are, so it must not decide how often a command runs here. */
const MAX_RINGS = { count: 10, ms: 60_000 };
const RUNG = ".rung";

/** `folder` holds a mark for each notification that is out. Returns the way to stop. */
export function ringFor(link: Link, ringer: Ringer, folder: string): () => void {
  const armed = new Set<string>();
  let times: number[] = [];
  const markOf = (id: string): string => join(folder, id.slice(link.name.length + 1) + RUNG);

  function ring(id: string): void {
    const item = link.getOpen(id);
    times = times.filter((at) => Date.now() - at < MAX_RINGS.ms);
    if (!item?.source?.running || !ringer.hasChannel || times.length >= MAX_RINGS.count) return;
    const isFirst = attempt(() => {
      makePrivateFolder(folder);
      return createFile(markOf(id), "");
    });
    if (!isFirst) return;
    times.push(Date.now());
    ringer.ring(id, { request: item.request, asker: item.source });
  }

  function review(id: string, isEdited = false): void {
    const item = link.get(id);
    if (item && !item.outcome) {
      if (item.request.origin.kind !== "tool" || (armed.has(id) && !isEdited)) return;
      armed.add(id);
      ringer.arm(id, () => ring(id));
      return;
    }
    armed.delete(id);
    ringer.disarm(id);
    const isRemoved = attempt(() => unlinkSync(markOf(id)) ?? true);
    if (item && isRemoved) ringer.withdraw(id, { request: item.request, asker: item.source as Source });
  }

  const unsubscribe = link.subscribe((change) => {
    if (change.type !== "restored") return review(change.id, change.type === "edited");
    if (link.cause) return;
    const marks = (attempt(() => readdirSync(folder)) ?? []).filter((name) => name.endsWith(RUNG));
    const rung = marks.map((name) => `${link.name}-${name.slice(0, -RUNG.length)}`);
    for (const id of new Set([...armed, ...rung, ...link.open().map(({ request }) => request.id)])) review(id);
  });
  return () => {
    unsubscribe();
    for (const id of armed) ringer.disarm(id);
  };
}
