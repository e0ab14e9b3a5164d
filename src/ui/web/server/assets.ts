// The page's files, as the build left them in dist/web/.
import { hash } from "node:crypto";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { extname, join } from "node:path";
import { type HttpCall, HttpError } from "./http-call.ts";

const PARTS = ["rich", "frame", "mermaid"] as const;
const TYPES = new Map([
  [".js", "text/javascript; charset=utf-8"],
  [".css", "text/css; charset=utf-8"],
]);
/** These go into the pages themselves. */
const INLINE = ["page/window.js", "page/window.css", "page/inbox.js", "page/inbox.css"] as const;
/** With the names of the other files, which end in a hash of their content, these tell one build from another. */
const ENTRIES = [
  ...INLINE,
  "rich/highlight.js",
  "rich/mermaid.js",
  "frame/frame.js",
  "frame/frame.css",
  "mermaid/mermaid.js",
];
const ADDRESS = /^assets\/(\w+)\/(\w+\/[^/]+)$/;

export class Assets {
  /** Names this code. It is a part of the files' addresses, so a browser may keep them for good. */
  readonly build: string;
  readonly texts: Record<(typeof INLINE)[number], string>;
  /** For a phone's home screen. A PNG, since iOS takes no SVG. */
  readonly icon: Buffer;
  readonly #folder: string;
  readonly #names: Set<string>;

  /** Throws, naming the cure, if the page was not built. */
  constructor(root: string) {
    const folder = join(root, "dist", "web");
    if (!ENTRIES.every((name) => existsSync(join(folder, name)))) throw new Error(`run "npm run build" in ${root}`);
    const names = PARTS.flatMap((part) => readdirSync(join(folder, part)).map((file) => `${part}/${file}`));
    const texts = ENTRIES.map((name) => [name, readFileSync(join(folder, name), "utf8")]);
    this.build = hash("sha256", [names, texts].join()).slice(0, 12);
    this.texts = Object.fromEntries(texts.slice(0, INLINE.length));
    this.icon = readFileSync(join(folder, "page", "icon.png"));
    this.#folder = folder;
    this.#names = new Set(names);
  }

  /** A page of another build gets this one's files, and then finds that it must reload. */
  async send(address: string, call: HttpCall): Promise<void> {
    const [, build, name = ""] = ADDRESS.exec(address) ?? [];
    const type = TYPES.get(extname(name));
    if (!type || !this.#names.has(name)) throw new HttpError(404, "There is no such file.");
    const { response, acceptsGzip } = call;
    const body = await readFile(join(this.#folder, acceptsGzip ? `${name}.gz` : name));
    if (acceptsGzip) response.setHeader("content-encoding", "gzip");
    if (build === this.build) response.setHeader("cache-control", "private, max-age=31536000, immutable");
    call.send(type, body);
  }
}
