// A message as lines of prose, each with the mark that counts it in a list.
import type { Block } from "../document/blocks.ts";
import { readMarkdown } from "../document/markdown.ts";

interface Mark {
  /** `choice`: "a)", "B." and "Option 3:". */
  kind: "bullet" | "box" | "number" | "choice";
  /** From 1. Bullets and boxes have none. */
  place?: number;
}

export interface ProseLine {
  /** `other` is code, a table or a quotation. Only the last two have text. */
  kind: "prose" | "heading" | "other";
  /** Without its mark. */
  text: string;
  /** The column of its mark, or of its text if it has none. */
  indent: number;
  mark?: Mark;
  followsGap?: boolean;
}

const CHOICE = /^(\*\*)?(?:option ([a-h1-9])(?:\*\*)?(?:[:.)]| [—–-])|\(?([a-h])[.)])(?:\*\*)? +(?:[—–-] )?/i;
const CODE_OR_ADDRESS = /`[^`]*`|\bhttps?:\/\/\S*[^\s?]/g;

function markOf(marker: string): Mark {
  const place = Number.parseInt(marker, 10);
  if (/[☐☑]/.test(marker)) return { kind: "box" };
  return place >= 0 ? { kind: "number", place } : { kind: "bullet" };
}

/** A choice's mark counts before a bullet in front of it. */
function withChoiceMark(line: ProseLine): ProseLine {
  const [written, bold, named, lettered] = CHOICE.exec(line.text) ?? [];
  const sign = named ?? lettered;
  if (!written || !sign || line.mark?.kind === "box") return line;
  const isStillBold = bold && written.split("**").length === 2;
  const mark: Mark = { kind: "choice", place: Number(sign) || Number.parseInt(sign, 36) - 9 };
  return { ...line, text: (isStillBold ? "**" : "") + line.text.slice(written.length), mark };
}

function lineOf(block: Block, at: number, blocks: Block[]): ProseLine[] {
  const { indent } = block;
  if (block.kind === "gap" || block.kind === "rule") return [];
  if (block.kind === "table")
    return [{ kind: "other", text: block.rows.flatMap((row) => row.cells).join(" "), indent }];
  if (block.kind !== "prose" && block.kind !== "heading") return [{ kind: "other", text: "", indent }];
  const line: ProseLine = {
    kind: block.kind,
    text: block.text.trim(),
    indent,
    followsGap: blocks[at - 1]?.kind === "gap",
  };
  if (block.quotes > 0) return [{ ...line, kind: "other" }];
  if (block.kind === "heading" || !block.marker) return [withChoiceMark(line)];
  return [withChoiceMark({ ...line, mark: markOf(block.marker), indent: indent - block.marker.length - 1 })];
}

export function proseLines(message: string): ProseLine[] {
  return readMarkdown(message.split("\n")).flatMap(lineOf);
}

/** The line's sentences, without emphasis, and with a stand-in for each piece of code and each address. */
export function sentencesOf({ text }: ProseLine): string[] {
  return text
    .replace(CODE_OR_ADDRESS, "…")
    .replaceAll("*", "")
    .split(/(?<=[.!?؟]) +|(?<=[。！？])(?!$)/);
}

export function hasQuestionMark(sentence: string): boolean {
  return /[?？؟]/.test(sentence);
}
