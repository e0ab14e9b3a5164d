// What ends one of our processes, and what keeps it.
import { once } from "node:events";
import { constants } from "node:os";

const END_SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"] as const;
const LONGEST_TIMER_MS = 2 ** 31 - 1;

/** Resolves at the first signal that tells this process to end, to the exit status for it. */
export function untilSignalled(): Promise<number> {
  return Promise.race(END_SIGNALS.map((name) => once(process, name).then(() => 128 + constants.signals[name])));
}

/** Watching the inbox does not keep a process alive, so this does. Returns the way to stop. */
export function stayAlive(): () => void {
  const timer = setInterval(() => {}, LONGEST_TIMER_MS);
  return () => clearInterval(timer);
}
