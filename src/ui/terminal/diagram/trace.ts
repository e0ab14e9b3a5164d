// Follows the lines of a drawing from box to box, as a reader does. Lines that touch or cross are one line.
import { visibleWidth } from "@earendil-works/pi-tui";
import type { Role, Span } from "lovely-mermaid";

interface Cell {
  x: number;
  y: number;
  glyph: string;
  role: Role;
}

/** The boxes that one line joins, each as its rows of text. */
export interface Wire {
  tails: string[][];
  heads: string[][];
  /** Whether any stretch of it is dotted. */
  hasDots: boolean;
}

/** Up, down, left and right, each with the glyphs that reach that way. The opposite of way `n` is way `n ^ 1`. */
const WAYS = [
  { dx: 0, dy: -1, glyphs: "│╎┃└┘╰╯┗┛├┤┣┫┴┻┼╋║╚╝╧╟╢" },
  { dx: 0, dy: 1, glyphs: "│╎┃┌┐╭╮┏┓├┤┣┫┬┳┼╋║╔╗╤╟╢" },
  { dx: -1, dy: 0, glyphs: "─╌━┐┘╮╯┓┛┤┫┬┴┳┻┼╋═╗╝╤╧╢" },
  { dx: 1, dy: 0, glyphs: "─╌━┌└╭╰┏┗├┣┬┴┳┻┼╋═╔╚╤╧╟" },
];

function cellsOf(row: Span[], y: number): Cell[] {
  const cells: Cell[] = [];
  for (const { text, role } of row)
    for (const glyph of text)
      for (let part = 0; part < visibleWidth(glyph); part++)
        cells.push({ x: cells.length, y, glyph: part === 0 ? glyph : "", role });
  return cells;
}

/** All that can be reached from `start`. */
function flood(start: Cell, next: (cell: Cell) => Cell[]): Cell[] {
  const found = new Set([start]);
  for (const cell of found) for (const each of next(cell)) found.add(each);
  return [...found];
}

function reaches(cell: Cell | undefined, way: number, role: Role = "edge"): boolean {
  return cell?.role === role && Boolean(WAYS[way]?.glyphs.includes(cell.glyph));
}

function isHead(cell: Cell | undefined): boolean {
  return cell?.role === "edge" && !WAYS.some(({ glyphs }) => glyphs.includes(cell.glyph));
}

export function wiresOf(rows: Span[][]): Wire[] {
  const grid = rows.map(cellsOf);
  const around = ({ x, y }: Cell): (Cell | undefined)[] => WAYS.map(({ dx, dy }) => grid[y + dy]?.[x + dx]);
  const borders = (cell: Cell): Cell[] => around(cell).filter((each): each is Cell => each?.role === "border");
  // A label may stand on a line that runs across.
  const ahead = (cell: Cell, way: number): Cell | undefined => {
    let next = around(cell)[way];
    while (way > 1 && next?.role === "edgeLabel") next = around(next)[way];
    return next;
  };
  const joined = (cell: Cell): Cell[] =>
    WAYS.flatMap((_, way) => {
      const next = ahead(cell, way);
      const [isOut, isBack] = [reaches(cell, way), reaches(next, way ^ 1)];
      return next && ((isOut && (isBack || isHead(next))) || (isBack && isHead(cell))) ? [next] : [];
    });
  const boxAt = (border: Cell): string[] => {
    const outline = flood(border, (cell) =>
      around(cell).filter(
        (next, way): next is Cell => reaches(cell, way, "border") && reaches(next, way ^ 1, "border"),
      ),
    );
    const [xs, ys] = [outline.map(({ x }) => x), outline.map(({ y }) => y)];
    const inside = grid.slice(Math.min(...ys) + 1, Math.max(...ys));
    return inside.map((row) =>
      row.slice(Math.min(...xs) + 1, Math.max(...xs)).reduce((text, { glyph }) => text + glyph, ""),
    );
  };
  const left = new Set(grid.flat().filter(({ role }) => role === "edge"));
  const wires: Wire[] = [];
  for (const start of left) {
    const cells = flood(start, joined);
    for (const cell of cells) left.delete(cell);
    const tails = cells.flatMap((cell) => borders(cell).filter((each) => reaches(cell, around(cell).indexOf(each))));
    const heads = cells.filter(isHead).flatMap((cell) => borders(cell).slice(0, 1));
    wires.push({
      tails: tails.map(boxAt),
      heads: heads.map(boxAt),
      hasDots: cells.some(({ glyph }) => /[╌╎]/.test(glyph)),
    });
  }
  return wires;
}
