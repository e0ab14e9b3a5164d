// What the build makes. Each part is a folder of dist/, and is rebuilt only when one of its files has changed.
import { join } from "node:path";

/** @import { BuildOptions, Plugin } from "esbuild" */
/** @import { BuildPart } from "../src/hosts/shared/built.cjs" */

/** @type {BuildOptions} */
const FOR_NODE = {
  platform: "node",
  target: "node22",
  // Names stay, for stack traces.
  minifyWhitespace: true,
  minifySyntax: true,
  // jsonc-parser's `main` hides its imports from a bundler.
  mainFields: ["module", "main"],
  // Keeps `ws` from looking for its two optional addons.
  define: { "process.env.WS_NO_BUFFER_UTIL": "true", "process.env.WS_NO_UTF_8_VALIDATE": "true" },
};

/** `open` runs a script that lies beside it. The other two are addons that `ws` does without. */
const LEFT_OUT = ["open", "bufferutil", "utf-8-validate"];

/** @type {BuildOptions} */
const FOR_BROWSERS = { target: ["es2022", "safari16"], minify: true, jsx: "automatic", jsxImportSource: "preact" };

/**
 * The whole of Mermaid is a part of its own, in chunks that are fetched only for an uncommon kind of diagram.
 * @type {Plugin}
 */
const MERMAID_APART = {
  name: "mermaid-apart",
  setup: (build) => build.onResolve({ filter: /^mermaid$/ }, () => ({ path: "../mermaid/mermaid.js", external: true })),
};

/**
 * The page uses none of the schemas, but making them counts as an effect, which would keep them and their library in.
 * @type {Plugin}
 */
const NO_UNUSED_SCHEMAS = {
  name: "no-unused-schemas",
  setup: (build) =>
    build.onResolve({ filter: /^\..*\/types\.ts$/ }, ({ resolveDir, path }) => ({
      path: join(resolveDir, path),
      sideEffects: false,
    })),
};

/**
 * The two hosts lie as deep in dist/ as in src/, so a path from `import.meta.dirname` to the package holds in both.
 * @type {Record<BuildPart, BuildOptions>}
 */
export const RECIPES = {
  // One file, so that an update cannot take a lazy chunk away from a running Pi. It exports a function of `require`,
  // through which src/index.ts hands in Pi's own modules.
  "hosts/pi": {
    ...FOR_NODE,
    entryPoints: ["src/hosts/pi/app.ts"],
    format: "cjs",
    outExtension: { ".js": ".cjs" },
    external: [...LEFT_OUT, "@earendil-works/pi-coding-agent", "@earendil-works/pi-tui"],
    define: { ...FOR_NODE.define, "import.meta.dirname": "__dirname" },
    banner: { js: '"use strict";module.exports=(function(require,module={}){' },
    footer: { js: "return module.exports});" },
  },
  // In chunks, so that a subcommand loads only what it uses.
  "hosts/cli": {
    ...FOR_NODE,
    entryPoints: { bin: "src/hosts/cli/main.ts" },
    format: "esm",
    splitting: true,
    external: LEFT_OUT,
    // Bundled CommonJS packages require Node's own modules, and nothing else.
    banner: { js: "const require=process.getBuiltinModule;" },
  },
  "hosts/opencode": { ...FOR_NODE, entryPoints: ["src/hosts/opencode/plugin.ts"], format: "esm" },
  window: {
    ...FOR_NODE,
    entryPoints: ["src/ui/web/server/child.ts"],
    format: "esm",
    outExtension: { ".js": ".mjs" },
    external: ["webview-napi"],
  },
  // Photon reads its WebAssembly from beside the script.
  resize: {
    ...FOR_NODE,
    entryPoints: {
      worker: "src/hosts/mcp/resize-worker.ts",
      photon_rs_bg: "@silvia-odwyer/photon-node/photon_rs_bg.wasm",
    },
    loader: { ".wasm": "copy" },
    format: "cjs",
    outExtension: { ".js": ".cjs" },
  },
  // The server puts these into the page itself: each further request would delay the first paint.
  "web/page": {
    ...FOR_BROWSERS,
    entryPoints: ["src/ui/web/page/window.tsx", "src/ui/web/page/inbox.tsx", "src/ui/web/page/icon.png"],
    loader: { ".png": "copy" },
    format: "iife",
    plugins: [NO_UNUSED_SCHEMAS],
  },
  "web/rich": {
    ...FOR_BROWSERS,
    entryPoints: ["src/ui/web/page/rich/highlight.ts", "src/ui/web/page/rich/mermaid.ts"],
    format: "esm",
    plugins: [MERMAID_APART],
  },
  "web/frame": {
    ...FOR_BROWSERS,
    entryPoints: ["src/ui/web/page/frame/frame.ts", "src/ui/web/page/frame/frame.css"],
    format: "iife",
  },
  "web/mermaid": { ...FOR_BROWSERS, entryPoints: { mermaid: "mermaid" }, format: "esm", splitting: true },
};
