// The page's files, bundled in memory on first use. esbuild works in a process of its own.
import { basename, join, resolve } from "node:path";
import type { BuildOptions, Plugin } from "esbuild";

type Files = Map<string, Uint8Array>;

/** Leaves the import of `rich/<name>.ts` to the bundle of that name. */
function apart(name: string): Plugin {
  const filter = new RegExp(`^\\./${name}\\.ts$`);
  return {
    name,
    setup: (build) => build.onResolve({ filter }, () => ({ path: `../${name}/${name}.js`, external: true })),
  };
}

/** Each is built when it is first asked for, so the first paint waits for one small script and no more. */
const BUNDLES = new Map<string, BuildOptions>([
  ["page", { entryPoints: ["main.tsx"], format: "esm", plugins: [apart("markdown")] }],
  ["markdown", { entryPoints: ["rich/markdown.ts"], format: "esm", splitting: true, plugins: [apart("mermaid")] }],
  ["mermaid", { entryPoints: ["rich/mermaid.ts"], format: "esm", splitting: true }],
  ["frame", { entryPoints: ["frame/frame.ts", "frame/frame.css"], format: "iife" }],
]);

export class Assets {
  readonly #source: string;
  readonly #bundles = new Map<string, Promise<Files>>();

  constructor(root: string) {
    this.#source = resolve(root, "src", "ui", "web", "page");
  }

  /** Bundles what the first paint needs. */
  async prepare(): Promise<void> {
    await this.get("page/main.js");
  }

  /** `name` is a bundle and a file in it, such as `page/main.css`. */
  async get(name: string): Promise<Uint8Array | undefined> {
    const [bundle = ""] = name.split("/");
    const options = BUNDLES.get(bundle);
    if (!options) return undefined;
    const files = this.#bundles.get(bundle) ?? this.#build(options);
    this.#bundles.set(bundle, files);
    try {
      return (await files).get(name.slice(bundle.length + 1));
    } catch (error) {
      this.#bundles.delete(bundle);
      throw error;
    }
  }

  async #build(options: BuildOptions): Promise<Files> {
    const { build } = await import("esbuild");
    const { outputFiles } = await build({
      ...options,
      absWorkingDir: this.#source,
      outdir: join(this.#source, "out"),
      write: false,
      bundle: true,
      minify: true,
      target: ["es2022", "safari16"],
      jsx: "automatic",
      jsxImportSource: "preact",
      // A tsconfig.json of the project around an installed package must not apply.
      tsconfigRaw: {},
      logLevel: "silent",
    });
    return new Map(outputFiles.map((file) => [basename(file.path), file.contents]));
  }
}
