// What `setup opencode` puts into its global configuration.
import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { type Declaration, mcpLaunch, SERVER, TIMEOUT_S } from "../shared/setup.ts";

export const setup: Declaration = () => {
  const folder = join(process.env.XDG_CONFIG_HOME || join(homedir(), ".config"), "opencode");
  const json = join(folder, "opencode.json");
  const { command, args, env } = mcpLaunch();
  const value = { type: "local", command: [command, ...args], environment: env, timeout: TIMEOUT_S * 1000 };
  return {
    client: { program: "opencode", folder },
    parts: [{ file: existsSync(`${json}c`) ? `${json}c` : json, at: ["mcp", SERVER], value }],
  };
};
