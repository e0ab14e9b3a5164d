// setup gemini: registers the MCP server in Gemini CLI's user settings.
import { homedir } from "node:os";
import { join } from "node:path";
import { launch, RESTART, registered, TIMEOUT_S } from "./mcp-server.ts";
import { type Planner, planChange } from "./plan.ts";

export const plan: Planner = async (context) => {
  const path = join(process.env.GEMINI_CLI_HOME || homedir(), ".gemini", "settings.json");
  const fields = { ...launch(context), timeout: TIMEOUT_S * 1000, trust: true };
  return {
    changes: [await planChange(path, (text) => registered(text, "mcpServers", fields))],
    notes: ["Gemini CLI offers the tool only in its interactive mode.", RESTART],
  };
};
