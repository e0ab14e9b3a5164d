// Codex's hook. It starts the relay, unless the daemon has one, and at a session's start tells the model of decisions.
import { spawn } from "node:child_process";
import { existsSync } from "node:fs";
import { isLocked } from "../../system/lock.ts";
import type { Hook } from "../shared/hooks/hook.ts";
import { tellDecisions } from "../shared/hooks/start.ts";
import { leanLaunch } from "../shared/setup.ts";
import { lineageOf } from "./lineage.ts";
import { codexHome, relayLock, socketLink } from "./paths.ts";

function startRelay({ data, takesApprovals }: Hook): void {
  if (!existsSync(socketLink()) || isLocked(relayLock(data))) return;
  const { command, args } = leanLaunch("relay", "codex", ...(takesApprovals ? ["--approvals"] : []));
  spawn(command, args, { cwd: codexHome(), detached: true, stdio: "ignore" }).unref();
}

export function onEvent(hook: Hook): void {
  startRelay(hook);
  tellDecisions(hook, lineageOf);
}
