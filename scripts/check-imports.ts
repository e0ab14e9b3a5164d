// Fails when a source file imports against the direction in docs/architecture.md. The linter refuses cycles.
import { readdirSync, readFileSync } from "node:fs";
import { join, posix, sep } from "node:path";

const IMPORT = /(?:^(?:import|export|\}).* from |^import |\b(?:import|require)\(\s*)"([^"]+)"/gm;

interface Rule {
  /** The start of a file's path. What it matches is also the file's own folder, from which it may import. */
  folder: RegExp;
  /** What else it may import from src/. */
  sources: string[];
  packages: RegExp;
}

const SURFACE = ["core/", "store/requests.ts"];
const HOST = [
  "core/",
  "store/",
  "system/",
  "inbox/",
  "secrets/",
  "decisions/",
  "asking/",
  "links/",
  "ui/",
  "hosts/shared/",
];
const ANY = /^/;
const NOT_PI = /^(?!@earendil-works\/)/;

/** The first match counts. A file that none matches is outside the layout. */
const RULES: Rule[] = [
  // `core/` also runs in the page, and `store/` in any host, so neither leans on Node or Pi.
  { folder: /^core\//, sources: [], packages: /^(valibot|diff)$/ },
  { folder: /^store\//, sources: ["core/"], packages: /^valibot$/ },
  { folder: /^system\//, sources: ["core/"], packages: NOT_PI },
  { folder: /^(inbox|decisions)\//, sources: ["core/", "store/", "system/", "secrets/mask.ts"], packages: NOT_PI },
  { folder: /^secrets\//, sources: ["core/", "store/", "system/"], packages: NOT_PI },
  {
    folder: /^asking\//,
    sources: ["core/", "store/", "system/", "inbox/", "secrets/", "decisions/"],
    packages: NOT_PI,
  },
  {
    folder: /^links\//,
    sources: ["core/", "store/", "system/", "inbox/", "secrets/"],
    packages: NOT_PI,
  },
  { folder: /^ui\/web\/page\//, sources: [...SURFACE, "ui/web/protocol.ts"], packages: /^(?!node:|@earendil-works\/)/ },
  { folder: /^ui\/web\/server\//, sources: [...SURFACE, "ui/web/protocol.ts"], packages: NOT_PI },
  { folder: /^ui\/web\/protocol\.ts$/, sources: SURFACE, packages: /^valibot$/ },
  { folder: /^ui\/(terminal|dialogs)\//, sources: SURFACE, packages: ANY },
  { folder: /^hosts\/pi\//, sources: HOST, packages: ANY },
  // These run without Pi. Its terminal library is bundled for them.
  {
    folder: /^hosts\/(cli|mcp|shared|claude|codex|gemini|opencode)\//,
    sources: HOST,
    packages: /^(?!@earendil-works\/(?!pi-tui$))/,
  },
  { folder: /^index\.ts$/, sources: ["hosts/pi/app.ts", "hosts/shared/built.cjs"], packages: ANY },
];

/** The command starts and sets up every host but Pi's, so it may import them, and only it. */
function isCommandStartingHost(file: string, target: string): boolean {
  return file.startsWith("hosts/cli/") && /^hosts\/(?!pi\/)/.test(target);
}

function faultsOf(file: string, source: string): string[] {
  const rule = RULES.find(({ folder }) => folder.test(file));
  if (!rule) return [`${file} is in no folder of the layout`];
  const allowed = [...rule.sources, ...(rule.folder.exec(file)?.slice(0, 1) ?? [])];
  const mayImport = (specifier: string): boolean => {
    if (!specifier.startsWith(".")) return rule.packages.test(specifier);
    const target = posix.join(posix.dirname(file), specifier);
    return allowed.some((prefix) => target.startsWith(prefix)) || isCommandStartingHost(file, target);
  };
  const specifiers = [...source.matchAll(IMPORT)].map(([, specifier = ""]) => specifier);
  return specifiers.filter((each) => !mayImport(each)).map((each) => `${file} may not import ${each}`);
}

const root = process.argv[2] ?? "src";
const faults = readdirSync(root, { recursive: true, encoding: "utf8" })
  .filter((path) => /\.(tsx?|m?js)$/.test(path))
  .flatMap((path) => faultsOf(path.replaceAll(sep, "/"), readFileSync(join(root, path), "utf8")));
for (const fault of faults) console.error(fault);
if (faults.length > 0) process.exitCode = 1;
