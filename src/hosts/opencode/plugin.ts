// What runs inside opencode. It passes events to our relay, a process of its own, and the relay's calls to opencode.
// It also adds to each request what the relay says of the project's decisions.
import { spawn } from "node:child_process";
import { byLine } from "../../core/by-line.ts";
import { errorText } from "../../core/text.ts";
import { Peer } from "../shared/relay/peer.ts";
import type { Launch } from "../shared/setup.ts";

type Method = (params: unknown) => Promise<{ data?: unknown; error?: unknown }>;

interface PluginInput {
  directory: string;
  /** `_client` is private. A plugin has no other way to answer a question, or to deny with a reason. */
  client: { session: Record<string, Method>; _client?: Record<string, Method> };
}

interface Message {
  info: { id: string; sessionID: string };
  parts: { type: string; text?: string; synthetic?: boolean }[];
}

interface Hooks {
  "experimental.chat.messages.transform"(input: unknown, output: { messages: Message[] }): Promise<void>;
  event(input: { event: { type: string } }): Promise<void>;
  dispose(): Promise<void>;
}

const EVENTS = /^(question\.|permission\.|message\.removed$|session\.(status|updated|deleted)$)/;

/** `relay` is started at the first event that it needs, and ends when its stdin does. */
export function plugin({ client, directory }: PluginInput, relay: Launch): Hooks {
  let stdin: NodeJS.WritableStream | undefined;
  const peer = new Peer((text) => stdin?.write(`${text}\n`));
  /** By the first message of a request. So a text stays until the next compaction, and the provider's cache stays good. */
  const recalled = new Map<string, Promise<unknown>>();

  async function serve(line: string): Promise<void> {
    const call = peer.receive(line);
    if (!call) return;
    const { id, method, params } = call;
    try {
      const api = (method === "post" ? client._client : client.session) as Record<string, Method>;
      const { data, error } = await (api[method] as Method)(params);
      peer.send({ id, result: { data, error } });
    } catch (error) {
      peer.send({ id, error: { message: errorText(error) } });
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

  async function recall({ info, parts }: Message): Promise<unknown> {
    stdin ??= start();
    const isCompacted = parts.some(({ type }) => type === "compaction");
    return peer.request("recall", { compacted: isCompacted ? info.sessionID : undefined });
  }

  return {
    async "experimental.chat.messages.transform"(_, { messages }) {
      const [first] = messages;
      if (!first) return;
      const pending = recalled.get(first.info.id) ?? recall(first).catch(() => undefined);
      recalled.set(first.info.id, pending);
      const text = await pending;
      if (typeof text === "string")
        messages[0] = { ...first, parts: [{ type: "text", text, synthetic: true }, ...first.parts] };
    },
    async event({ event }) {
      try {
        if (!EVENTS.test(event.type)) return;
        stdin ??= start();
        peer.send({ method: "event", params: { ...event, canAnswer: typeof client._client?.post === "function" } });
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
