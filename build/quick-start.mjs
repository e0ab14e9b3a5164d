// The last step of Pi's bundle, which is loaded at each of Pi's starts. It changes how soon that is, and nothing else.

/** @import { Metafile } from "esbuild" */

/** What an ordinary start runs, with all that these import. */
const AT_START = ["app.ts", "terminal-ui.ts", "rpc-ui.ts", "inbox/viewer.ts"].map((file) => `src/hosts/pi/${file}`);

/** How esbuild prints the top level of a module that runs at its first import. */
const MODULE_BODY = /__esm\(\{\n {2}"([^"]+)"\(\) \{\n([\s\S]*?)^ {2}\}\n\}\)/gm;

/**
 * @param {string} code The bundle, not yet minified.
 * @param {Metafile} metafile
 * @returns {Promise<string>}
 */
export async function forQuickStart(code, { inputs }) {
  const atStart = new Set(AT_START);
  for (const file of atStart) {
    for (const { kind, path } of inputs[file]?.imports ?? []) if (kind === "import-statement") atStart.add(path);
  }
  // V8 compiles a function in parentheses at once, so it gets into Node's compile cache. Any other is compiled anew in
  // each process that calls it.
  const eager = code.replace(MODULE_BODY, (_all, path, body) =>
    atStart.has(path) ? `__esm({run: (function () {${body}})})` : `__esm({run() {${body}}})`,
  );
  if (eager === code) throw new Error("esbuild prints its modules in a way that build/quick-start.mjs does not know.");
  // For a stack trace with names, remove dist/ from a checkout.
  const { code: minified } = await (await import("esbuild")).transform(eager, { minify: true, target: "node22" });
  // One character outside ASCII doubles the time in which Node reads a file, and esbuild leaves those of patterns.
  return minified.replace(/[^\0-\x7f]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`);
}
