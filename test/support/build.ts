import { execFileSync } from "node:child_process";
import { join } from "node:path";

/** Vitest's global setup: tests run what users run, so dist/ is brought up to date first. */
export function setup() {
  execFileSync(process.execPath, [join(import.meta.dirname, "../../build/index.mjs")], { stdio: "inherit" });
}
