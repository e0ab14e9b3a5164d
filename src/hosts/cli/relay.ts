// `relay`: keeps a client's waits in the inbox for as long as the client runs. Its plugin or its hook starts this.

import { untilSignalled } from "../shared/lifetime.ts";
import type { RelayHost } from "../shared/relay/chat.ts";
import { loadSettings } from "../shared/settings-file.ts";
import { type Context, parse, UsageError, warn } from "./command.ts";

const CLIENTS: Record<string, () => Promise<{ relay(host: RelayHost): Promise<void> }>> = {
  codex: () => import("../codex/relay.ts"),
  opencode: () => import("../opencode/relay.ts"),
};

export async function run({ args, agentDir, data }: Context): Promise<void> {
  const { values, positionals } = parse(args, { approvals: { type: "boolean" } }, 1);
  const [name = ""] = positionals;
  const load = Object.hasOwn(CLIENTS, name) ? CLIENTS[name] : undefined;
  if (!load) throw new UsageError("A client runs this, as `setup` has written it.");
  const host = { data, takesApprovals: values.approvals ?? false, ended: untilSignalled(), warn };
  await (await load()).relay({ ...host, loadSettings: () => loadSettings(agentDir, warn) });
  // After a signal the connection is still open.
  process.exit();
}
