// setup opencode: registers the MCP server in its global configuration.
import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { launch, RESTART, registered, TIMEOUT_S } from "./mcp-server.ts";
import { type Planner, planChange } from "./plan.ts";

export const plan: Planner = async (context) => {
  const json = join(process.env.XDG_CONFIG_HOME || join(homedir(), ".config"), "opencode", "opencode.json");
  const path = existsSync(`${json}c`) ? `${json}c` : json;
  const { command, args, env } = launch(context);
  const fields = { type: "local", command: [command, ...args], environment: env, timeout: TIMEOUT_S * 1000 };
  return { changes: [await planChange(path, (text) => registered(text, "mcp", fields))], notes: [RESTART] };
};
