// A context that the person has read before: what has changed, and what has become of the lines that they commented on.
import { brief, plural } from "../text.ts";
import type { Comment, Form } from "../types.ts";
import type { Lines } from "./blocks.ts";
import type { Difference } from "./changes.ts";
import { commentText } from "./comments.ts";
import { type Comparison, changesText, compare, lengthOf } from "./comparison.ts";

/** A comment of the last round, on the lines that now stand where its own stood. */
export interface EarlierComment extends Lines {
  /** Its position among the last round's comments. */
  index: number;
  /** What became of its lines. That says nothing of whether the comment was met. */
  lines: "unchanged" | "changed" | "removed";
  /** The comment in words, after its old lines if they have changed. */
  text: string;
  /** The comment that sends it again. */
  again: Comment;
}

export interface Round extends Comparison {
  earlier: EarlierComment[];
  /** How much has changed, as a sentence. */
  summary: string;
}

const LONGEST_QUOTE = 60;
const rounds = new WeakMap<object, Round>();

/** The new lines for an old one, counted from 1. Those for a removed line are empty: `to` is just before `from`. */
function follow(changes: Difference[], line: number): Lines {
  const change = changes.findLast(({ old }) => old[0] < line);
  if (!change) return { from: line, to: line };
  const { old, now } = change;
  if (line <= old[1] && lengthOf(old) !== lengthOf(now)) return { from: now[0] + 1, to: now[1] };
  return { from: line + now[1] - old[1], to: line + now[1] - old[1] };
}

/** The first line of `passage` in `whole`, if it stands there just once. */
function onlyPlace(whole: string, passage: string[]): number | undefined {
  const [text, sought] = [`\n${whole}\n`, `\n${passage.join("\n")}\n`];
  const at = text.indexOf(sought);
  return at < 0 || text.includes(sought, at + 1) ? undefined : text.slice(0, at).split("\n").length;
}

function earlierComment(
  { old, now, changes }: Comparison,
  [oldText, nowText]: [string, string],
  comment: Comment,
  index: number,
): EarlierComment {
  const passage = old.slice(comment.from - 1, comment.to);
  const [start, end] = [follow(changes, comment.from).from, follow(changes, comment.to).to];
  const isChanged = changes.some((change) => change.old[0] < comment.to && change.old[1] >= comment.from);
  // A comparison has lines that were moved as removed in one place and added in another.
  const moved = isChanged && onlyPlace(oldText, passage) && onlyPlace(nowText, passage);
  const from = moved || Math.max(1, Math.min(start, now.length));
  const place = { from, to: moved ? moved + passage.length - 1 : Math.max(from, Math.min(end, now.length)) };
  const words = commentText(comment);
  if (!isChanged || moved) return { ...place, index, lines: "unchanged", text: words, again: { ...comment, ...place } };
  // What stands there now may be about something else, so the old lines go along, and a suggestion only as words.
  const text = `On the old “${brief(passage.join(" "), LONGEST_QUOTE)}”: ${words}`;
  return { ...place, index, lines: end < start ? "removed" : "changed", text, again: { ...place, text } };
}

function summaryOf(comparison: Comparison, earlier: EarlierComment[]): string {
  const changes = `Since you read it, ${changesText(comparison)}.`;
  if (earlier.length === 0) return changes;
  const unchanged = earlier.filter(({ lines }) => lines === "unchanged").length;
  return `${changes} ${plural(earlier.length, "earlier comment")}, ${unchanged} on unchanged lines.`;
}

/** Undefined unless the person has read an earlier version of the form's context. */
export function roundOf({ lastRound, context }: Form): Round | undefined {
  if (lastRound?.context === undefined || context === undefined) return undefined;
  const known = rounds.get(lastRound);
  if (known) return known;
  const texts: [string, string] = [lastRound.context, context];
  const comparison = compare(...texts);
  const earlier = lastRound.comments.map((comment, index) => earlierComment(comparison, texts, comment, index));
  const round = { ...comparison, earlier, summary: summaryOf(comparison, earlier) };
  rounds.set(lastRound, round);
  return round;
}

/** The next (1) or previous (-1) line from `line` at which a change starts or an earlier comment stands, round the ends. */
export function nextMark({ now, changes, earlier }: Round, line: number, by: 1 | -1): number | undefined {
  const starts = changes.map((change) => Math.min(change.now[0] + 1, now.length));
  const marks = [...starts, ...earlier.map(({ to }) => to)].sort((a, b) => (a - b) * by);
  return marks.find((mark) => (mark - line) * by > 0) ?? marks[0];
}

/** The lines of the new text that were added or rewritten. */
export function newLines({ changes }: Round): Lines[] {
  return changes.flatMap(({ now }) => (lengthOf(now) > 0 ? [{ from: now[0] + 1, to: now[1] }] : []));
}

export function earlierLabel({ lines }: EarlierComment): string {
  return `Earlier comment, lines ${lines}`;
}
