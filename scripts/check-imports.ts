// Fails when a source file imports against the direction in docs/architecture.md.
import { readdirSync, readFileSync } from "node:fs";
import { join, posix, sep } from "node:path";

const IMPORT = /(?:^(?:import|export|\}).* from |^import |\bimport\(\s*)"([^"]+)"/gm;
const STORE_INTERFACE = "session/requests.ts";

/** What a file may import from src/, besides its own folder. */
function allowed(file: string): string[] {
  if (file.startsWith("core/")) return [];
  if (/^(session|page|disk|prose)\//.test(file)) return ["core/"];
  if (file.startsWith("surfaces/file/")) return ["core/", "disk/", STORE_INTERFACE];
  if (file.startsWith("surfaces/") || file.startsWith("status/")) return ["core/", STORE_INTERFACE];
  if (file.startsWith("pi/")) return ["core/", "disk/", "prose/", "session/", "surfaces/", "status/"];
  return ["load.ts", "pi/app.ts"];
}

function violation(file: string, specifier: string): boolean {
  if (!specifier.startsWith(".")) return /^(core|session)\//.test(file);
  const target = posix.join(posix.dirname(file), specifier);
  const home = /^(surfaces\/)?[^/]+\//.exec(file)?.[0];
  return ![...allowed(file), ...(home ? [home] : [])].some((prefix) => target.startsWith(prefix));
}

const root = process.argv[2] ?? "src";
for (const path of readdirSync(root, { recursive: true, encoding: "utf8" }).filter((name) => /\.tsx?$/.test(name))) {
  const file = path.replaceAll(sep, "/");
  for (const [, specifier = ""] of readFileSync(join(root, path), "utf8").matchAll(IMPORT)) {
    if (!violation(file, specifier)) continue;
    console.error(`${file} may not import ${specifier}`);
    process.exitCode = 1;
  }
}
