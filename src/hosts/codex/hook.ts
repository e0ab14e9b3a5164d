// Codex's SessionStart hook. It starts the relay, unless the daemon has one.
import { spawn } from "node:child_process";
import { existsSync } from "node:fs";
import { isLocked } from "../../system/lock.ts";
import type { OnEvent } from "../shared/hooks/hook.ts";
import { launch } from "../shared/setup.ts";
import { codexHome, relayLock, socketLink } from "./paths.ts";

export const onEvent: OnEvent = ({ data, takesApprovals }) => {
  if (!existsSync(socketLink()) || isLocked(relayLock(data))) return;
  const { command, args } = launch("relay", "codex", ...(takesApprovals ? ["--approvals"] : []));
  spawn(command, args, { cwd: codexHome(), detached: true, stdio: "ignore" }).unref();
};
