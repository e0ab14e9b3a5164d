// The ways in which a context can be read: whole, as its changes since the last round, and beside its file as that is now.
import type { ChangedFile, Form } from "../types.ts";
import type { Block } from "./blocks.ts";
import { changesText, compare, comparisonBlocks } from "./comparison.ts";
import { contextBlocks, lineBlocks, outside, underHead } from "./index.ts";
import { type Round, roundOf } from "./round.ts";

export interface ContextView {
  name: "Whole" | "Changes" | "On disk";
  blocks(): Block[];
}

/** Of a text that has no line in common with the last, the changes say nothing. */
function keepsWords({ now, changes }: Round): boolean {
  const filled = (lines: string[]): number => lines.filter((line) => line.trim() !== "").length;
  return now.length === 1 || changes.reduce((sum, change) => sum + filled(now.slice(...change.now)), 0) < filled(now);
}

function diskBlocks({ context = "", contextFile }: Form, text: string): Block[] {
  const comparison = compare(context, text);
  const caption = `${contextFile} on disk, against the text that you were asked about. ${changesText(comparison)}.`;
  return lineBlocks("warning", caption).concat(outside(comparisonBlocks(comparison)));
}

/** The one to open on comes first. `changedFile` is what a refused submission told of the context's file. */
export function contextViews(form: Form, changedFile?: ChangedFile): [ContextView, ...ContextView[]] {
  const round = roundOf(form);
  const summary = lineBlocks("warning", round?.summary);
  const views: [ContextView, ...ContextView[]] = [{ name: "Whole", blocks: () => contextBlocks(form, summary) }];
  if (round?.changes.length) {
    const blocks = (): Block[] => underHead(form, summary.concat(comparisonBlocks(round, round.earlier)));
    views.splice(keepsWords(round) ? 0 : 1, 0, { name: "Changes", blocks });
  }
  const text = changedFile?.text;
  return text === undefined ? views : [{ name: "On disk", blocks: () => diskBlocks(form, text) }, ...views];
}
