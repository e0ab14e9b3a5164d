// The page's files, as the build left them in dist/web/.
import { hash } from "node:crypto";
import { existsSync, readdirSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { extname, join } from "node:path";

export interface Asset {
  body: Uint8Array;
  headers: Record<string, string>;
}

const PARTS = ["page", "frame", "mermaid"] as const;
const TYPES = new Map([
  [".js", "text/javascript; charset=utf-8"],
  [".css", "text/css; charset=utf-8"],
]);
/** The bundler ends a chunk's name with a hash of its content. */
const CHUNK = /-[A-Z0-9]{8}\.\w+$/;

export class Assets {
  readonly #root: string;
  #names?: Set<string>;

  constructor(root: string) {
    this.#root = root;
  }

  /** Rejects, naming the cure, if the page was not built. */
  async prepare(): Promise<void> {
    if (!PARTS.every((part) => existsSync(this.#path(part)))) {
      throw new Error(`run "npm run build" in ${this.#root}`);
    }
    const namesIn = (part: string): string[] => readdirSync(this.#path(part)).map((file) => `${part}/${file}`);
    this.#names = new Set(PARTS.flatMap(namesIn));
  }

  /** `name` is a part and a file in it, such as `page/main.css`. `acceptEncoding` is the request's header. */
  async read(name: string, acceptEncoding = ""): Promise<Asset | undefined> {
    if (!this.#names) await this.prepare();
    const type = TYPES.get(extname(name));
    if (!type || !this.#names?.has(name)) return undefined;
    const isZipped = /\bgzip\b/.test(acceptEncoding);
    const body = await readFile(this.#path(isZipped ? `${name}.gz` : name));
    return {
      body,
      headers: {
        "content-type": type,
        "cache-control": CHUNK.test(name) ? "private, max-age=31536000, immutable" : "no-cache",
        etag: `"${hash("sha256", body, "base64url")}"`,
        vary: "accept-encoding",
        ...(isZipped && { "content-encoding": "gzip" }),
      },
    };
  }

  async get(name: string): Promise<Uint8Array | undefined> {
    return (await this.read(name))?.body;
  }

  #path(name: string): string {
    return join(this.#root, "dist", "web", name);
  }
}
