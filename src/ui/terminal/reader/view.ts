// The part of a sheet that is on screen: numbered rows, with the comments under their passages.
import { sliceByColumn, stripTerminalSequences, visibleWidth } from "@earendil-works/pi-tui";
import type { Lines } from "../../../core/document/blocks.ts";
import { commentText, linesLabel, type Numbered, overlaps } from "../../../core/document/comments.ts";
import { findRanges } from "../../../core/document/find.ts";
import { type Annotation, annotationsUnder } from "../../../core/document/margin.ts";
import { type EarlierComment, earlierLabel } from "../../../core/document/round.ts";
import { clean } from "../../../core/text.ts";
import { clipLines, drawMatch, pad, wrap } from "../draw/lines.ts";
import type { Theme } from "../look.ts";
import type { Typed } from "./comment-field.ts";
import { compare, type RowPlace, type Sheet } from "./sheet.ts";

interface ReaderScene {
  theme: Theme;
  sheet: Sheet;
  width: number;
  height: number;
  annotations: Annotation[];
  /** Lines that are marked as new beside their numbers. */
  marked: Lines[];
  typed?: Typed;
  query: string;
}

export interface ViewLine {
  text: string;
  place?: RowPlace;
  comment?: Numbered;
  /** The line of the field that is drawn here, and the column at which it starts. */
  field?: { line: number; column: number };
}

const RESET = "\x1b[0m";
/** A saved comment shows no more lines than this. All of it shows while it is edited. */
const COMMENT_LINES = 4;

/** The columns for the cursor, a line's number and its comment mark. A narrow terminal gives up the number. */
export function gutterWidth(sheet: Sheet, width: number): number {
  return sheet.length === 0 || width < 24 ? 2 : String(sheet.length).length + 4;
}

function labelled(theme: Theme, label: string, text: string, room: number, most: number): string[] {
  return clipLines(theme, wrap(`${label} ${clean(text.slice(0, room * most * 2))}`, room), most, room);
}

function earlierLines(
  { theme, sheet, width, height }: ReaderScene,
  earlier: EarlierComment,
  isAgain: boolean,
): ViewLine[] {
  const lead = `${" ".repeat(gutterWidth(sheet, width))}${theme.fg("muted", "┆")} `;
  const label = theme.fg(earlier.lines === "unchanged" ? "warning" : "muted", earlierLabel(earlier));
  const room = Math.max(3, width - visibleWidth(lead) - 1);
  const lines = isAgain
    ? wrap(`${label}${theme.fg("muted", ". It goes again, below.")}`, room)
    : labelled(theme, `${label}:`, earlier.text, room, Math.max(COMMENT_LINES, height >> 1));
  return lines.map((line) => ({ text: lead + line }));
}

function commentLines({ theme, sheet, width, height, typed }: ReaderScene, comment: Numbered): ViewLine[] {
  const lead = `${" ".repeat(gutterWidth(sheet, width))}${theme.fg("warning", "┃")} `;
  const column = visibleWidth(lead);
  const room = Math.max(3, width - column - 1);
  if (typed?.index !== comment.index) {
    const lines = labelled(
      theme,
      theme.fg("warning", `${linesLabel(comment)}:`),
      commentText(comment),
      room,
      COMMENT_LINES,
    );
    return lines.map((line) => ({ text: lead + line, comment }));
  }
  const { lines, cursorLine, completions } = typed.field.draw(room);
  const most = Math.max(1, height - 2 - completions.length);
  const start = Math.max(0, cursorLine + 1 - most);
  const place = linesLabel(comment).toLowerCase();
  const label = theme.fg(
    "warning",
    typed.isSuggestion ? `Suggest a text for ${place}. An empty one deletes.` : `Comment on ${place}`,
  );
  return [
    ...(height > 2 ? [{ text: lead + label }] : []),
    ...lines.slice(start, start + most).map((line, at) => ({ text: lead + line, field: { line: start + at, column } })),
    ...completions.map((line) => ({ text: lead + line })),
  ];
}

/** The comments whose passage ends at this row. The one that is being typed comes first, to stay in view. */
function under(scene: ReaderScene, place: RowPlace): ViewLine[] {
  const { sheet, annotations, typed } = scene;
  const { from } = sheet.at(place);
  if (from === 0 || annotations.length === 0) return [];
  const isTyped = (each: Annotation): number => Number("comment" in each && each.comment.index === typed?.index);
  return annotationsUnder(annotations, from, sheet.lineAfter(place))
    .sort((a, b) => isTyped(b) - isTyped(a))
    .flatMap((each) =>
      "comment" in each ? commentLines(scene, each.comment) : earlierLines(scene, each.earlier, each.isAgain),
    );
}

function withMatches({ theme, query }: ReaderScene, text: string): string {
  const plain = query ? stripTerminalSequences(text) : "";
  let [marked, column] = ["", 0];
  for (const [start, end] of findRanges(plain, query)) {
    const match = drawMatch(theme, plain.slice(start, end));
    marked += sliceByColumn(text, column, visibleWidth(plain.slice(0, start)) - column, true) + RESET + match;
    column = visibleWidth(plain.slice(0, end));
  }
  return marked ? marked + sliceByColumn(text, column, visibleWidth(plain) - column, true) + RESET : text;
}

function drawRow(scene: ReaderScene, place: RowPlace): string {
  const { theme, sheet, width, annotations, marked } = scene;
  const row = sheet.at(place);
  const isCursor = compare(place, sheet.cursor) === 0;
  const isSelected = isCursor || (row.from > 0 && overlaps(row, sheet.selection));
  const above = sheet.next(place, -1);
  const number = row.from > 0 && (!above || sheet.at(above).from !== row.from) ? String(row.from) : "";
  const mark = isCursor ? "›" : isSelected && sheet.anchor ? "▏" : " ";
  const isCommented = row.from > 0 && annotations.some((each) => "comment" in each && overlaps(each.comment, row));
  const sign = isCommented
    ? theme.fg("warning", "•")
    : marked.some((lines) => overlaps(lines, row))
      ? theme.fg("toolDiffAdded", "+")
      : " ";
  const digits = gutterWidth(sheet, width) - 4;
  const numbered = `${theme.fg(isSelected ? "accent" : "dim", number.padStart(digits))} ${sign}`;
  const text = `${theme.fg("accent", mark)}${digits > 0 ? numbered : ""} ${withMatches(scene, row.text)}`;
  if (!isSelected) return text;
  // A reset inside the row would end the background too.
  return pad(text, width)
    .split(RESET)
    .map((piece) => theme.bg("selectedBg", piece))
    .join(RESET);
}

/** The highest top from which a row and its comments are still on screen. */
function topFor(scene: ReaderScene, bottom: RowPlace): RowPlace {
  let top = bottom;
  let used = 1 + under(scene, bottom).length;
  for (let above = scene.sheet.next(top, -1); above; above = scene.sheet.next(top, -1)) {
    used += 1 + under(scene, above).length;
    if (used > scene.height) break;
    top = above;
  }
  return top;
}

/** Scrolls no further than it takes to show the cursor's line, and never past the end. */
function scrollToCursor(scene: ReaderScene): void {
  const { sheet, height } = scene;
  const earlier = (a: RowPlace, b: RowPlace): RowPlace => (compare(a, b) < 0 ? a : b);
  const least = topFor(scene, sheet.edge(sheet.cursor, 1, height - 1));
  const top = compare(sheet.top, least) < 0 ? least : earlier(sheet.top, topFor(scene, sheet.last));
  sheet.top = earlier(top, sheet.cursor);
}

export function drawView(scene: ReaderScene): ViewLine[] {
  const { sheet, height } = scene;
  scrollToCursor(scene);
  const lines: ViewLine[] = [];
  for (let place: RowPlace | undefined = sheet.top; place && lines.length < height; place = sheet.next(place, 1)) {
    lines.push({ text: drawRow(scene, place), place }, ...under(scene, place));
  }
  // With room for one line only, the field matters more than the line that it is about.
  return height === 1 && lines[1]?.field ? [lines[1]] : lines.slice(0, height);
}
