// An assistant message as lines of prose, each with its depth and its marker. Code is left out.
import { type Block, LONGEST_PIECE, type Table } from "../../../core/document/blocks.ts";
import { readMarkdown } from "../../../core/document/markdown.ts";
import { recommendationIn } from "./marks.ts";
import { sentencesOf } from "./sentence.ts";

export interface Marker {
  /** `choice`: "a)", "(2)", "Option C". `question`: "Q1", "Question 2 of 4". `row`: a table's. */
  kind: "bullet" | "number" | "choice" | "question" | "row";
  /** Its place, from 1. Bullets and rows have none. */
  place?: number;
  /** How it is written. The items of one list have the same. */
  style: string;
}

export interface Line {
  text: string;
  indent: number;
  marker?: Marker;
  /** A heading's level. */
  heading?: number;
  isQuoted?: boolean;
  isTicked?: boolean;
}

const PICTOGRAM = String.raw`(?:\p{Extended_Pictographic}\ufe0f? *)?`;
const STOP = String.raw`(?:\*\*)? *(?:[:.)：—–-](?:\*\*)?(?: +|$|(?=\P{ASCII}))| |$)`;
const ROMAN = ["i", "ii", "iii", "iv", "v", "vi", "vii", "viii"];
/** What counts choices, other than a number. */
export const LETTER = `(?:[a-h]|${ROMAN.toReversed().join("|")})`;
const MARKERS: [Marker["kind"], RegExp][] = (
  [
    [
      "question",
      String.raw`[[(【]?(?:q|question|decision|问题|問題|質問|질문) ?#?(\d\d?)(?: ?(?:of|/) ?\d+)?[\]】]?${STOP}`,
    ],
    ["choice", String.raw`(?:option|approach|plan|choice|alternative|path|方案|案) ?([a-h]|\d)${STOP}`],
    [
      "choice",
      String.raw`(?:[([]?\d{0,2}(${LETTER})[)\]]|\d{0,2}(${LETTER})\.|([a-h])(?::| [—–-]|(?=\*\*))|[([](\d)[)\]])(?:\*\*)? +(?:[—–-] )?`,
    ],
    ["number", String.raw`(\d\d?)(?:[.)](?:\*\*)? +|\ufe0f?\u20e3 *|[、．])|([①-⑨]) *`],
  ] as const
).map(([kind, source]) => [kind, new RegExp(String.raw`^${PICTOGRAM}(?<bold>\*\*)?(?:${source})`, "iu")]);
const LETTER_IN_LINE = new RegExp(String.raw`(?<=^|[\s:])(?:\*\*)?(?:\((${LETTER}|[1-8])\)|([a-h])\))(?:\*\*)? `, "gi");
const OPTIONS_LINE = /^(?:\*\*)?(?:options|choices)(?::\*\*|\*\*:|:) (.{1,500}?)\.?$/i;
/** The head of a table that has an option in each column. */
const COMPARES_COLUMNS = /^(?:|aspect|criteri(?:a|on)|factor|dimension)$/i;
/** Among lettered rows, one that starts so stands for an own answer, which the form has anyway. */
const OWN_ANSWER = /^\W*(?:short|custom|other|free[ -]?(?:form|text)|your own)(?: answer)?\W*$/i;

export function placeOf(mark: string): number {
  return (
    Number(mark.normalize("NFKC")) || ROMAN.indexOf(mark.toLowerCase()) + 1 || mark.toLowerCase().charCodeAt(0) - 96
  );
}

/** Reads the markers that Markdown does not know. One of them counts before a bullet in front of it. */
function withMarker(line: Line): Line {
  for (const [kind, pattern] of MARKERS) {
    const match = pattern.exec(line.text);
    if (!match) continue;
    const [written, bold = "", ...marks] = match;
    const rest = line.text.slice(written.length);
    // "Option A is cheaper" speaks of an option, and does not begin one.
    if (/\w $/.test(written) && /^\p{Ll}/u.test(rest)) continue;
    const isStillBold = bold !== "" && !written.slice(written.indexOf("**") + 2).includes("**");
    const text = (isStillBold ? `**${rest}` : rest).replace(/^[—–:-] +/, "");
    const marker = {
      kind,
      place: placeOf(marks.find(Boolean) ?? ""),
      style: `${kind}${line.heading ?? ""}${isStillBold && kind === "number"}`,
    };
    return { ...line, text: text.replaceAll("*", "") === "" ? line.text : text, marker };
  }
  return line;
}

/** A line with "(a) …, (b) …" in it, as its text, a line for each choice, and what follows them. */
function withChoicesApart(line: Line): Line[] {
  const marks: RegExpExecArray[] = [];
  for (const match of line.text.matchAll(LETTER_IN_LINE))
    if (placeOf(match[1] ?? match[2] ?? "") === marks.length + 1) marks.push(match);
  const [first, last] = [marks[0], marks.at(-1)];
  if (!first || !last || first === last) return [withMarker(line)];
  const parts = marks.map((mark, at) => line.text.slice(mark.index + mark[0].length, marks[at + 1]?.index).trim());
  const [end = "", ...after] = sentencesOf(parts.pop() ?? "");
  const lead = line.text.slice(0, first.index).trim();
  // Choices inside a question stay in its text. Numbered questions on one line are no part of what leads to them.
  const isOneQuestion = /[?？]$/.test(end) && !/[?？]/.test(parts.join("")) && !/[?？]\W*$/.test(lead);
  const text = isOneQuestion ? line.text.slice(0, line.text.indexOf(end, last.index) + end.length) : lead;
  const own = withMarker({ ...line, text });
  const indent = line.indent + (lead && own.marker ? 1 : 0);
  const choices = [...parts, isOneQuestion ? end.slice(0, -1) : end].map(
    (part, at): Line => ({
      text: part.replace(/[,;]?(?: (?:or|and|[/|·]))?$/, ""),
      indent,
      marker: { kind: "choice", place: at + 1, style: "inline" },
    }),
  );
  return [...(lead ? [own] : []), ...choices, ...(after.length > 0 ? [{ text: after.join(" "), indent }] : [])];
}

/** "Options: Postgres / SQLite" as a line for each choice, unless these are lettered. */
function withOptionsApart(line: Line): Line[] {
  const listed = line.text.search(LETTER_IN_LINE) < 0 ? (OPTIONS_LINE.exec(line.text)?.[1] ?? "") : "";
  const labels = listed.split(/ [/|] /.test(listed) ? / [/|] / : /(?:,? or |, )(?![^()]*\))/);
  if (labels.length < 2) return [line];
  return labels.map((text, at) => ({
    text,
    indent: line.indent,
    marker: { kind: "choice", place: at + 1, style: "inline" },
  }));
}

function tableLines({ rows, indent }: Table & Block): Line[] {
  let cells = rows.map((row) => row.cells);
  const [top = []] = cells;
  if (COMPARES_COLUMNS.test(top[0] ?? "")) cells = top.map((_, column) => cells.map((row) => row[column] ?? ""));
  const [head = [], ...body] = cells;
  const markOf = ([cell = ""]: string[]): string | undefined =>
    /^\W*(?:option )?([a-h]|\d\d?)\W*$/i.exec(recommendationIn(cell).unmarked)?.[1];
  const isLettered = body.filter(markOf).length > 1;
  return body.flatMap((row): Line[] => {
    const [first = ""] = row;
    if (isLettered && OWN_ANSWER.test(first) && !row.join("").includes("?")) return [];
    const from = isLettered && (markOf(row) || !/\p{L}/u.test(first)) ? 1 : 0;
    const facts = row.flatMap((cell, column) => (column > from && cell ? [`${head[column]}: ${cell}`] : []));
    const kind = from && /\D/.test(markOf(row) ?? "") ? "choice" : "row";
    const { text } = withMarker({ text: row[from] ?? "", indent });
    const isTicked = recommendationIn(first).unmarked !== first;
    return [
      { text, indent, marker: { kind, style: "row" }, isTicked },
      ...facts.map((text) => ({ text, indent: indent + 1 })),
    ];
  });
}

function linesOf(block: Block): Line[] {
  const { indent } = block;
  if (block.kind === "table") return tableLines(block);
  if (block.kind === "heading") return withChoicesApart({ text: block.text, indent, heading: block.level });
  if (block.kind !== "prose") return [];
  const line = { text: block.text.trim(), indent, isQuoted: block.quotes > 0 };
  if (!block.marker) return withChoicesApart(line);
  const place = Number.parseInt(block.marker, 10);
  const marker: Marker = place >= 0 ? { kind: "number", place, style: "list" } : { kind: "bullet", style: "bullet" };
  return withChoicesApart({
    ...line,
    marker,
    isTicked: block.marker.includes("☑"),
    indent: indent - block.marker.length - 1,
  });
}

/** Joins the lines of a sentence that was wrapped. */
function unwrapped(blocks: Block[]): Block[] {
  const joined: Block[] = [];
  for (const block of blocks) {
    const last = joined.at(-1);
    const goesOn = block.kind === "prose" && !block.marker && /^\s*\p{Ll}(?![.):])/u.test(block.text);
    if (goesOn && last?.kind === "prose" && last.text.length < LONGEST_PIECE && /[\p{L},]$/u.test(last.text.slice(-2)))
      joined[joined.length - 1] = { ...last, text: `${last.text} ${block.text.trim()}` };
    else joined.push(block);
  }
  return joined;
}

/** Markers and choices are looked for only in the last `most` lines. */
export function proseLines(message: string, most: number): Line[] {
  return unwrapped(readMarkdown(message.split("\n")))
    .filter(({ kind }) => kind === "prose" || kind === "heading" || kind === "table")
    .flatMap((block, at, { length }) =>
      at < length - most && "text" in block
        ? { text: block.text, indent: 0 }
        : linesOf(block).flatMap(withOptionsApart),
    );
}
