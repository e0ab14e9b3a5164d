const LONGEST_TIMER_MS = 2 ** 31 - 1;

/** Watching the inbox does not keep a process alive, so this does. Returns the way to stop. */
export function stayAlive(): () => void {
  const timer = setInterval(() => {}, LONGEST_TIMER_MS);
  return () => clearInterval(timer);
}
