// `hook`: what a client runs at its events, with the event on stdin. hosts/shared/hooks/line.ts writes the command line.
import { readFileSync } from "node:fs";
import type { Hook, OnEvent } from "../shared/hooks/hook.ts";
import { type Context, UsageError, warn } from "./command.ts";

const CLIENTS: Record<string, () => Promise<{ onEvent: OnEvent }>> = {
  claude: () => import("../claude/hook.ts"),
  codex: () => import("../codex/hook.ts"),
  gemini: () => import("../gemini/hook.ts"),
};

export async function run({ args, agentDir, data }: Context): Promise<void> {
  const [name = ""] = args;
  const [client, shell] = args.slice(-2).map(Number);
  const load = Object.hasOwn(CLIENTS, name) ? CLIENTS[name] : undefined;
  if (!load || !client || !shell) throw new UsageError("A client runs this, as `setup` has written it.");
  const event = JSON.parse(readFileSync(0, "utf8"));
  if (![event.hook_event_name, event.session_id, event.cwd].every((field) => typeof field === "string"))
    throw new Error("The event lacks its name, its session or its folder.");
  const hook: Hook = {
    event,
    projectDir: (name === "claude" && process.env.CLAUDE_PROJECT_DIR) || event.cwd,
    agentDir,
    data,
    takesApprovals: args.includes("--approvals"),
    client,
    shell,
    isReleased: false,
    release(output) {
      if (!hook.isReleased) process.stdout.write(`${output ? JSON.stringify(output) : ""}\n`);
      hook.isReleased = true;
    },
    warn,
  };
  try {
    await (await load()).onEvent(hook);
  } finally {
    // A wait leaves the timers behind with which it watched the client.
    setTimeout(() => process.exit()).unref();
  }
}
