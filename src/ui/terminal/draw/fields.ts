// The rows that hold text: the own answer, the note and Ask back.
import { basename } from "node:path";
import { visibleWidth } from "@earendil-works/pi-tui";
import { OWN_ROW } from "../../../core/rows.ts";
import { isSearch, isSearchable } from "../../../core/search.ts";
import { brief, clean, clip } from "../../../core/text.ts";
import type { Action, Focus, Mode } from "../view.ts";
import { clipLines, wrap } from "./lines.ts";
import { gutter } from "./options.ts";
import { type Line, plainLines, type Scene } from "./scene.ts";

/** A row that can be drawn at any height up to the one it wants. */
export interface Stretch {
  want: number;
  draw(height: number): Line[];
}

export const NOTHING: Stretch = { want: 0, draw: () => [] };

export function fixed(lines: Line[]): Stretch {
  return { want: lines.length, draw: (height) => lines.slice(0, height) };
}

interface TextRow {
  mode: Mode;
  prefix: string;
  text: string;
  placeholder: string;
  width: number;
  click: Action;
  isMuted?: boolean;
}

function textRow({ theme, view, field }: Scene, row: TextRow): Stretch {
  const from = visibleWidth(row.prefix);
  const width = row.width - from;
  const prefixed = (lines: string[]): string[] =>
    lines.map((line, index) => (index === 0 ? row.prefix : " ".repeat(from)) + line);
  if (view.mode !== row.mode || !field) {
    const text = theme.fg(row.isMuted ? "muted" : "text", clean(clip(row.text, 1000)));
    const lines = wrap(row.text ? text : row.placeholder, width);
    const zone = { from: 0, to: row.width, click: row.click };
    return {
      want: Math.min(lines.length, 3),
      draw: (height) => plainLines(prefixed(clipLines(theme, lines, height, width)), zone),
    };
  }
  const { lines, cursorLine, completions } = field.draw(width);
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

function ownPlaceholder({ theme }: Scene, { question, row }: Focus): string {
  const { guess, placeholder, freeform } = question;
  if (guess?.text) return `${theme.fg("muted", brief(guess.text, 300))}  ${theme.fg("success", "Recommended")}`;
  if (!freeform) return theme.fg("dim", "Type to search");
  const hint = placeholder ?? (isSearchable(question) ? "or search" : "");
  const isLit = row === OWN_ROW && question.options.length > 0;
  if (placeholder && question.options.length === 0) return theme.fg("dim", placeholder);
  return (
    theme.fg(isLit ? "accent" : "muted", "Type something") +
    (hint && theme.fg("dim", `${placeholder ? ":" : ","} ${hint}`))
  );
}

export function ownRow(scene: Scene, focus: Focus, width: number): Stretch {
  const { question, answer, row } = focus;
  if (!question.freeform && !isSearchable(question)) return NOTHING;
  const isFilter = (scene.view.mode === "text" && row !== OWN_ROW) || isSearch(question, answer);
  const ticked = question.freeform ? answer.text.trim() !== "" && !isFilter : undefined;
  return textRow(scene, {
    mode: "text",
    prefix: gutter(scene, focus, { focused: row === OWN_ROW, ticked }),
    text: answer.text,
    placeholder: ownPlaceholder(scene, focus),
    width,
    click: { type: "click", row: OWN_ROW },
    isMuted: !question.multiple && Boolean(answer.picks?.length),
  });
}

function labelled(scene: Scene, mode: "note" | "askBack", label: string, text: string, placeholder: string): Stretch {
  const { theme, view, width } = scene;
  const prefix = theme.fg(view.mode === mode ? "accent" : "muted", width < 24 ? `${label.charAt(0)}: ` : `${label}: `);
  return textRow(scene, {
    mode,
    prefix,
    text,
    placeholder: theme.fg("dim", placeholder),
    width,
    click: { type: mode },
  });
}

export function noteRow(scene: Scene, focus: Focus | undefined): Stretch {
  const text = focus ? focus.answer.note : scene.draft.note;
  if (!text && scene.view.mode !== "note" && !focus?.question.noteOpen) return NOTHING;
  const placeholder =
    scene.view.mode === "note" ? `on ${focus ? "this answer" : "the whole request"}` : "ctrl+n to add one";
  return labelled(scene, "note", "Note", text, placeholder);
}

export function askBackRow(scene: Scene): Stretch {
  const text = scene.draft.askBack;
  if (!text && scene.view.mode !== "askBack") return NOTHING;
  return labelled(scene, "askBack", "Ask back", text, "what do you need to know first?");
}

export function picturesRow({ theme }: Scene, focus: Focus | undefined): Stretch {
  const names = focus?.answer.images.map((path) => clean(basename(path))) ?? [];
  return names.length > 0 ? fixed([{ text: theme.fg("muted", `Pictures: ${names.join(", ")}`) }]) : NOTHING;
}
