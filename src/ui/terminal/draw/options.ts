// The list of options. Only the rows on screen are laid out.
import { visibleWidth } from "@earendil-works/pi-tui";
import { takesPositions } from "../../../core/digits.ts";
import type { Focus } from "../../../core/focus.ts";
import { plainText } from "../../../core/inline.ts";
import { markedOptions } from "../../../core/receipt.ts";
import { searchOptions } from "../../../core/search.ts";
import { clip, oneLine, plural } from "../../../core/text.ts";
import type { Option } from "../../../core/types.ts";
import { WORDS } from "../../../core/words.ts";
import { clipLines, cut, inline, wrap } from "./lines.ts";
import { BLANK, type PanelLine, plainLines, type Scene } from "./scene.ts";

/** No more of a text can show in a row; the reader has the rest. */
const LONGEST = 1500;
/** A longer list scrolls, and describes only the focused option in full. */
const MOST_ROWS = 10;

/** The cursor, the digit and the checkbox before a row's text. */
export function gutter(
  { theme, width }: Scene,
  { question }: Focus,
  row: { focused: boolean; digit?: number; ticked?: boolean },
): string {
  const cursor = row.focused ? theme.fg("accent", "→ ") : "  ";
  if (question.options.length === 0) return cursor;
  const digit = !takesPositions(question) || width < 20 ? "" : row.digit ? theme.fg("dim", `${row.digit}. `) : "   ";
  if (!question.multiple) return cursor + digit;
  if (row.ticked === undefined) return `${cursor}${digit}    `;
  return cursor + digit + (row.ticked ? theme.fg("success", "[✓] ") : theme.fg("dim", "[ ] "));
}

export class OptionList {
  /** Heights that do not change with the focus or the filter, so that the panel stands still. */
  readonly wants: { labels: number; compact: number; full: number };
  readonly #scene: Scene;
  readonly #focus: Focus;
  readonly #width: number;
  readonly #textWidth: number;
  readonly #filter: string;
  readonly #listed: number[];
  readonly #marked: number[];

  constructor(scene: Scene, focus: Focus, width: number) {
    this.#scene = scene;
    this.#focus = focus;
    this.#width = width;
    this.#textWidth = width - visibleWidth(gutter(scene, focus, { focused: false }));
    this.#filter = focus.answer.search;
    this.#listed = searchOptions(focus.question, this.#filter);
    this.#marked = markedOptions(focus.question, focus.entry);
    // A short list shows whole, so it must follow a mark or a badge that wraps. A long one scrolls in any height.
    const isLong = focus.question.options.length > MOST_ROWS;
    this.wants = isLong ? scene.memory.layout(`list ${focus.q}`, () => this.#measure()) : this.#measure();
  }

  #measure(): OptionList["wants"] {
    const { options, guess } = this.#focus.question;
    const isLong = options.length > MOST_ROWS;
    const labels = Math.min(options.length, MOST_ROWS + 1);
    const sample = [...options.slice(0, MOST_ROWS).keys(), ...(isLong ? (guess?.picks.slice(0, 1) ?? []) : [])];
    const heights = sample.map((index) => this.#block(index, "").length);
    const compact = labels + Math.max(1, ...heights) - 1;
    return { labels, compact, full: isLong ? compact : heights.reduce((sum, height) => sum + height, 0) };
  }

  draw(height: number): PanelLine[] {
    const { q, question, row } = this.#focus;
    const { theme, memory } = this.#scene;
    const listed = this.#listed;
    const { full, compact } = this.wants;
    let lines: PanelLine[];
    if (listed.length === 0 && question.options.length > 0) {
      lines = [{ text: gutter(this.#scene, this.#focus, { focused: false }) + theme.fg("dim", WORDS.noMatch) }];
    } else if (question.options.length <= MOST_ROWS && height >= full) {
      lines = listed.flatMap((index) => this.#rows(index, this.#block(index, this.#filter)));
    } else {
      const at = listed.indexOf(row);
      const block = at < 0 ? [] : this.#block(row, this.#filter);
      // The focused option's text may push others of a long list out of sight, but not its nearest neighbours.
      const kept = Math.max(3, height - (compact - this.wants.labels), Math.ceil(height / 2));
      const room =
        height - (listed.length <= Math.min(height, MOST_ROWS) ? listed.length : Math.min(listed.length, kept));
      const extra = Math.max(0, Math.min(block.length - 1, room));
      const isCut = listed.length > height - extra;
      const count = height - extra - (isCut && height - extra > 2 ? 1 : 0);
      const position = memory.position(`list ${q}`);
      if (at >= 0) position.offset = Math.min(at, Math.max(position.offset, at - count + 1));
      position.offset = Math.max(0, Math.min(position.offset, listed.length - count));
      lines = listed
        .slice(position.offset, position.offset + count)
        .flatMap((index) =>
          index === row && extra > 0
            ? this.#rows(index, clipLines(theme, block, extra + 1, this.#textWidth))
            : this.#rows(index, [this.#summary(index)]),
        );
      const place = at < 0 ? `(${listed.length} options)` : `(${at + 1}/${listed.length})`;
      if (isCut) lines.push({ text: gutter(this.#scene, this.#focus, { focused: false }) + theme.fg("dim", place) });
    }
    return Array.from({ length: height }, (_, index) => lines[index] ?? BLANK);
  }

  #label(index: number, filter: string, longest: number): string {
    const { theme } = this.#scene;
    const { question, row } = this.#focus;
    const label = clip((question.options[index] as Option).label, longest);
    const isPicked = !question.multiple && this.#marked[0] === index;
    return (
      inline(theme, label, index === row ? "accent" : "text", filter) + (isPicked ? theme.fg("success", " ✓") : "")
    );
  }

  #comments(index: number): number {
    const { q } = this.#focus;
    return this.#scene.receipt.comments.filter(({ preview }) => preview?.q === q && preview.option === index).length;
  }

  #badge(index: number): string {
    const { theme } = this.#scene;
    const comments = this.#comments(index);
    return (
      (comments > 0 ? `  ${theme.fg("warning", plural(comments, "comment"))}` : "") +
      (this.#focus.question.guess?.picks.includes(index) ? `  ${theme.fg("success", WORDS.recommended)}` : "")
    );
  }

  /** An option in full: its label, the reason for the guess, and its description. */
  #block(index: number, filter: string): string[] {
    const { theme, memory } = this.#scene;
    const { q, question } = this.#focus;
    const details = memory.layout(`details ${q} ${index}`, () => {
      const description = question.options[index]?.description;
      return description ? wrap(inline(theme, clip(description, LONGEST), "muted"), this.#textWidth) : [];
    });
    const head = this.#label(index, filter, LONGEST) + this.#badge(index);
    const written = question.guess?.picks[0] === index ? question.guess.reason : undefined;
    const reason = written && theme.italic(inline(theme, clip(written, LONGEST), "success"));
    // The room for a pick's mark is kept free, so that picking does not change the height.
    if (
      reason &&
      visibleWidth(plainText(question.options[index]?.label ?? "") + this.#badge(index) + reason) + 4 <= this.#textWidth
    )
      return [`${head}${theme.fg("success", ",")} ${reason}`, ...details];
    const lines = visibleWidth(head) <= this.#textWidth ? [head] : wrap(head, this.#textWidth);
    return [...lines, ...(reason ? wrap(reason, this.#textWidth) : []), ...details];
  }

  /** An option on one line. */
  #summary(index: number): string {
    const description = this.#focus.question.options[index]?.description;
    const head = this.#label(index, this.#filter, this.#width * 2) + this.#badge(index);
    if (!description || visibleWidth(head) + 12 > this.#textWidth) return cut(head, this.#textWidth);
    const start = oneLine(plainText(description.slice(0, this.#width * 2)));
    return cut(`${head}  ${this.#scene.theme.fg("dim", start)}`, this.#textWidth);
  }

  #rows(index: number, texts: string[]): PanelLine[] {
    const { row } = this.#focus;
    const first = gutter(this.#scene, this.#focus, {
      focused: index === row,
      digit: index < 9 && !this.#filter ? index + 1 : undefined,
      ticked: this.#marked.includes(index),
    });
    const indent = " ".repeat(this.#width - this.#textWidth);
    const prefixed = texts.map((text, line) => (line === 0 ? first : indent) + text);
    return plainLines(prefixed, { from: 0, to: this.#width, click: { type: "choose", row: index } });
  }
}
