// Real clients run only without a network, on the tests' rig. So each bench/*.offline.ts is run by vitest, and reports its figures.
import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { ROOT, Sandbox } from "../test/support/sandbox.ts";

export function clientFigures() {
  const box = new Sandbox();
  try {
    execFileSync("sh", ["scripts/offline.sh", "vitest", "run", "--config", "bench/vitest.config.ts"], {
      cwd: ROOT,
      env: { ...process.env, FIGURES: join(box.dir, "figures") },
      stdio: ["ignore", "ignore", "inherit"],
    });
    return box.log("figures").flat();
  } finally {
    box.dispose();
  }
}
