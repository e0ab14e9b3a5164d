import type { Compared } from "../../../core/document/blocks.ts";
import { wordRuns } from "../../../core/document/comparison.ts";
import { wrap } from "../draw/lines.ts";
import type { Look } from "../look.ts";

const STYLES = {
  added: { sign: "+", color: "toolDiffAdded" },
  removed: { sign: "-", color: "toolDiffRemoved" },
  kept: { sign: " ", color: "toolDiffContext" },
} as const;

/** Each row has the line's sign. Removed words are struck and added ones underlined, so neither needs colour. */
export function drawCompared({ theme }: Look, line: Compared, width: number): string[] {
  const { sign, color } = STYLES[line.change];
  const mark = (run: string): string =>
    theme.bold(line.change === "added" ? theme.underline(run) : theme.strikethrough(run));
  const text = wordRuns(line).map((run, index) => (index % 2 === 1 ? mark(run) : run));
  return wrap(theme.fg(color, text.join("")), width - 2).map((row) => `${theme.fg(color, sign)} ${row}\x1b[0m`);
}
