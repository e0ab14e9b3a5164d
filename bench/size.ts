// What `pi install` puts on the disk.
import { execFileSync } from "node:child_process";
import { mkdtempSync, readdirSync, rmSync, statSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { ROOT } from "../test/support/sandbox.ts";

export function sizeFigures() {
  const folder = mkdtempSync(join(tmpdir(), "ask-size-"));
  try {
    const npm = (...args) => execFileSync("npm", ["--silent", ...args], { cwd: ROOT, encoding: "utf8" }).trim();
    npm("install", "--prefix", folder, "--legacy-peer-deps", join(folder, npm("pack", "--pack-destination", folder)));
    const modules = join(folder, "node_modules");
    const sizes = new Map();
    for (const file of readdirSync(modules, { recursive: true })) {
      const [name] = file.split("/");
      const info = statSync(join(modules, file));
      // Hard links share their bytes.
      if (info.isFile() && name !== ".bin") sizes.set(name, (sizes.get(name) ?? 0) + info.size / info.nlink / 1e6);
    }
    const largest = [...sizes].sort(([, a], [, b]) => b - a).slice(0, 5);
    return [
      { what: "Installed", value: `${[...sizes.values()].reduce((a, b) => a + b).toFixed(0)} MB` },
      { what: "This package's own files", value: `${sizes.get("pi-ask-anywhere").toFixed(1)} MB` },
      { what: "The largest parts", value: largest.map(([name, size]) => `${name} ${size.toFixed(0)} MB`).join(", ") },
    ];
  } finally {
    rmSync(folder, { recursive: true });
  }
}
