// Starts and stops the server of `serve --background`, with no service manager.
import { closeSync, openSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { attempt } from "../../../core/attempt.ts";
import { spawnApart } from "../../../inbox/page/keep-served.ts";
import {
  backgroundFlags,
  isOutdated,
  runningServer,
  type ServeFlags,
  type Server,
  saveBackgroundFlags,
} from "../../../inbox/page/server-state.ts";
import { makePrivateFolder, PRIVATE_FILE } from "../../../system/files.ts";
import { tryLock } from "../../../system/lock.ts";
import { isRunning } from "../../../system/process.ts";
import { argsOf } from "./options.ts";

const START_LIMIT_MS = 30_000;
const STOP_LIMIT_MS = 3000;
const POLL_MS = 25;

/** The condition's first truthy value, or undefined once the time is up. */
async function within<Value>(limitMs: number, condition: () => Value): Promise<Value | undefined> {
  for (const end = Date.now() + limitMs; Date.now() < end; await sleep(POLL_MS)) {
    const value = condition();
    if (value) return value;
  }
  return undefined;
}

/** Whoever starts or stops the server takes their turn, so that several at once start one. */
async function inTurn<Value>(data: string, task: () => Promise<Value>): Promise<Value> {
  makePrivateFolder(data);
  const release = await within(2 * START_LIMIT_MS, () => tryLock(join(data, "background.lock")));
  if (!release) throw new Error("Another process is starting the page's server, and has not finished.");
  return task().finally(release);
}

async function end(server: Server): Promise<void> {
  for (const signal of ["SIGTERM", "SIGKILL"]) {
    if (isRunning(server.process)) attempt(() => process.kill(Number.parseInt(server.process, 10), signal));
    await within(STOP_LIMIT_MS, () => !isRunning(server.process));
  }
}

/** The last thing that the background server printed, which after a failed start is the cause. */
export function lastComplaint(data: string): string | undefined {
  const log = attempt(() => readFileSync(join(data, "serve.log"), "utf8"));
  return (
    log
      ?.trim()
      .split("\n")
      .at(-1)
      ?.replace(/^ask-anywhere: /, "") || undefined
  );
}

async function start(data: string, flags: ServeFlags): Promise<Server> {
  const log = openSync(join(data, "serve.log"), "w", PRIVATE_FILE);
  const child = spawnApart(data, ["serve", "--detached", ...argsOf(flags)], log).on("error", () => {});
  closeSync(log);
  await within(START_LIMIT_MS, () => runningServer(data) || child.exitCode !== null || child.signalCode !== null);
  const server = runningServer(data);
  if (server) return server;
  child.kill("SIGKILL");
  throw new Error(lastComplaint(data) ?? "The page's server did not start.");
}

async function replace(data: string, flags: ServeFlags): Promise<Server> {
  const running = runningServer(data);
  if (running?.isBackground) await end(running);
  else if (running) throw new Error("The inbox is already being served from a terminal. End that first.");
  return start(data, flags);
}

/**
 * Starts a new server, so that its links get this environment, such as the SSH agent, and a hanging one is ended.
 * Returns the flags that are now in force. If it fails with the cause, the earlier ones stay in force.
 */
export function startBackground(data: string, flags: ServeFlags): Promise<ServeFlags> {
  return inTurn(data, async () => {
    const server = await replace(data, flags).catch(async (error) => {
      const earlier = backgroundFlags(data);
      if (earlier && argsOf(earlier).join() !== argsOf(flags).join()) await replace(data, earlier).catch(() => {});
      throw error;
    });
    saveBackgroundFlags(data, server.flags);
    return server.flags;
  });
}

/** Does nothing if `serve --stop` came first, or if a current server runs. */
export async function restartBackground(data: string): Promise<void> {
  if (!backgroundFlags(data)) return;
  await inTurn(data, async () => {
    const [flags, running] = [backgroundFlags(data), runningServer(data)];
    if (flags && (!running || isOutdated(running))) await replace(data, flags);
  });
}

/** False if there was nothing to stop. */
export function stopBackground(data: string): Promise<boolean> {
  return inTurn(data, async () => {
    const [wasOn, server] = [backgroundFlags(data) !== undefined, runningServer(data)];
    saveBackgroundFlags(data, undefined);
    if (server?.isBackground) await end(server);
    return wasOn || server?.isBackground === true;
  });
}
