// The files that a page makes, in our folder `data`.
import { dirname, join } from "node:path";
import { isFarFile } from "../../links/files.ts";
import { isKeptSecret, keepSecret } from "../../secrets/files.ts";
import type { PageFiles } from "../../ui/web/server/host.ts";
import { keepPicture } from "./pictures.ts";

export function pageFiles(data: string): PageFiles {
  return {
    keepPicture: (bytes) => keepPicture(data, bytes),
    isKeptPicture: (path) => dirname(path) === join(data, "pictures") && /[/\\][\w-]+\.\w+$/.test(path),
    keepSecret: (value) => keepSecret(data, value),
    // Another machine checks its own file when the answer comes.
    isKeptSecret: (path) => isKeptSecret(data, path) || isFarFile(path),
  };
}
