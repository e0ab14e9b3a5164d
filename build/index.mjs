// Brings dist/ up to date. npm runs this when it installs a checkout and before it packs one, on whichever Node it
// has, which is why the build is JavaScript.
import { mkdirSync, rmSync, writeFileSync } from "node:fs";
import { basename, join, resolve } from "node:path";
import { gzipSync } from "node:zlib";
import { digestOf, isBuilt, PARTS, RECORD } from "../src/hosts/shared/built.cjs";
import { inputsOf, licensesOf, refuseUndeclared } from "./packages.mjs";
import { RECIPES } from "./parts.mjs";

/** @import { BuildPart } from "../src/hosts/shared/built.cjs" */

const ROOT = resolve(import.meta.dirname, "..");
const BUILD_SCRIPTS = ["build/index.mjs", "build/packages.mjs", "build/parts.mjs"];

/**
 * @param {BuildPart} part
 * @returns {Promise<void>}
 */
async function buildPart(part) {
  const { build } = await import("esbuild");
  const folder = join(ROOT, "dist", part);
  const { outputFiles, metafile } = await build({
    ...RECIPES[part],
    absWorkingDir: ROOT,
    outdir: folder,
    bundle: true,
    write: false,
    metafile: true,
    legalComments: "none",
    tsconfigRaw: {},
    logLevel: "silent",
    logOverride: { "empty-import-meta": "error" },
  });
  refuseUndeclared(metafile);
  const { sources, packages } = inputsOf(metafile);

  /** @type {Map<string, Uint8Array | string>} */
  const outputs = new Map(outputFiles.map(({ path, contents }) => [basename(path), contents]));
  // Gzip, because browsers offer Brotli only on HTTPS and localhost.
  if (part.startsWith("web/") && part !== "web/page") {
    for (const [name, contents] of [...outputs]) outputs.set(`${name}.gz`, gzipSync(contents, { level: 9 }));
  }
  if (packages.length > 0) outputs.set("LICENSES.txt", licensesOf(packages.map((each) => join(ROOT, each))));

  rmSync(folder, { recursive: true, force: true });
  mkdirSync(folder, { recursive: true });
  for (const [name, contents] of outputs) {
    writeFileSync(join(folder, name), contents, { mode: name === "bin.js" ? 0o755 : 0o644 });
  }
  // The record comes last, so that a part that was written by half counts as not built.
  const files = [
    ...BUILD_SCRIPTS,
    ...sources,
    ...packages.map((each) => `${each}/package.json`),
    ...[...outputs.keys()].map((name) => `dist/${part}/${name}`),
  ];
  writeFileSync(join(folder, RECORD), JSON.stringify({ files, digest: digestOf(ROOT, files) }));
}

await Promise.all(PARTS.filter((part) => !isBuilt(ROOT, part)).map(buildPart));
