// setup.json: what `setup` has put in, by name, so that exactly that can be taken out. It holds nothing of the person's.
import { existsSync } from "node:fs";
import { join } from "node:path";
import * as v from "valibot";
import { readStored, writeStored } from "../../../system/files.ts";

const Keys = v.array(v.string());
const PartSchema = v.union([
  v.strictObject({ file: v.string(), text: v.string(), isProgram: v.optional(v.boolean()) }),
  v.strictObject({ file: v.string(), at: Keys, entry: v.unknown() }),
  v.strictObject({ file: v.string(), at: Keys, value: v.unknown() }),
]);
const InstalledSchema = v.object({
  options: v.object({ approvals: v.boolean(), mcp: v.boolean() }),
  parts: v.array(PartSchema),
  holders: v.array(v.object({ file: v.string(), at: v.optional(Keys) })),
});
const RecordSchema = v.object({ v: v.literal(1), installed: v.record(v.string(), InstalledSchema) });

export type Installed = v.InferOutput<typeof InstalledSchema>;

/** Throws for a file that is damaged or of a later version, which must not be replaced. */
export function readRecord(data: string): Record<string, Installed> {
  const path = join(data, "setup.json");
  const record = readStored(RecordSchema, path);
  if (!record && existsSync(path))
    throw new Error(`${path} is damaged, or from a later version. Update this package, or delete that file.`);
  return record?.installed ?? {};
}

/** Undefined forgets the name. */
export function saveRecord(data: string, name: string, installed: Installed | undefined): void {
  writeStored(join(data, "setup.json"), { v: 1, installed: { ...readRecord(data), [name]: installed } });
}
