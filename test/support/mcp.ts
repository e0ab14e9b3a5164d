// The official SDK's client, on the built server.
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { expect } from "vitest";
import { BIN } from "./inbox.ts";

export const MODERN = { pin: "2026-07-28" };

/** `box` is a `machine()`. `elicit` answers the server's forms. `revision` is the SDK's mode of negotiation. */
export async function connect(
  box,
  {
    name = "agent",
    wait = 50,
    env = {},
    elicit = undefined,
    revision = "legacy",
    command = [process.execPath, BIN],
  } = {},
) {
  const client = new Client(
    { name, version: "1" },
    { capabilities: elicit ? { elicitation: { form: {} } } : {}, versionNegotiation: { mode: revision } },
  );
  if (elicit) client.setRequestHandler("elicitation/create", ({ params }, { mcpReq }) => elicit(params, mcpReq.signal));
  const transport = new StdioClientTransport({
    command: command[0],
    args: [...command.slice(1), "mcp", "--wait", String(wait)],
    cwd: box.agentDir,
    env: { PATH: process.env.PATH, PI_CODING_AGENT_DIR: box.agentDir, ...env },
    stderr: "pipe",
  });
  const errors = [];
  client.onerror = (error) => errors.push(error);
  await client.connect(transport);
  box.running.push(client);
  const raw = (args, options = {}, _meta = undefined) =>
    client.callTool({ name: "ask_user", arguments: args, _meta }, options);
  return {
    client,
    errors,
    raw,
    /** Resolves to the results that a call brought, its own first. */
    call: async (...given) =>
      (await raw(...given)).content.flatMap(({ type, text }) => (type === "text" ? [JSON.parse(text)] : [])),
    async kill() {
      const closed = new Promise((resolve) => Object.assign(client, { onclose: resolve }));
      process.kill(transport.pid, "SIGKILL");
      await closed;
    },
  };
}

/** Waits until `list --json` has so many requests, and resolves to them. */
export async function listed(box, count) {
  let requests = [];
  await expect
    .poll(async () => {
      requests = JSON.parse((await box.run("list", "--json")).stdout);
      return requests.length;
    })
    .toBe(count);
  return requests;
}
