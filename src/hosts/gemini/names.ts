import { TOOL_NAME } from "../../core/declaration.ts";
import { SERVER } from "../shared/setup.ts";

/** The name that it gives itself over MCP too. */
export const AGENT = "gemini-cli-mcp-client";
export const TITLE = "Gemini CLI";

export const QUESTION_TOOL = "ask_user";
export const OUR_TOOL = `mcp_${SERVER}_${TOOL_NAME}`;
