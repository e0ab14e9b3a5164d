// setup claude: registers the MCP server for all of the person's projects.
import { homedir } from "node:os";
import { join } from "node:path";
import { TOOL_NAME } from "../../../core/declaration.ts";
import { isObject } from "../../../core/json.ts";
import { editJsonText, type JsonEdit, parseJsonText } from "../../shared/json-text.ts";
import { launch, RESTART, registered, SERVER, TIMEOUT_S } from "./mcp-server.ts";
import { type Planner, planChange } from "./plan.ts";

const PERMISSION = `mcp__${SERVER}__${TOOL_NAME}`;
const BACKGROUND = "CLAUDE_CODE_MCP_AUTO_BACKGROUND_MS";

/** Lets the tool run without a prompt, and keeps its call in the foreground, unless the person has set that otherwise. */
async function withLeaveToWait(text: string): Promise<string> {
  const { permissions = {}, env = {} } = await parseJsonText(text);
  const allowed = isObject(permissions) ? (permissions.allow ?? []) : undefined;
  if (!Array.isArray(allowed) || !isObject(env)) throw new Error("its permissions.allow or env has an unknown form");
  const edits: JsonEdit[] = [];
  if (allowed.length === 0) edits.push({ path: ["permissions", "allow"], value: [PERMISSION] });
  else if (!allowed.includes(PERMISSION)) edits.push({ path: ["permissions", "allow", -1], value: PERMISSION });
  if (env[BACKGROUND] === undefined) edits.push({ path: ["env", BACKGROUND], value: "0" });
  return edits.length > 0 ? editJsonText(text, edits) : text;
}

export const plan: Planner = async (context) => {
  const folder = process.env.CLAUDE_CONFIG_DIR;
  const fields = { type: "stdio", ...launch(context), timeout: TIMEOUT_S * 1000 };
  return {
    changes: [
      await planChange(join(folder || homedir(), ".claude.json"), (text) => registered(text, "mcpServers", fields)),
      await planChange(join(folder || join(homedir(), ".claude"), "settings.json"), withLeaveToWait),
    ],
    notes: [
      `With ${BACKGROUND} at 0, Claude Code waits for any MCP tool. Otherwise it goes on alone after two minutes.`,
      RESTART,
    ],
  };
};
