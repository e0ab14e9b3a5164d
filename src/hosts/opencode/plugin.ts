// What runs inside opencode. It only passes events to our relay, a process of its own, and the relay's calls to opencode.
import { spawn } from "node:child_process";
import { byLine } from "../../core/by-line.ts";
import { errorText } from "../../core/text.ts";
import type { Launch } from "../shared/setup.ts";

type Method = (params: unknown) => Promise<{ data?: unknown; error?: unknown }>;

interface PluginInput {
  directory: string;
  /** `_client` is private. A plugin has no other way to answer a question, or to deny with a reason. */
  client: { session: Record<string, Method>; _client?: Record<string, Method> };
}

interface Hooks {
  event(input: { event: { type: string } }): Promise<void>;
  dispose(): Promise<void>;
}

const EVENTS = /^(question\.|permission\.|session\.(status|deleted)$)/;

/** `relay` is started at the first event that it needs, and ends when its stdin does. */
export function plugin({ client, directory }: PluginInput, relay: Launch): Hooks {
  let stdin: NodeJS.WritableStream | undefined;
  const write = (message: object): unknown => stdin?.write(`${JSON.stringify(message)}\n`);

  async function serve(line: string): Promise<void> {
    const { id, method, params } = JSON.parse(line);
    try {
      const api = (method === "post" ? client._client : client.session) as Record<string, Method>;
      const { data, error } = await (api[method] as Method)(params);
      write({ id, result: { data, error } });
    } catch (error) {
      write({ id, error: { message: errorText(error) } });
    }
  }

  function start(): NodeJS.WritableStream {
    const env = { ...process.env, ...relay.env };
    const child = spawn(relay.command, relay.args, { cwd: directory, env, stdio: ["pipe", "pipe", "ignore"] });
    const forget = (): void => {
      if (stdin === child.stdin) stdin = undefined;
    };
    child.on("error", forget).on("exit", forget).unref();
    child.stdin.on("error", forget);
    child.stdout.setEncoding("utf8").on(
      "data",
      byLine((line) => void serve(line).catch(() => {})),
    );
    return child.stdin;
  }

  return {
    async event({ event }) {
      try {
        if (!EVENTS.test(event.type)) return;
        stdin ??= start();
        write({ method: "event", params: { ...event, canAnswer: typeof client._client?.post === "function" } });
      } catch {
        // opencode's own dialog is all there is then.
      }
    },
    async dispose() {
      stdin?.end();
      stdin = undefined;
    },
  };
}
