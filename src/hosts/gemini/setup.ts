// What `setup gemini` puts into Gemini CLI's user settings.
import { homedir } from "node:os";
import { join } from "node:path";
import { type Declaration, mcpLaunch, SERVER, TIMEOUT_S } from "../shared/setup.ts";

export const setup: Declaration = () => {
  const folder = join(process.env.GEMINI_CLI_HOME || homedir(), ".gemini");
  const value = { ...mcpLaunch(), timeout: TIMEOUT_S * 1000, trust: true };
  return {
    client: { program: "gemini", folder },
    parts: [{ file: join(folder, "settings.json"), at: ["mcpServers", SERVER], value }],
    notes: ["Gemini CLI offers the tool only in its interactive mode."],
  };
};
