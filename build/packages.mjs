// The packages that went into a bundle.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";

/** @import { Metafile } from "esbuild" */

const PACKAGE_FOLDER = /^.*node_modules\/((?:@[^/]+\/)?[^/]+)/;

/**
 * @param {string} folder
 * @returns {{ name: string, version: string, license?: string, author?: unknown, dependencies?: Record<string, string> }}
 */
function manifestIn(folder) {
  return JSON.parse(readFileSync(join(folder, "package.json"), "utf8"));
}

/**
 * Sorts a bundle's inputs into our own files and the folders of packages.
 * @param {Metafile} metafile
 * @returns {{ sources: string[], packages: string[] }}
 */
export function inputsOf({ inputs }) {
  const files = Object.keys(inputs).filter((file) => !file.startsWith("(disabled):"));
  return {
    sources: files.filter((file) => !PACKAGE_FOLDER.test(file)),
    packages: [...new Set(files.flatMap((file) => PACKAGE_FOLDER.exec(file)?.[0] ?? []))].sort(),
  };
}

/**
 * A development package bundles in a checkout, and is then missing where Pi installs from git.
 * @param {Metafile} metafile
 * @returns {void}
 */
export function refuseUndeclared(metafile) {
  const { dependencies = {} } = manifestIn(import.meta.dirname);
  for (const source of inputsOf(metafile).sources) {
    for (const { path } of metafile.inputs[source]?.imports ?? []) {
      const name = PACKAGE_FOLDER.exec(path)?.[1];
      if (name && !dependencies[name]) throw new Error(`${source} bundles ${name}, which build/package.json lacks.`);
    }
  }
}

/**
 * @param {string[]} folders
 * @returns {string} The notices that must go with copies of these packages.
 */
export function licensesOf(folders) {
  const notices = folders.map((folder) => {
    const { name, version, license = "see below", author } = manifestIn(folder);
    const files = readdirSync(folder).filter((file) => /^(licen[cs]e|notice)/i.test(file));
    const texts = files.map((file) => readFileSync(join(folder, file), "utf8"));
    // A package that names the MIT licence and ships no copy gets its standard text, which is also ours.
    if (texts.length === 0 && license === "MIT" && typeof author === "string") {
      const ours = readFileSync(join(import.meta.dirname, "../LICENSE"), "utf8");
      texts.push(ours.replace(/^Copyright .*/m, () => `Copyright (c) ${author}`));
    }
    return [`${name} ${version} (${license})`, ...texts].join("\n\n");
  });
  return notices.join(`\n${"-".repeat(80)}\n`);
}
