// Fails when a source file imports against the direction in docs/architecture.md.
import { readdirSync, readFileSync } from "node:fs";
import { join, posix, sep } from "node:path";

const IMPORT = /(?:^(?:import|export|\}).* from |^import |\bimport\(\s*)"([^"]+)"/gm;

/** For each folder, what its files may import from src/ besides that folder. The first match counts. */
const ALLOWED: [folder: RegExp, prefixes: string[]][] = [
  [/^core\//, []],
  [/^store\//, ["core/"]],
  [/^(inbox|secrets)\//, ["core/", "store/"]],
  [/^ui\/[^/]+\//, ["core/", "store/requests.ts"]],
  [/^hosts\/[^/]+\//, ["core/", "store/", "inbox/", "secrets/", "ui/", "hosts/shared/"]],
  [/^/, ["hosts/", "load.ts"]],
];

/** `core/` also runs in the page, and `store/` in any host, so neither leans on Node or Pi. */
function mayUsePackage(file: string, name: string): boolean {
  return name === "valibot" || (file.startsWith("core/") ? name === "marked" : !file.startsWith("store/"));
}

function mayImport(file: string, specifier: string): boolean {
  if (!specifier.startsWith(".")) return mayUsePackage(file, specifier);
  const target = posix.join(posix.dirname(file), specifier);
  const [folder, prefixes = []] = ALLOWED.find(([each]) => each.test(file)) ?? [];
  const home = folder?.exec(file)?.[0];
  return [...prefixes, ...(home ? [home] : [])].some((prefix) => target.startsWith(prefix));
}

const root = process.argv[2] ?? "src";
for (const path of readdirSync(root, { recursive: true, encoding: "utf8" }).filter((name) => /\.tsx?$/.test(name))) {
  const file = path.replaceAll(sep, "/");
  for (const [, specifier = ""] of readFileSync(join(root, path), "utf8").matchAll(IMPORT)) {
    if (mayImport(file, specifier)) continue;
    console.error(`${file} may not import ${specifier}`);
    process.exitCode = 1;
  }
}
