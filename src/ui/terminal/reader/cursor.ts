// What the reader shows, and what its cursor is on.
import { type Numbered, overlaps } from "../../../core/document/comments.ts";
import { type Annotation, annotationsUnder } from "../../../core/document/margin.ts";
import { type EarlierComment, nextMark, type Round } from "../../../core/document/round.ts";
import type { Typed } from "./comment-field.ts";
import type { Section } from "./sections.ts";
import type { Sheet } from "./sheet.ts";

export interface Now {
  sections: Section[];
  section: Section;
  sheet: Sheet;
  annotations: Annotation[];
  comments: Numbered[];
  /** Set while the sheet shows the lines of a context that was read before. */
  round?: Round;
  typed?: Typed;
}

/** The next source line that is drawn. Those before it, such as a fence, belong to the cursor's. */
function lineAfterCursor(sheet: Sheet): number {
  return sheet.lineAfter(sheet.edge(sheet.cursor, 1, Infinity));
}

/** The narrowest comment on the cursor's line. A selection is for a comment of its own. */
export function commentAtCursor({ sheet, comments }: Now): Numbered | undefined {
  const found = sheet.anchor ? [] : comments.filter((comment) => overlaps(comment, sheet.selection));
  return found.sort((a, b) => a.to - a.from - (b.to - b.from))[0];
}

/** The first earlier comment on the cursor's line, or shown under it, that the draft would not send again. */
export function earlierAtCursor({ sheet, annotations, round }: Now): EarlierComment | undefined {
  if (!round) return undefined;
  const under = annotationsUnder(annotations, sheet.selection.from, lineAfterCursor(sheet));
  for (const each of annotations) {
    if ("comment" in each || each.isAgain) continue;
    if (under.includes(each) || overlaps(each.earlier, sheet.selection)) return each.earlier;
  }
  return undefined;
}

/** Moves the cursor to the next (1) or previous (-1) change or earlier comment. */
export function toMark({ sheet, round }: Now, by: 1 | -1): void {
  const after = lineAfterCursor(sheet);
  const line = round && nextMark(round, by > 0 ? after - 1 : sheet.at(sheet.cursor).from || after, by);
  if (line) sheet.jumpTo(line);
}
