// How a run without an interface finds the Pi that it descends from. A parent is a process, not a session, so its
// subagents still reach it after /new.
import { isRunning, thisProcess } from "../../../system/process.ts";

/** Holds the parent's process name, a space, and our folder in its agent directory. */
const VARIABLE = "PI_ASK_PARENT";
/** Subagents in the parent's own process load another copy of this module, and share only `globalThis` with it. */
const SCREEN = Symbol.for("pi-ask-anywhere/screen");
const shared = globalThis as { [SCREEN]?: (line: string) => void };

/** Makes this Pi the parent of whatever it starts. `show` puts a line on its screen. Returns the way to stop. */
export function becomeParent(data: string, show: (line: string) => void): () => void {
  process.env[VARIABLE] = `${thisProcess()} ${data}`;
  shared[SCREEN] = show;
  return () => {
    if (shared[SCREEN] !== show) return;
    delete shared[SCREEN];
    delete process.env[VARIABLE];
  };
}

/** The name of the parent's process, if it still runs and shares this inbox. */
export function findParent(data: string): string | undefined {
  const [, name, folder] = /^(\S+) (.*)$/s.exec(process.env[VARIABLE] ?? "") ?? [];
  return folder === data && isRunning(name) ? name : undefined;
}

/** Prints on stderr. Inside a parent's process that would garble its screen, so there the parent shows the line. */
export function printLine(line: string): void {
  const show = shared[SCREEN];
  if (show) show(line);
  else process.stderr.write(`${line}\n`);
}
