// What setting up or removing one name would change. A plan writes nothing until it is applied.
import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { isDeepStrictEqual as isEqual } from "node:util";
import { TOOL_NAME } from "../../../core/declaration.ts";
import { errorText } from "../../../core/text.ts";
import type { Declaration, Setup, SetupOptions, SetupPart } from "../../shared/setup.ts";
import { type Context, UsageError } from "../command.ts";
import { Files, withFile } from "./edit/files.ts";
import { asJson } from "./edit/formats.ts";
import { namesUs } from "./edit/ours.ts";
import { belongsTo, contentOf, isSamePlace, type PartChange, Parts, placeOf } from "./edit/parts.ts";
import { findProgram } from "./on-path.ts";
import { type Installed, readRecord, saveRecord } from "./record.ts";
import { type SetupTarget, TARGETS } from "./targets.ts";

export interface Plan {
  /** Its name in the record. A client has one for each settings folder, as a person may for each account. */
  key: string;
  title: string;
  /** The client is on this machine. */
  isFound: boolean;
  /** It was set up before. */
  isInstalled: boolean;
  changes: PartChange[];
  /** The files that change, with links followed. */
  files: string[];
  notes: string[];
  awaits?: string;
  /** Throws if a file cannot be written, or was saved since the plan was made. */
  apply(): void;
}

/** Options that are left out stay as they were. */
export type Goal = Partial<SetupOptions> | "remove";

/**
 * Parts of ours that the record lacks, as after version 1. A part that does not name this package is ours if its list
 * does, or if there is no record and another part does.
 */
function tracesOf({ parts, retired = [] }: Setup, files: Files, record: Installed | undefined): SetupPart[] {
  const reader = new Parts(files, record?.parts ?? []);
  const present = [...parts, ...retired]
    .filter((part) => !record?.parts.some((each) => isSamePlace(each, part) || belongsTo(each, part)))
    .filter((part) => withFile(part.file, () => reader.has(part)));
  const isSure = (part: SetupPart): boolean =>
    namesUs(reader.current(part)) || (retired.includes(part) && [contentOf(part)].flat().includes(TOOL_NAME));
  const traces = !record && present.some(isSure) ? present : present.filter(isSure);
  for (const part of traces) {
    const depth = placeOf(part).length - ("entry" in part ? 0 : 1);
    for (let length = 1; length <= depth; length++) files.hold({ file: part.file, at: placeOf(part).slice(0, length) });
  }
  return traces;
}

/** Throws, with nothing changed, if a file cannot be read or another program has one of our names. */
export function planOf(
  name: string,
  title: string,
  declare: Declaration,
  { agentDir, data }: Context,
  goal: Goal,
): Plan {
  const declared = (options: SetupOptions): Setup => asJson(declare({ agentDir, ...options }));
  const most = declared({ approvals: true, mcp: true });
  const key = most.client ? `${name} ${resolve(most.client.folder)}` : name;
  const record = readRecord(data)[key];
  const files = new Files(record?.holders);
  const traces = tracesOf(most, files, record);
  const known = [...(record?.parts ?? []), ...traces];

  const least = declared({ approvals: true, mcp: false });
  const isForMcp = (part: SetupPart): boolean =>
    ![...least.parts, ...(least.retired ?? [])].some((each) => isEqual(each, part));
  const before = { approvals: record?.options.approvals ?? false, mcp: record?.options.mcp || traces.some(isForMcp) };
  const options = goal === "remove" ? before : { ...before, ...goal };
  const setup = declared(options);
  if (goal !== "remove" && goal.approvals && isEqual(setup.parts, declared({ ...options, approvals: false }).parts))
    throw new UsageError(`${title} has no prompts that --approvals could bring to the inbox.`);

  const wanted = goal === "remove" ? [] : setup.parts;
  const parts = new Parts(files, known);
  for (const part of known.toReversed())
    if (!wanted.some((each) => belongsTo(part, each))) withFile(part.file, () => parts.retire(part, wanted));
  const placed = wanted.flatMap((part) => withFile(part.file, () => parts.putIn(part)));
  files.prune();

  const { client, notes = [] } = setup;
  const kept = parts.kept.map(
    (part) => `${[part.file, ...placeOf(part)].join(" › ")} stays, since you have changed it.`,
  );
  const restart = client && parts.changes.length > 0 ? [`Restart ${title} for this to apply.`] : [];
  return {
    key,
    title,
    isFound: client
      ? existsSync(client.folder) || findProgram(client.program) !== undefined
      : setup.parts.length + notes.length > 0,
    isInstalled: record !== undefined || traces.length > 0,
    changes: parts.changes,
    files: files.changed,
    notes: [...(goal === "remove" ? [] : notes), ...kept, ...restart],
    awaits: setup.awaits,
    apply() {
      files.write();
      const installed = wanted.length > 0 ? { options, parts: placed, holders: files.holders } : undefined;
      if (installed || record) saveRecord(data, key, installed);
    },
  };
}

/** A name that is only in the record, such as the ntfy topic or a client's other folder, can only be removed. */
export async function planFor(name: string, context: Context, goal: Goal): Promise<Plan> {
  const target: SetupTarget | undefined = TARGETS[name];
  const declare = (await target?.load())?.setup ?? ((): Setup => ({ parts: [] }));
  return planOf(name, target?.title ?? name, declare, context, goal);
}

/** The plans of those names that are on this machine or were set up, and a message for each that cannot be planned. */
export async function planAll(context: Context, goal: Goal): Promise<{ plans: Plan[]; failures: string[] }> {
  const names = new Set([...Object.keys(TARGETS), ...(goal === "remove" ? Object.keys(readRecord(context.data)) : [])]);
  const [plans, failures]: [Plan[], string[]] = [[], []];
  for (const name of names) {
    try {
      if (!plans.some(({ key }) => key === name)) plans.push(await planFor(name, context, goal));
    } catch (error) {
      failures.push(errorText(error));
    }
  }
  return {
    plans: plans.filter(({ isFound, isInstalled }) => isFound || isInstalled),
    failures: [...new Set(failures)],
  };
}
