/** The name that it gives itself over MCP too. */
export const AGENT = "claude-code";
export const TITLE = "Claude Code";

export const QUESTION_TOOL = "AskUserQuestion";
export const PLAN_TOOL = "ExitPlanMode";

export function isAskingTool(name: string | undefined): boolean {
  return name === QUESTION_TOOL || name === PLAN_TOOL;
}
