// What `setup claude` puts into Claude Code's settings, for all of the person's projects.
import { homedir } from "node:os";
import { join } from "node:path";
import { TOOL_NAME } from "../../core/declaration.ts";
import { type Declaration, mcpLaunch, SERVER, TIMEOUT_S } from "../shared/setup.ts";

export const setup: Declaration = () => {
  const named = process.env.CLAUDE_CONFIG_DIR;
  const folder = named || join(homedir(), ".claude");
  const settings = join(folder, "settings.json");
  return {
    client: { program: "claude", folder },
    parts: [
      {
        file: join(named || homedir(), ".claude.json"),
        at: ["mcpServers", SERVER],
        value: { type: "stdio", ...mcpLaunch(), timeout: TIMEOUT_S * 1000 },
      },
      { file: settings, at: ["permissions", "allow"], entry: `mcp__${SERVER}__${TOOL_NAME}` },
    ],
    // It made Claude Code wait for every other MCP tool too.
    retired: [{ file: settings, at: ["env", "CLAUDE_CODE_MCP_AUTO_BACKGROUND_MS"], value: "0" }],
  };
};
