// Runs the MCP server on stdin and stdout.

import { setTimeout } from "node:timers/promises";
import { StdioServerTransport } from "@modelcontextprotocol/server/stdio";
import { packageRoot, version } from "../../system/package.ts";
import { serveMcp } from "../mcp/server.ts";
import { untilSignalled } from "../shared/lifetime.ts";
import { loadSettings } from "../shared/settings-file.ts";
import { type Context, parse, secondsOf, warn } from "./command.ts";
import { chatOf, toldBy } from "./told.ts";

/** Under the 60 seconds at which most clients give up on a call. */
const DEFAULT_WAIT = "50";
const LONGEST_WAIT = 86_400;
/** In bytes. A longer line ends the connection, so this is far above the size at which a call is refused with the cause. */
const LONGEST_LINE = 256 * 1024 * 1024;
/** A process that dies closes its pipes one after the other, well within this time. */
const DYING_MS = 100;
/** A valid message that asks nothing of a client, which ignores the cancellation of a request that it never had. */
const NOTHING = { jsonrpc: "2.0", method: "notifications/cancelled", params: { requestId: "none" } };

/** Only a write shows that a pipe has no reader. */
async function isClientListening(): Promise<boolean> {
  await setTimeout(DYING_MS);
  return new Promise((resolve) => process.stdout.write(`${JSON.stringify(NOTHING)}\n`, (failure) => resolve(!failure)));
}

export async function run({ args, agentDir, data }: Context): Promise<void> {
  const { wait = DEFAULT_WAIT } = parse(args, { wait: { type: "string" } }).values;
  const waitMs = secondsOf("--wait", wait, LONGEST_WAIT) * 1000;
  const settings = loadSettings(agentDir, warn);
  const host = { version: version(), root: packageRoot(), data, cwd: process.cwd(), settings, warn, isClientListening };
  const transport = new StdioServerTransport(process.stdin, process.stdout, { maxBufferSize: LONGEST_LINE });
  await serveMcp(
    { ...host, waitMs, toldBy: (client) => toldBy(client, data), chatOf: (client) => chatOf(client, data) },
    transport,
    untilSignalled(),
  );
  // After a signal stdin is still open, and what was written to stdout must go out first.
  process.stdout.write("", () => process.exit());
}
