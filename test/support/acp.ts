// An ACP editor, such as Zed, in front of the real pi-acp adapter and real Pi.
import { spawn } from "node:child_process";
import { chmodSync } from "node:fs";
import { join } from "node:path";
import { byLine } from "../../src/core/by-line.ts";
import { ROOT, until } from "./sandbox.ts";

const ADAPTER = join(ROOT, ".tools/packages/node_modules/.bin/pi-acp");

export async function acpEditor(box) {
  const pi = box.write("start-pi", `#!/bin/sh\nexec "${[process.execPath, ...box.pi].join('" "')}" "$@"\n`);
  chmodSync(pi, 0o755);
  // With `pi` and `npm` on its PATH, the adapter would ask the registry for Pi's newest version.
  const env = { ...box.env, PATH: box.cwd, PI_ACP_PI_COMMAND: pi };
  const child = spawn(process.execPath, [ADAPTER], { env, stdio: ["pipe", "pipe", "inherit"] });
  box.stops.push(() => child.kill());
  const send = (message) => child.stdin.write(`${JSON.stringify({ jsonrpc: "2.0", ...message })}\n`);

  const [replies, dialogs, chat] = [[], [], []];
  const call = (method, params) => new Promise((resolve) => send({ id: replies.push(resolve) - 1, method, params }));
  const onLine = (line) => {
    const { id, method, params, result, error } = JSON.parse(line);
    if (!method) replies[id](result ?? error);
    if (params?.update?.sessionUpdate === "agent_message_chunk") chat.push(params.update.content.text);
    if (method !== "session/request_permission") return;
    const { toolCall, options } = params;
    const respond = (outcome) => send({ id, result: { outcome } });
    dialogs.push({
      title: toolCall.title,
      rows: options.map(({ name }) => name),
      choose: (text) =>
        respond({ outcome: "selected", optionId: options.find(({ name }) => name.includes(text)).optionId }),
      cancel: () => respond({ outcome: "cancelled" }),
    });
  };
  child.stdout.setEncoding("utf8").on("data", byLine(onLine));

  await call("initialize", { protocolVersion: 1, clientCapabilities: {} });
  const { sessionId } = await call("session/new", { cwd: box.cwd, mcpServers: [] });
  const dialog = () =>
    until(
      () => dialogs.shift(),
      () => `a dialog after:\n${chat.join("\n")}`,
    );
  return {
    chat: () => chat.join("\n"),
    dialog,
    async choose(...rows) {
      for (const row of rows) (await dialog()).choose(row);
    },
    /** Resolves when the turn ends. */
    prompt: (text) => call("session/prompt", { sessionId, prompt: [{ type: "text", text }] }),
    /** Half of the Stop button. The protocol has the editor cancel each open dialog as well. */
    abort: () => send({ method: "session/cancel", params: { sessionId } }),
  };
}
