import { type Alignment, type Block, LONGEST_PIECE, linesOf, type Nesting, runs, type TableRow } from "./blocks.ts";

const MOST_COLUMNS = 50;
/** A bar divides cells unless it is escaped or stands in code. */
const TOKEN = /\\\||`[^`]{1,500}`(?!\w)|\||[^\\`|]+|./gs;
/** The only way to break a line in a cell. With a space on both sides, the tag is being talked about. */
const BREAK = /(?<! )<br ?\/?>|<br ?\/?>(?! )/gi;

/** The cells of a line that can be a table's row. */
export function cellsOf(line: string): string[] | undefined {
  if (line.length > LONGEST_PIECE || !line.includes("|")) return undefined;
  const cells = [""];
  for (const token of line.trim().match(TOKEN) ?? []) {
    if (token === "|") cells.push("");
    else cells[cells.length - 1] += (token.startsWith("`") ? token : token.replace(BREAK, "\n")).replaceAll("\\|", "|");
  }
  if (cells.length === 1) return undefined;
  if (cells[0] === "") cells.shift();
  if (cells.at(-1) === "") cells.pop();
  return cells.length > 0 && cells.length <= MOST_COLUMNS ? cells.map((cell) => cell.trim()) : undefined;
}

/** The columns' alignments, if this is the line under a table's head. */
export function alignmentsOf(line: string): Alignment[] | undefined {
  const cells = /^[-:| \t]+$/.test(line) ? cellsOf(line) : undefined;
  if (!cells?.every((cell) => /^:?-+:?$/.test(cell))) return undefined;
  return cells.map((cell) => (!cell.endsWith(":") ? "left" : cell.startsWith(":") ? "center" : "right"));
}

/** A row with more cells than the head widens the table, so that no cell is dropped. */
export function tableBlocks(head: TableRow, given: Alignment[], body: TableRow[], nesting: Nesting): Block[] {
  const parts = body.length > 0 ? runs(body, ({ cells }) => cells.join("").length) : [[]];
  return parts.map((part, index) => {
    const rows = [index === 0 ? head : { ...head, line: 0 }, ...part];
    const length = Math.max(...rows.map(({ cells }) => cells.length));
    const alignments = Array.from({ length }, (_, column) => given[column] ?? "left");
    return { kind: "table", alignments, rows, ...linesOf(index === 0 ? rows : part), ...nesting };
  });
}
