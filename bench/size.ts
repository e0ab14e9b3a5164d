// What `pi install` of the tarball puts on the disk.
import { lstatSync, readdirSync } from "node:fs";
import { dirname, join } from "node:path";
import { withInstalled } from "../test/support/install.ts";

function megabytesIn(folder) {
  const entries = readdirSync(folder, { recursive: true }).map((name) => lstatSync(join(folder, name)));
  return entries.reduce((sum, entry) => sum + (entry.isFile() ? entry.size : 0), 0) / 1e6;
}

export function sizeFigures() {
  return withInstalled((own) => {
    const window = megabytesIn(join(dirname(own), "webview-napi"));
    const rest = megabytesIn(dirname(own)) - window;
    return [
      {
        what: "Installed, besides webview-napi",
        value: `${rest.toFixed(1)} MB`,
        target: "12 MB or less",
        met: rest <= 12,
      },
      { what: "Of that, Mermaid", value: `${megabytesIn(join(own, "dist/web/mermaid")).toFixed(1)} MB` },
      { what: "webview-napi, for all its platforms", value: `${window.toFixed(0)} MB` },
    ];
  });
}
