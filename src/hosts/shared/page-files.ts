import { isFarFile } from "../../links/files.ts";
import { isKeptSecret, keepSecret } from "../../secrets/files.ts";
import { isKeptPicture, keepPicture } from "../../system/pictures.ts";
import type { PageFiles } from "../../ui/web/server/host.ts";

export function pageFiles(data: string): PageFiles {
  return {
    keepPicture: (bytes) => keepPicture(data, bytes),
    isKeptPicture: (path) => isKeptPicture(data, path),
    keepSecret: (value) => keepSecret(data, value),
    // Another machine checks its own file when the answer comes.
    isKeptSecret: (path) => isKeptSecret(data, path) || isFarFile(path),
  };
}
