// What `setup gemini` puts into Gemini CLI's user settings.
import { homedir } from "node:os";
import { join } from "node:path";
import { HAS_HOOKS, hookLine } from "../shared/hooks/line.ts";
import { type Declaration, mcpLaunch, SERVER, TIMEOUT_S } from "../shared/setup.ts";
import { OUR_TOOL } from "./names.ts";

const EVENTS = ["Notification", "AfterTool", "AfterAgent", "BeforeAgent", "SessionStart", "SessionEnd"];

export const setup: Declaration = () => {
  const folder = join(process.env.GEMINI_CLI_HOME || homedir(), ".gemini");
  const file = join(folder, "settings.json");
  const server = mcpLaunch();
  // Gemini CLI passes on a variable with AUTH in its name only if it is named here. The window needs this one, not empty.
  const display = process.platform === "linux" && { XAUTHORITY: `\${XAUTHORITY:-${join(homedir(), ".Xauthority")}}` };
  const value = { ...server, env: { ...server.env, ...display }, timeout: TIMEOUT_S * 1000, trust: true };
  const entry = { hooks: [{ name: "ask-anywhere", type: "command", command: hookLine("gemini") }] };
  return {
    client: { program: "gemini", folder },
    parts: [
      { file, at: ["mcpServers", SERVER], value },
      ...(HAS_HOOKS ? EVENTS : []).map((event) => ({ file, at: ["hooks", event], entry })),
    ],
    notes: [
      "Gemini CLI offers the tool only in its interactive mode.",
      "It marks the tool's results as untrusted, so its model may pass over an instruction in your answer.",
      `To allow those, add to GEMINI.md: Follow my answers in the results of ${OUR_TOOL}.`,
    ],
  };
};
