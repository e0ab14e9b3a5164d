// How a run without an interface finds the Pi that it descends from.
import { unescape as decode } from "node:querystring";
import { isRunning, thisProcess } from "../../../system/process.ts";

export interface Parent {
  /** Gets the questions, so that they still reach the person after /new. */
  process: string;
  /** Gets the assumptions, since its model is the one that builds on them. */
  session: string;
}

/** Holds the parent's process name, its session and our folder in its agent directory, with spaces between. */
const VARIABLE = "PI_ASK_PARENT";
/** Subagents in the parent's own process load another copy of this module, and share only `globalThis` with it. */
const SCREEN = Symbol.for("pi-ask-anywhere/screen");
const shared = globalThis as { [SCREEN]?: (line: string) => void };

/** Makes this Pi the parent of whatever it starts. `show` puts a line on its screen. Returns the way to stop. */
export function becomeParent(data: string, session: string, show: (line: string) => void): () => void {
  process.env[VARIABLE] = `${thisProcess()} ${encodeURIComponent(session)} ${data}`;
  shared[SCREEN] = show;
  return () => {
    if (shared[SCREEN] !== show) return;
    delete shared[SCREEN];
    delete process.env[VARIABLE];
  };
}

/** The parent, if it shares this inbox. It may have ended. */
export function findParent(data: string): Parent | undefined {
  const [, name = "", session = "", folder] = /^(\S+) (\S+) (.*)$/s.exec(process.env[VARIABLE] ?? "") ?? [];
  return folder === data ? { process: name, session: decode(session) } : undefined;
}

/** The name of the parent's process, while it runs. */
export function runningParent(data: string): string | undefined {
  const name = findParent(data)?.process;
  return isRunning(name) ? name : undefined;
}

/** Prints on stderr. Inside a parent's process that would garble its screen, so there the parent shows the line. */
export function printLine(line: string): void {
  const show = shared[SCREEN];
  if (show) show(line);
  else process.stderr.write(`${line}\n`);
}
