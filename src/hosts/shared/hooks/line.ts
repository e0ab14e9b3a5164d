// How a client's settings name our hook.
import { leanLaunch, shellLine } from "../setup.ts";

/** The line needs a POSIX shell. */
export const HAS_HOOKS = process.platform !== "win32";

/**
 * The shell ends at our first line of output, and our process runs on: only after a hook has ended does its client show
 * whether it took the answer. The exit status is 0 whatever becomes of our process, since a client takes some as a veto.
 */
export function hookLine(client: string, ...flags: string[]): string {
  return `{ ${shellLine(leanLaunch("hook", client, ...flags))} $PPID $$ <&3 2>/dev/null & } 3<&0 | head -n 1`;
}

/** The text with each hook's line, which fills three lines of a terminal, cut down to the command that it runs. */
export function withBriefHooks(text: string): string {
  return text.replace(/\{ .+? hook ([\w -]+) \$PPID .+? \| head -n 1/g, "… ask-anywhere hook $1 …");
}
