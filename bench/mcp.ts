// What the MCP server costs a client that never asks: time, memory and tokens.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createInterface } from "node:readline";
import { encode } from "gpt-tokenizer/encoding/o200k_base";
import { BIN, Sandbox } from "../test/support/sandbox.ts";
import { median, ms, repeat } from "./figure.ts";

const ROUNDS = 41;
const HANDSHAKE = [
  {
    id: 1,
    method: "initialize",
    params: { protocolVersion: "2025-11-25", capabilities: {}, clientInfo: { name: "bench", version: "1" } },
  },
  { method: "notifications/initialized" },
  { id: 2, method: "tools/list" },
];

async function bareNode(env) {
  const start = performance.now();
  await once(spawn(process.execPath, ["-e", "0"], { env }), "exit");
  return performance.now() - start;
}

async function listing(env) {
  const start = performance.now();
  const server = spawn(process.execPath, [BIN, "mcp"], { env });
  server.stdin.write(HANDSHAKE.map((message) => `${JSON.stringify({ jsonrpc: "2.0", ...message })}\n`).join(""));
  for await (const line of createInterface({ input: server.stdout })) {
    const { tools } = JSON.parse(line).result;
    if (!tools) continue;
    const time = performance.now() - start;
    const [, peak] = /VmHWM:\s+(\d+)/.exec(readFileSync(`/proc/${server.pid}/status`, "utf8"));
    server.stdin.end();
    await once(server, "exit");
    return { time, megabytes: (peak * 1024) / 1e6, tool: tools[0] };
  }
  throw new Error("The server ended without listing its tool.");
}

export async function mcpFigures() {
  const box = new Sandbox();
  try {
    const rounds = await repeat(ROUNDS, async () => ({ bare: await bareNode(box.env), ...(await listing(box.env)) }));
    const of = (name) => median(rounds.map((round) => round[name]));
    const ratio = median(rounds.map(({ time, bare }) => time / bare));
    const { name, description, inputSchema } = rounds[0].tool;
    const tokens = encode(JSON.stringify({ name: `mcp__ask__${name}`, description, parameters: inputSchema })).length;
    return [
      {
        what: "Start to the listed tool; `node -e 0`",
        value: `${ms(of("time"))} (${ratio.toFixed(2)} times); ${ms(of("bare"))}`,
        target: "3 times or less",
        met: ratio <= 3,
      },
      {
        what: "Peak resident memory by then",
        value: `${of("megabytes").toFixed(0)} MB`,
        target: "under 90 MB",
        met: of("megabytes") < 90,
      },
      {
        what: "Tokens of the tool, under a client's name for it",
        value: tokens,
        target: "200 or fewer",
        met: tokens <= 200,
      },
    ];
  } finally {
    box.dispose();
  }
}
