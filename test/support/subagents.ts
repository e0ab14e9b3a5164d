import { cpSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { ROOT } from "./sandbox.ts";

const PACKAGES = join(ROOT, ".tools/packages/node_modules");
const FOLDER = "agent/launcher";

/** As Pi's settings name the copy that `installLauncher` makes. */
export const LAUNCHER = "./launcher";

/** Copies pi-subagents, or some of its files, into a sandbox, since setup changes its agents. Returns the folder's name. */
export function installLauncher(box, names = ["."]) {
  for (const name of names)
    cpSync(join(PACKAGES, "pi-subagents", name), join(box.dir, FOLDER, name), { recursive: true });
  symlinkSync(PACKAGES, join(box.agentDir, "node_modules"));
  return FOLDER;
}
