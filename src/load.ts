// Loads src/hosts/pi/app.ts as one cached bundle. Pi would compile each file in its own thread, which takes seconds after
// a reboot; esbuild does it once for each install, in about a tenth of a second.
import { mkdirSync, readdirSync, readFileSync, renameSync, statSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { compileFunction } from "node:vm";
import type { ExtensionAPI } from "@earendil-works/pi-coding-agent";
import type { App, Paths } from "./hosts/pi/app.ts";

/** Loaded only where they are used, so they stay out of the bundle. */
const ON_DEMAND = ["esbuild", "open", "jsonc-parser", "proper-lockfile", "write-file-atomic"];

/** Changes whenever the package is installed, updated or edited. */
function stampOf(source: string): string {
  const files = readdirSync(source, { recursive: true, encoding: "utf8" });
  const newest = Math.max(...files.map((file) => statSync(join(source, file)).ctimeMs));
  return `// ${JSON.stringify(source)} ${files.length} ${newest}\n`;
}

function bundle(source: string, require: NodeJS.Require, provided: string[]): string {
  // With its worker thread, esbuild would leave a process behind for as long as Pi runs.
  process.env.ESBUILD_WORKER_THREADS = "0";
  const esbuild: typeof import("esbuild") = require("esbuild");
  delete process.env.ESBUILD_WORKER_THREADS;
  const { outputFiles } = esbuild.buildSync({
    entryPoints: [join(source, "hosts", "pi", "app.ts")],
    bundle: true,
    write: false,
    format: "cjs",
    platform: "node",
    target: "node22",
    minifyWhitespace: true,
    external: [...provided, ...ON_DEMAND],
    supported: { "dynamic-import": false },
    tsconfigRaw: {},
    logLevel: "silent",
  });
  return `"use strict";${outputFiles[0]?.text}`;
}

function cached(file: string, stamp: string, build: () => string): string {
  try {
    const text = readFileSync(file, "utf8");
    if (text.startsWith(stamp)) return text;
  } catch {
    // Not built yet.
  }
  const text = stamp + build();
  try {
    mkdirSync(dirname(file), { recursive: true });
    writeFileSync(`${file}.${process.pid}`, text);
    renameSync(`${file}.${process.pid}`, file);
  } catch {
    // A read-only agent directory costs a build at each start, and nothing else.
  }
  return text;
}

/** `modules` are Pi's own, handed in so that no second copy is loaded. */
export function loadApp(pi: ExtensionAPI, modules: Record<string, object>, agentDir: string): App {
  const source = dirname(fileURLToPath(import.meta.url));
  const require = createRequire(import.meta.url);
  const data = join(agentDir, "ask-anywhere");
  const paths: Paths = { root: dirname(source), agentDir, data, cache: join(data, "cache") };
  const filename = join(paths.cache, "app.cjs");
  const code = cached(filename, stampOf(source), () => bundle(source, require, Object.keys(modules)));
  const module = { exports: {} as typeof import("./hosts/pi/app.ts") };
  // The bundle takes what it is given for a package's default export, and `open` is an ES module.
  const provide = (name: string): unknown => modules[name] ?? (name === "open" ? require(name).default : require(name));
  compileFunction(code, ["module", "require"], { filename })(module, provide);
  return new module.exports.App(pi, paths);
}
