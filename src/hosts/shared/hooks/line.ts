// How a client's settings name our hook.
import { launch, shellLine } from "../setup.ts";

/** The line needs a POSIX shell. */
export const HAS_HOOKS = process.platform !== "win32";

/** A hook does too little to gain from V8's optimizing compilers, which take 7 MB. */
const NO_OPTIMIZERS = ["--no-opt", "--no-maglev"];

/**
 * The shell ends at our first line of output, and our process runs on: only after a hook has ended does its client show
 * whether it took the answer. The exit status is 0 whatever becomes of our process, since a client takes some as a veto.
 */
export function hookLine(client: string, ...flags: string[]): string {
  const hook = launch("hook", client, ...flags);
  return `{ ${shellLine({ ...hook, args: [...NO_OPTIMIZERS, ...hook.args] })} $PPID $$ <&3 2>/dev/null & } 3<&0 | head -n 1`;
}
