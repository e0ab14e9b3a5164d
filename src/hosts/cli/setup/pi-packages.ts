// Where Pi keeps the packages that its user settings name.

import { existsSync, readFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { isObject, type JsonObject } from "../../../core/json.ts";
import { expandHome } from "../../../system/paths.ts";

function folderOf(source: string, agentDir: string): string {
  const npmName = /^npm:(@?[^@]+)/.exec(source)?.[1];
  if (npmName) return join(agentDir, "npm", "node_modules", npmName);
  const git = /^(?:git:|(?=\w+:\/\/))(?:\w+:\/\/)?(?:[^@/]+@)?([^:/]+)(?::\d+)?[:/]([^@#]+?)(?:\.git)?(?:[@#].*)?$/;
  const [, host, path] = git.exec(source) ?? [];
  if (host && path) return join(agentDir, "git", host, path);
  return resolve(agentDir, expandHome(source));
}

/** The folders of the installed packages, by the name in their package.json. */
export function installedPackages({ packages }: JsonObject, agentDir: string): Map<unknown, string> {
  const folders = new Map<unknown, string>();
  for (const entry of Array.isArray(packages) ? packages : []) {
    const folder = folderOf(String(isObject(entry) ? entry.source : entry), agentDir);
    const manifest = join(folder, "package.json");
    if (existsSync(manifest)) folders.set(JSON.parse(readFileSync(manifest, "utf8")).name, folder);
  }
  return folders;
}
