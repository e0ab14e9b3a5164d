import { stripTerminalSequences, visibleWidth } from "@earendil-works/pi-tui";
import type { Alignment, Table, TableRow } from "../../../core/document/blocks.ts";
import { inline, wrap } from "../draw/lines.ts";
import type { Look } from "../look.ts";
import type { DrawnRow } from "./blocks.ts";

/** A column of prose is never narrower than this. */
const READABLE = 18;

function sum(numbers: number[]): number {
  return numbers.reduce((total, number) => total + number, 0);
}

function widest(texts: string[]): number {
  return texts.reduce((most, text) => Math.max(most, visibleWidth(text)), 1);
}

/** Widths that break no word and keep prose readable, if `room` allows any. */
function columnWidths(columns: string[][], room: number): number[] | undefined {
  const texts = columns.map((cells) => stripTerminalSequences(cells.join("\n")).replaceAll("\t", "  "));
  const full = texts.map((text) => widest(text.split("\n")));
  const least = texts.map((text, column) =>
    Math.max(widest(text.split(/[ \n]/)), Math.min(full[column] ?? 0, READABLE)),
  );
  const [spare, wanted] = [room - sum(least), sum(full) - sum(least)];
  if (spare < 0) return undefined;
  const share = wanted > spare ? spare / wanted : 1;
  return least.map((width, column) => width + Math.floor(((full[column] ?? 0) - width) * share));
}

function aligned(text: string, width: number, alignment: Alignment | undefined): string {
  const spare = Math.max(0, width - visibleWidth(text));
  const before = alignment === "right" ? spare : alignment === "center" ? Math.floor(spare / 2) : 0;
  return " ".repeat(before) + text + " ".repeat(spare - before);
}

function drawGrid({ theme }: Look, rows: TableRow[], alignments: Alignment[], widths: number[]): DrawnRow[] {
  const bar = theme.fg("borderMuted", "│");
  const border = ([left, middle, right]: string): string =>
    theme.fg("borderMuted", `${left}${widths.map((width) => "─".repeat(width + 2)).join(middle)}${right}`);
  const drawn = rows.map(({ cells }) => {
    const wrapped = widths.map((width, column) => wrap(cells[column] ?? "", width));
    return Array.from({ length: Math.max(...wrapped.map((cell) => cell.length)) }, (_, index) => {
      const texts = widths.map((width, column) => aligned(wrapped[column]?.[index] ?? "", width, alignments[column]));
      return `${bar} ${texts.join(`\x1b[0m ${bar} `)}\x1b[0m ${bar}`;
    });
  });
  const isRuled = drawn.some((texts) => texts.length > 1);
  return rows.flatMap(({ line }, index) => {
    const texts = drawn[index] ?? [];
    if (index === 0) texts.unshift(border("┌┬┐"));
    if (index === rows.length - 1) texts.push(border("└┴┘"));
    else if (index === 0 || isRuled) texts.push(border("├┼┤"));
    return texts.map((text) => ({ text, from: line, to: line }));
  });
}

/** A table that is too wide for a grid: each row is a record, with a line for each cell. */
function drawRecords({ theme }: Look, [head, ...body]: TableRow[], width: number): DrawnRow[] {
  const names = head?.cells ?? [];
  const records = body.length > 0 ? body : [{ line: head?.line ?? 0, cells: [] }];
  return records.flatMap(({ line, cells }) => {
    const fields = Array.from({ length: Math.max(names.length, cells.length) }, (_, column) => {
      const name = names[column] ? `${names[column]}${theme.fg("dim", ":")} ` : "";
      return wrap(name + (cells[column] ?? ""), width - 2);
    }).flat();
    return fields.map((field, index) => {
      const edge = fields.length === 1 ? "─" : index === 0 ? "┌" : index === fields.length - 1 ? "└" : "│";
      return { text: `${theme.fg("borderMuted", edge)} ${field}`, from: line, to: line };
    });
  });
}

export function drawTable(look: Look, table: Table, width: number): DrawnRow[] {
  const { theme } = look;
  const rows = table.rows.map(({ line, cells }, index) => {
    const painted = cells.map((cell) => cell && inline(theme, cell, "text"));
    return { line, cells: index === 0 ? painted.map((cell) => cell && theme.bold(cell)) : painted };
  });
  const columns = table.alignments.map((_, column) => rows.map(({ cells }) => cells[column] ?? ""));
  const widths = columnWidths(columns, width - 3 * columns.length - 1);
  return widths ? drawGrid(look, rows, table.alignments, widths) : drawRecords(look, rows, width);
}
