// The MCP server: one tool. All that asks is loaded with the first call, so that listing the tool costs a client little.
import { declaration, TOOL_NAME } from "../../core/declaration.ts";
import { isObject } from "../../core/json.ts";
import { brief } from "../../core/text.ts";
import type { Calls } from "./calls.ts";
import { Connection, InvalidParams } from "./connection.ts";
import type { Client, McpHost } from "./host.ts";

/** The newest first. Later revisions replace `initialize`, and their clients fall back to it. */
const REVISIONS = ["2025-11-25", "2025-06-18", "2025-03-26", "2024-11-05"];

function toolOf({ settings }: McpHost): object {
  const { description, parameters } = declaration(settings.values);
  return {
    name: TOOL_NAME,
    description,
    inputSchema: parameters,
    // Asking changes nothing, so no client needs to ask for leave to ask.
    annotations: { readOnlyHint: true },
    // Claude Code would hide the tool behind its tool search.
    _meta: { "anthropic/alwaysLoad": true },
  };
}

/** Resolves when the client has gone, or `stop` has, and all is saved. */
export async function serveMcp(host: McpHost, stop: Promise<unknown>): Promise<void> {
  const connection = new Connection(host.warn);
  const client: Client = { name: "mcp", connection, canElicit: false };
  let calls: Promise<Calls> | undefined;

  connection.handle("initialize", ({ protocolVersion, clientInfo, capabilities }) => {
    const { name } = isObject(clientInfo) ? clientInfo : {};
    const { elicitation } = isObject(capabilities) ? capabilities : {};
    client.name = (typeof name === "string" && brief(name, 60)) || client.name;
    connection.cancelsEveryCall = client.name === "opencode";
    client.canElicit = isObject(elicitation) && ("form" in elicitation || !("url" in elicitation));
    return {
      protocolVersion: REVISIONS.find((revision) => revision === protocolVersion) ?? REVISIONS[0],
      capabilities: { tools: {} },
      serverInfo: { name: "ask-anywhere", version: host.version },
    };
  });
  connection.handle("ping", () => ({}));
  connection.handle("tools/list", () => ({ tools: [toolOf(host)] }));
  connection.handle("tools/call", async ({ name, arguments: args = {}, _meta }, caller) => {
    if (name !== TOOL_NAME) throw new InvalidParams(`The only tool is ${TOOL_NAME}.`);
    // A client that goes on to its next call is alive, and has cancelled by now what it meant to.
    connection.confirmAll();
    calls ??= import("./calls.ts").then(({ Calls }) => new Calls(host, client));
    const thread = isObject(_meta) && typeof _meta.threadId === "string" ? _meta.threadId : undefined;
    return (await calls).call(args, thread, caller);
  });

  await Promise.race([connection.listen(), stop]);
  await (await calls)?.close();
}
