// Whether the inbox's page is to be kept served, and which process serves it now.
import { hash } from "node:crypto";
import { readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import * as v from "valibot";
import { attempt } from "../../core/attempt.ts";
import { readStored, writeStored } from "../../system/files.ts";
import { BIN, packageRoot, version } from "../../system/package.ts";
import { isRunning, thisProcess } from "../../system/process.ts";

const FlagsSchema = v.object({ port: v.number(), url: v.optional(v.string()), lan: v.optional(v.boolean()) });
const BackgroundSchema = v.object({ v: v.literal(1), flags: FlagsSchema });
const ServerSchema = v.object({
  v: v.literal(1),
  process: v.string(),
  flags: FlagsSchema,
  isBackground: v.boolean(),
  root: v.string(),
  version: v.string(),
  build: v.string(),
});

/** Those of `serve`. Stored ones have the port that was taken, never 0. */
export type ServeFlags = v.InferOutput<typeof FlagsSchema>;
export type Server = v.InferOutput<typeof ServerSchema>;

/** Changes with the command's code or the page's: bin.js names its chunks by their content. */
function buildOf(root: string): string {
  const files = [BIN, "dist/web/page/built.json", "package.json"];
  return hash("sha256", files.map((file) => attempt(() => readFileSync(join(root, file), "utf8"))).join());
}

/** Undefined unless `serve --background` is in force. */
export function backgroundFlags(data: string): ServeFlags | undefined {
  return readStored(BackgroundSchema, join(data, "background.json"))?.flags;
}

export function saveBackgroundFlags(data: string, flags: ServeFlags | undefined): void {
  const path = join(data, "background.json");
  if (flags) writeStored(path, { v: 1, flags });
  else rmSync(path, { force: true });
}

/** Says that this process serves the page. */
export function saveServer(data: string, flags: ServeFlags, isBackground: boolean): void {
  const root = packageRoot();
  const server: Server = {
    v: 1,
    process: thisProcess(),
    flags,
    isBackground,
    root,
    version: version(),
    build: buildOf(root),
  };
  writeStored(join(data, "server.json"), server);
}

export function runningServer(data: string): Server | undefined {
  const server = readStored(ServerSchema, join(data, "server.json"));
  return isRunning(server?.process) ? server : undefined;
}

/** Its files have changed, or this is a later release. Two copies of one release thus never replace each other's. */
export function isOutdated(server: Server): boolean {
  return buildOf(server.root) !== server.build || version().localeCompare(server.version, "en", { numeric: true }) > 0;
}
