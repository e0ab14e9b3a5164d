// After `serve --background`, whoever asks starts the page's server again if it is down or outdated.
import { spawn } from "node:child_process";
import { dirname, join } from "node:path";
import { BIN, NODE, packageRoot } from "../../system/package.ts";
import { backgroundFlags, isOutdated, runningServer } from "./server-state.ts";

/** Runs `ask-anywhere ARGS` on this inbox, apart from this process and its terminal. `log` gets its stderr. */
export function spawnApart(data: string, args: string[], log: number | "ignore" = "ignore"): ReturnType<typeof spawn> {
  const env = { ...process.env, PI_CODING_AGENT_DIR: dirname(data) };
  const stdio = ["ignore", "ignore", log] as const;
  const child = spawn(NODE, [join(packageRoot(), BIN), ...args], {
    cwd: data,
    env,
    stdio: [...stdio],
    detached: true,
    windowsHide: true,
  });
  child.unref();
  return child;
}

/** Returns at once. `warn` hears if the server could not start. */
export function keepServed(data: string, warn: (message: string) => void): void {
  if (!backgroundFlags(data)) return;
  const server = runningServer(data);
  if (server && !(server.isBackground && isOutdated(server))) return;
  const fail = (): void => warn("The inbox's page could not be served. ask-anywhere doctor says why.");
  spawnApart(data, ["serve", "--restart"])
    .on("error", fail)
    .on("exit", (status) => status === 0 || fail());
}
