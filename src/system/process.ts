// A process is named by its id and its start time, so a reused id is not taken for the process that had it before.

import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";

const CHECK_EVERY_MS = 500;
/** Positions in /proc/PID/stat, counted from the field after the command's name. */
const STATE = 0;
const GROUP = 2;
const TERMINAL_GROUP = 5;
const START_TIME = 19;

let boot: string | undefined;
let own: string | undefined;

function statOnLinux(pid: number): string[] {
  const stat = readFileSync(`/proc/${pid}/stat`, "utf8");
  return stat.slice(stat.lastIndexOf(")") + 2).split(" ");
}

function startOnLinux(pid: number): string | undefined {
  const fields = statOnLinux(pid);
  boot ??= readFileSync("/proc/sys/kernel/random/boot_id", "utf8").slice(0, 8);
  return fields[STATE] === "Z" ? undefined : `${boot}${fields[START_TIME]}`;
}

function byPs(pid: number, column: string): string {
  const env = { ...process.env, LC_ALL: "C", TZ: "UTC" };
  return execFileSync("/bin/ps", ["-o", `${column}=`, "-p", String(pid)], { encoding: "utf8", env }).replace(/\W/g, "");
}

/** Undefined if no such process runs. Windows gives no start time cheaply, so there the id is all. */
export function processName(pid: number): string | undefined {
  try {
    process.kill(pid, 0);
    if (process.platform === "win32") return `${pid}_`;
    const start = process.platform === "linux" ? startOnLinux(pid) : byPs(pid, "lstart");
    return start && `${pid}_${start}`;
  } catch {
    return undefined;
  }
}

export function thisProcess(): string {
  own ??= processName(process.pid) ?? `${process.pid}_`;
  return own;
}

/** Whether this process may read its terminal. One in the background, as under `timeout`, would be stopped. */
export function isInForeground(): boolean {
  const { pid, platform } = process;
  if (platform === "win32") return true;
  if (platform !== "linux") return byPs(pid, "pgid") === byPs(pid, "tpgid");
  const fields = statOnLinux(pid);
  return fields[GROUP] === fields[TERMINAL_GROUP];
}

export function isRunning(name: string | undefined): boolean {
  if (name === undefined) return false;
  const pid = Number.parseInt(name, 10);
  return name === thisProcess() || (pid > 0 && processName(pid) === name);
}

/** No event tells of another process's end, so this checks twice a second. Returns the way to stop. */
export function whenEnded(name: string, listener: () => void): () => void {
  const timer = setInterval(() => {
    if (isRunning(name)) return;
    clearInterval(timer);
    listener();
  }, CHECK_EVERY_MS);
  return () => clearInterval(timer);
}
