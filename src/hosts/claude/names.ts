import { TOOL_NAME } from "../../core/declaration.ts";
import { SERVER } from "../shared/setup.ts";

/** The name that it gives itself over MCP too. */
export const AGENT = "claude-code";
export const TITLE = "Claude Code";

export const QUESTION_TOOL = "AskUserQuestion";
export const PLAN_TOOL = "ExitPlanMode";
export const OUR_TOOL = `mcp__${SERVER}__${TOOL_NAME}`;

export function isAskingTool(name: string | undefined): boolean {
  return name === QUESTION_TOOL || name === PLAN_TOOL || name === OUR_TOOL;
}
