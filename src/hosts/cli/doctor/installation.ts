// Checks of the package itself, its command and its files.
import { spawnSync } from "node:child_process";
import { accessSync, constants, existsSync } from "node:fs";
import { dirname, join } from "node:path";
import { brief, errorText } from "../../../core/text.ts";
import { packageRoot, version } from "../../../system/package.ts";
import { SettingsFile } from "../../shared/settings-file.ts";
import { launch, shellLine } from "../../shared/setup.ts";
import { COMMAND, findProgram } from "../setup/on-path.ts";
import type { Check } from "./check.ts";

export const checkBuild: Check = () => {
  const [subject, root] = ["Build", packageRoot()];
  const require = process.getBuiltinModule("node:module").createRequire(join(root, "package.json"));
  const {
    PARTS,
    isBuilt,
    isCheckout,
  }: typeof import("../../shared/built.cjs") = require("./src/hosts/shared/built.cjs");
  const stale = PARTS.filter((part) => !isBuilt(root, part));
  if (stale.length === 0) return [{ subject, text: `${version()} in ${root}` }];
  const cure = isCheckout(root) ? `Run "npm run build" in ${root}` : "Install the package again.";
  return [{ subject, text: `missing or older than the source: ${stale.join(", ")}`, cure }];
};

export const checkCommand: Check = () => {
  const [subject, path] = ["Command", findProgram(COMMAND)];
  const setup = shellLine(launch("setup", "command"));
  if (!path) return [{ subject, text: `${COMMAND} is not on the PATH`, cure: `Run: ${setup}` }];
  const { stdout, stderr, error } = spawnSync(`${COMMAND} --version`, {
    shell: true,
    encoding: "utf8",
    timeout: 20_000,
  });
  if (stdout.trim() === version()) return [{ subject, text: path }];
  const text = stdout.trim()
    ? `is version ${brief(stdout, 40)}, not ${version()}`
    : `does not run (${brief(error?.message ?? stderr, 120)})`;
  return [{ subject, text: `${path} ${text}`, cure: `Delete it, and run: ${setup}` }];
};

export const checkSettings: Check = ({ agentDir }) => {
  const [subject, settings] = ["Settings", new SettingsFile(agentDir)];
  const warnings = settings.load();
  if (warnings.length === 0) return [{ subject, text: existsSync(settings.path) ? settings.path : "the defaults" }];
  return warnings.map((text) => ({ subject, text, cure: `Edit ${settings.path}` }));
};

export const checkInbox: Check = ({ data }) => {
  const [subject, inbox] = ["Inbox", join(data, "inbox")];
  let nearest = inbox;
  while (!existsSync(nearest)) nearest = dirname(nearest);
  try {
    // With the dot, a file in a folder's place fails too.
    accessSync(`${nearest}/.`, constants.W_OK);
    return [{ subject, text: inbox }];
  } catch (error) {
    return [{ subject, text: errorText(error), cure: `Make ${nearest} a folder that you can write to.` }];
  }
};
