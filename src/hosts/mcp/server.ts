// The MCP server: one tool. All that asks is loaded with the first call, so that listing the tool costs a client little.
import {
  CLIENT_INFO_META_KEY,
  isJSONRPCRequest,
  isSpecType,
  type JSONRPCMessage,
  ProtocolError,
  ProtocolErrorCode,
  Server,
  type Tool,
  type Transport,
} from "@modelcontextprotocol/server";
import { serveStdio } from "@modelcontextprotocol/server/stdio";
import { declaration, TOOL_NAME } from "../../core/declaration.ts";
import { isObject } from "../../core/json.ts";
import { brief, errorText } from "../../core/text.ts";
import type { Calls } from "./calls.ts";
import { Handovers } from "./handovers.ts";
import type { Client, McpHost } from "./host.ts";
import type { IncomingCall, Revision } from "./revision.ts";
import { revision2025 } from "./revision-2025.ts";
import { Revision2026 } from "./revision-2026.ts";

/**
 * These speak both revisions, and go back to the older one when discovery is refused. It serves the person better:
 * only there can a result be confirmed, and a form be taken off the screen when the answer comes from elsewhere.
 */
const KEPT_ON_2025 = ["claude-code", "codex-mcp-client"];

function toolOf({ settings }: McpHost): Tool {
  const { description, parameters } = declaration(settings.values);
  return {
    name: TOOL_NAME,
    description,
    inputSchema: parameters as Tool["inputSchema"],
    // Asking changes nothing, so no client needs to ask for leave to ask.
    annotations: { readOnlyHint: true },
    // Claude Code would hide the tool behind its tool search.
    _meta: { "anthropic/alwaysLoad": true },
  };
}

function nameIn(info: unknown): string {
  return (isObject(info) && typeof info.name === "string" && brief(info.name, 60)) || "mcp";
}

function clientOf(revision: Revision, request: IncomingCall["request"]): Client {
  const { info, capabilities } = revision.clientOf(request);
  const { elicitation } = isObject(capabilities) ? capabilities : {};
  const hasForms = isObject(elicitation) && ("form" in elicitation || !("url" in elicitation));
  return { name: nameIn(info), elicit: hasForms ? (params, signal) => revision.elicit(params, signal) : undefined };
}

function progressOf({ _meta, notify }: IncomingCall["request"]): IncomingCall["progress"] {
  const progressToken = _meta?.progressToken;
  let progress = 0;
  return (message) => {
    if (progressToken === undefined) return;
    // It fails only when the client has gone, which also ends the call.
    notify({ method: "notifications/progress", params: { progressToken, progress: ++progress, message } }).catch(
      () => {},
    );
  };
}

/** The refusal of a message, if it is the discovery of a client that is kept on the older revision. */
function refusalOf(message: JSONRPCMessage): JSONRPCMessage | undefined {
  if (!isJSONRPCRequest(message) || message.method !== "server/discover") return undefined;
  if (!KEPT_ON_2025.includes(nameIn(message.params?._meta?.[CLIENT_INFO_META_KEY]))) return undefined;
  return {
    jsonrpc: "2.0",
    id: message.id,
    error: { code: ProtocolErrorCode.MethodNotFound, message: "Method not found" },
  };
}

/** Resolves when the client has gone, or `stop` has, and all is saved. */
export async function serveMcp(host: McpHost, transport: Transport, stop: Promise<unknown>): Promise<void> {
  const handovers = new Handovers();
  const onerror = (error: unknown): void => host.warn(errorText(error));
  let calls: Promise<Calls> | undefined;

  function serverFor({ era }: { era: string }): Server {
    const server = new Server({ name: "ask-anywhere", version: host.version }, { capabilities: { tools: {} } });
    const revision = era === "modern" ? new Revision2026() : revision2025(server);
    server.setRequestHandler("tools/list", () => ({ tools: [toolOf(host)] }));
    server.setRequestHandler("tools/call", ({ params }, { mcpReq: request }) => {
      if (params.name !== TOOL_NAME)
        throw new ProtocolError(ProtocolErrorCode.InvalidParams, `The only tool is ${TOOL_NAME}.`);
      // A client that goes on to its next call is alive, and has cancelled by now what it meant to.
      handovers.confirmAll();
      const client = clientOf(revision, request);
      handovers.cancelsEveryCall = client.name === "opencode";
      calls ??= import("./calls.ts").then(({ Calls }) => new Calls(host, client));
      const loaded = calls;
      const thread = request._meta?.threadId;
      return revision.serve({
        request,
        args: params.arguments ?? {},
        handover: handovers.follow(request.id, request.signal),
        progress: progressOf(request),
        run: async (args, caller) => (await loaded).call(args, typeof thread === "string" ? thread : undefined, caller),
      });
    });
    return server;
  }

  const served = serveStdio(serverFor, { transport, onerror });
  const { onmessage, onclose } = transport;
  const gone = Promise.withResolvers<void>();
  transport.onmessage = (message) => {
    const refusal = refusalOf(message);
    if (refusal) return void transport.send(refusal).catch(onerror);
    if (isSpecType.CancelledNotification(message)) handovers.cancel(message.params.requestId);
    onmessage?.(message);
  };
  transport.onclose = () => {
    onclose?.();
    gone.resolve();
  };
  // A signal, such as Ctrl+C, may have stopped the client too, however long that takes to exit.
  const isSignalled = await Promise.race([gone.promise.then(() => false), stop.then(() => true)]);
  await served.close();
  await handovers.close(async () => !isSignalled && host.isClientListening());
  await (await calls)?.close();
}
