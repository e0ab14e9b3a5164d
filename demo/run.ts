// Starts real Pi with this package and a scripted model, in a scratch folder that is removed afterwards.
import { spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";

const root = resolve(import.meta.dirname, "..");
const scratch = mkdtempSync(join(tmpdir(), "ask-demo-"));
const [agentDir, cwd] = [join(scratch, "agent"), join(scratch, "ledger")];
for (const folder of [agentDir, cwd]) mkdirSync(folder);
const settings = { quietStartup: true, packages: [root], extensions: [join(root, "demo", "model.ts")] };
writeFileSync(join(agentDir, "settings.json"), JSON.stringify(settings));

const pi = join(root, "node_modules", ".bin", "pi");
const { status } = spawnSync(
  process.execPath,
  [pi, "--model", "scripted/demo", ...process.argv.slice(2), "Show me around."],
  {
    cwd,
    stdio: "inherit",
    env: { ...process.env, PI_CODING_AGENT_DIR: agentDir, PI_OFFLINE: "1", PI_ASK_USER_DEBUG: "1" },
  },
);
rmSync(scratch, { recursive: true, force: true });
process.exitCode = status ?? 1;
