// What differs between MCP's revisions. One is chosen for a connection by its first messages.
import type { CallToolResult, InputRequiredResult, ServerContext } from "@modelcontextprotocol/server";
import type { Caller } from "./caller.ts";
import type { Handover } from "./handovers.ts";
import type { Elicit } from "./host.ts";

export interface IncomingCall {
  request: ServerContext["mcpReq"];
  args: Record<string, unknown>;
  handover: Handover;
  progress: Caller["progress"];
  /** Asks, and gives the tool's result. */
  run(args: unknown, caller: Caller): Promise<CallToolResult>;
}

export interface Revision {
  /** What the client says of itself. */
  clientOf(request: IncomingCall["request"]): { info: unknown; capabilities: unknown };
  elicit: Elicit;
  /** Gives the reply to a call, and ends its handover. */
  serve(call: IncomingCall): Promise<CallToolResult | InputRequiredResult>;
}
