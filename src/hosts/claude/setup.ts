// What `setup claude` puts into Claude Code's settings, for all of the person's projects.
import { homedir } from "node:os";
import { join } from "node:path";
import { HAS_HOOKS, hookLine } from "../shared/hooks/line.ts";
import { type Declaration, mcpLaunch, SERVER, type SetupPart, TIMEOUT_S } from "../shared/setup.ts";
import { OUR_TOOL, PLAN_TOOL, QUESTION_TOOL } from "./names.ts";

/** Without a limit of its own, a hook is ended after ten minutes. A timer cannot run much longer than this. */
const LONGEST_WAIT_S = 24 * 24 * 60 * 60;

function hooks(file: string, approvals: boolean): SetupPart[] {
  const hook = { type: "command", command: hookLine("claude") };
  const waiting = {
    ...hook,
    command: hookLine("claude", ...(approvals ? ["--approvals"] : [])),
    timeout: LONGEST_WAIT_S,
  };
  const entries = {
    SessionStart: { hooks: [hook] },
    PermissionRequest: { hooks: [waiting] },
    PostToolUse: { matcher: `${QUESTION_TOOL}|${PLAN_TOOL}`, hooks: [hook] },
    PostToolBatch: { hooks: [hook] },
    Stop: { hooks: [hook] },
    SubagentStop: { hooks: [hook] },
    UserPromptSubmit: { hooks: [hook] },
    SessionEnd: { hooks: [hook] },
  };
  return Object.entries(entries).map(([event, entry]) => ({ file, at: ["hooks", event], entry }));
}

export const setup: Declaration = ({ approvals, mcp }) => {
  const named = process.env.CLAUDE_CONFIG_DIR;
  const folder = named || join(homedir(), ".claude");
  const settings = join(folder, "settings.json");
  const server: SetupPart[] = [
    {
      file: join(named || homedir(), ".claude.json"),
      at: ["mcpServers", SERVER],
      value: { type: "stdio", ...mcpLaunch(), timeout: TIMEOUT_S * 1000 },
    },
    { file: settings, at: ["permissions", "allow"], entry: OUR_TOOL },
  ];
  return {
    client: { program: "claude", folder },
    parts: HAS_HOOKS ? [...(mcp ? server : []), ...hooks(settings, approvals)] : server,
    // This variable makes Claude Code wait for every other MCP tool too.
    retired: [{ file: settings, at: ["env", "CLAUDE_CODE_MCP_AUTO_BACKGROUND_MS"], value: "0" }],
  };
};
