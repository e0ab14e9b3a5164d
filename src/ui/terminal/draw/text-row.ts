// A row that holds text, with the editor in it while it has the cursor.
import { visibleWidth } from "@earendil-works/pi-tui";
import type { Action } from "../../../core/reduce/step.ts";
import { clean, clip } from "../../../core/text.ts";
import type { FieldName } from "../../../core/types.ts";
import { WORDS } from "../../../core/words.ts";
import { clipLines, wrap } from "./lines.ts";
import { type PanelLine, plainLines, type Scene } from "./scene.ts";

/** A row that can be drawn at any height up to the one it wants. */
export interface ElasticRow {
  want: number;
  draw(height: number): PanelLine[];
}

export const NOTHING: ElasticRow = { want: 0, draw: () => [] };

export function fixed(lines: PanelLine[]): ElasticRow {
  return { want: lines.length, draw: (height) => lines.slice(0, height) };
}

interface TextRow {
  field: FieldName;
  prefix: string;
  text: string;
  placeholder: string;
  width: number;
  click: Action;
  /** The text is kept, and will not be sent. */
  isUnsent?: boolean;
}

export function textRow({ theme, field, editor }: Scene, row: TextRow): ElasticRow {
  const prefix = row.prefix + (row.isUnsent ? theme.fg("warning", `(${WORDS.notSent}) `) : "");
  const from = Math.min(visibleWidth(prefix), row.width - 3);
  const width = row.width - from;
  const prefixed = (lines: string[]): string[] =>
    lines.map((line, index) => (index === 0 ? prefix : " ".repeat(from)) + line);
  if (field !== row.field || !editor) {
    const shown = row.text.trim()
      ? theme.fg(row.isUnsent ? "dim" : "text", clean(clip(row.text, 1000)))
      : row.placeholder;
    const lines = wrap(shown, width);
    const zone = { from: 0, to: row.width, click: row.click };
    return {
      want: Math.min(lines.length, 3),
      draw: (height) => plainLines(prefixed(clipLines(theme, lines, height, width)), zone),
    };
  }
  const { lines, cursorLine, completions } = editor.draw(width);
  if (row.text === "") lines[0] += row.placeholder;
  return {
    want: lines.length + completions.length,
    draw(height) {
      const count = Math.min(lines.length, Math.max(1, height - completions.length), height);
      const start = Math.max(0, cursorLine - count + 1);
      return prefixed([...lines.slice(start, start + count), ...completions.slice(0, height - count)]).map(
        (text, index) => ({
          text,
          zones: [{ from, to: row.width, fieldLine: index < count ? start + index : lines.length + 1 + index - count }],
        }),
      );
    },
  };
}
