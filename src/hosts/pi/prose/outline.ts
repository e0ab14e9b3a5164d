// Groups a message's lines into lists, whether they are indented, lettered, headed or in a table.
import type { Line, Marker } from "./lines.ts";
import { asksIn, isAdvice } from "./sentence.ts";

export interface Item {
  line: Line;
  /** What stands under it. */
  inside: Node[];
}

export interface List {
  kind: Marker["kind"];
  items: Item[];
}

export type Node = Line | List;

/** So far may the next item be from the one before. */
const FURTHEST = 100;
const DEEPEST = 8;

export function isList(node: Node | undefined): node is List {
  return node !== undefined && "items" in node;
}

function asks({ text }: Line): boolean {
  return asksIn(text).length > 0;
}

function endsSection(line: Line, item: Line): boolean {
  return line.indent < item.indent || (line.heading !== undefined && line.heading <= (item.heading ?? 6));
}

/** Where the list goes on, or -1. Between bullets all is indented; between counted items anything may stand. */
function nextItem(lines: Line[], at: number): number {
  const item = lines[at] as Line;
  const { kind, style, place } = item.marker as Marker;
  for (let next = at + 1; next < Math.min(lines.length, at + FURTHEST); next++) {
    const line = lines[next] as Line;
    if (line.indent > item.indent) continue;
    // Questions go on from any higher number, however it is written.
    const isLater = kind === "question" && line.marker?.kind === kind && (line.marker.place ?? 0) > (place ?? 0);
    if (line.indent === item.indent && isLater) return next;
    if (line.indent === item.indent && line.marker?.style === style) {
      if (place === undefined || line.marker.place === place + 1) return next;
      // Markdown lets every item be "1.".
      return line.marker.place === place && lines.slice(at + 1, next).every(({ indent }) => indent > item.indent)
        ? next
        : -1;
    }
    if (place === undefined || endsSection(line, item)) return -1;
  }
  return -1;
}

/**
 * Where the last item ends. It has what is indented. If the first item runs on without indentation, so does the last,
 * up to the question or the advice that is about them all. Among questions, each has its own.
 */
function endOfLast(lines: Line[], at: number, first: Line[]): number {
  const item = lines[at] as Line;
  const runsOn = first.slice(1).some(({ indent }) => indent <= item.indent);
  // A lettered item is a choice, unless it heads a list of questions.
  const own = item.marker?.kind === "choice" ? first.slice(1).filter(({ marker }) => marker) : first;
  const isQuestion = item.marker?.kind === "question" || own.some(asks);
  let end = at + 1;
  for (let line = lines[end]; line; line = lines[++end]) {
    if (line.indent > item.indent) continue;
    if (!runsOn || endsSection(line, item) || line.marker?.style === item.marker?.style) break;
    if (!isQuestion && (asks(line) || isAdvice(line.text))) break;
  }
  return end;
}

export function outline(lines: Line[], depth = 0): Node[] {
  const nodes: Node[] = [];
  for (let at = 0; at < lines.length; ) {
    const line = lines[at] as Line;
    const starts = [at];
    if (line.marker && depth < DEEPEST)
      for (let next = nextItem(lines, at); next >= 0; next = nextItem(lines, next)) starts.push(next);
    // One item is no list, so what follows it stays beside it.
    if (!line.marker || starts.length === 1) {
      nodes.push(line);
      at++;
      continue;
    }
    const end = endOfLast(lines, starts.at(-1) as number, lines.slice(at, starts[1]));
    const items = starts.map((start, index) => ({
      line: lines[start] as Line,
      inside: outline(lines.slice(start + 1, starts[index + 1] ?? end), depth + 1),
    }));
    nodes.push({ kind: line.marker.kind, items });
    at = end;
  }
  return nodes;
}

/** The lines of these nodes, in order. */
export function flatten(nodes: Node[]): Line[] {
  return nodes.flatMap((node) =>
    isList(node) ? node.items.flatMap(({ line, inside }) => [line, ...flatten(inside)]) : [node],
  );
}
