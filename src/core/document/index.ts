// The ways in: each kind of text that a request holds, as blocks.
import { promptText } from "../background.ts";
import { lacks, whereText } from "../stops/limits.ts";
import type { Form } from "../types.ts";
import { type Block, GAP, OUTSIDE, pieces, sourceLines, UNNESTED } from "./blocks.ts";
import { contextLanguage, fileLanguage, MARKDOWN, previewLanguage } from "./classify.ts";
import { codeBlocks } from "./code.ts";
import { readMarkdown } from "./markdown.ts";

function read(source: string, languageOf: (lines: string[]) => string): Block[] {
  if (source === "") return [];
  const lines = sourceLines(source);
  const language = languageOf(lines);
  return language === MARKDOWN ? readMarkdown(lines) : codeBlocks(lines, 1, language, UNNESTED);
}

export function markdownBlocks(source: string): Block[] {
  return read(source, contextLanguage);
}

export function previewBlocks(source: string): Block[] {
  return read(source, previewLanguage);
}

/** Blocks that stand beside a document: they have no line numbers, and take no comments. */
export function outside(blocks: Block[]): Block[] {
  const unnumbered = <Row>(rows: Row[]): Row[] => rows.map((row) => ({ ...row, line: 0 }));
  return blocks.map((block) => ({
    ...block,
    ...OUTSIDE,
    ...("lines" in block && { lines: unnumbered(block.lines) }),
    ...("rows" in block && { rows: unnumbered(block.rows) }),
  }));
}

/** Text in which no line starts a block, to stand beside a document. */
export function lineBlocks(kind: "prose" | "heading" | "caption" | "warning", text: string | undefined): Block[] {
  const lines = text ? text.split("\n").flatMap(pieces) : [];
  return lines.map((line) => ({
    ...(kind === "heading" ? { kind, level: 2 } : { kind }),
    text: line,
    ...OUTSIDE,
    ...UNNESTED,
  }));
}

function quoteBlocks(text: string | undefined): Block[] {
  return text ? outside(markdownBlocks(text.replace(/^/gm, "> "))) : [];
}

/**
 * The blocks under a command, what was said before, and the name of the context's file or why that is not shown.
 * A file is what the question is about, so the reason follows it and cannot push it out of sight.
 */
export function underHead(form: Form, blocks: Block[]): Block[] {
  const { contextFile, contextError, reply, command, reason } = form;
  const why = [...lineBlocks("caption", promptText(form)), ...quoteBlocks(reason?.said)];
  const groups = [
    lineBlocks("warning", whereText(form)),
    command ? outside(codeBlocks(command.split("\n"), 1, "", UNNESTED)) : [],
    [...(contextFile ? [] : why), ...quoteBlocks(reply)],
    [...lineBlocks("warning", contextError), ...lineBlocks("caption", contextFile), ...blocks],
    contextFile ? why : [],
  ];
  return groups.filter(({ length }) => length > 0).flatMap((group, index) => (index > 0 ? [GAP, ...group] : group));
}

/** The whole context under its head. `above` stands between the two. */
export function contextBlocks(form: Form, above: Block[] = []): Block[] {
  const { context = "", contextFile } = form;
  const blocks = contextFile ? read(context, () => fileLanguage(contextFile)) : markdownBlocks(context);
  return underHead(form, above.concat(lacks(form, "comments") ? outside(blocks) : blocks));
}

/**
 * A question's text is drawn with inline marks only. Where it holds a heading, a table, code or a diagram, the
 * paragraph that asks stays the question, and the rest becomes its detail.
 */
export function splitQuestion(text: string): { question: string; detail?: string } {
  if (!text.includes("\n")) return { question: text };
  const lines = text.split("\n");
  const blocks = readMarkdown(lines);
  if (blocks.every(({ kind }) => kind === "prose" || kind === "gap")) return { question: text };
  const plain = blocks.filter((block) => block.kind === "prose" && block.indent + block.quotes === 0);
  const headings = blocks.filter(({ kind }) => kind === "heading");
  const asks = ({ from }: Block): boolean => /[?？؟]/.test(lines[from - 1] ?? "");
  const chosen = plain.findLast(asks) ?? headings.findLast(asks) ?? plain[0] ?? headings[0];
  if (!chosen) return { question: "What is your answer?", detail: text };
  let { from, to } = chosen;
  if (chosen.kind === "prose") {
    const plainLines = new Set(plain.map((block) => block.from));
    while (plainLines.has(from - 1)) from--;
    while (plainLines.has(to + 1)) to++;
  }
  const question = chosen.kind === "heading" ? chosen.text : lines.slice(from - 1, to).join("\n");
  const detail = lines
    .toSpliced(from - 1, to - from + 1)
    .join("\n")
    .replace(/^\n+/, "")
    .trimEnd();
  return detail ? { question: question.trim(), detail } : { question: question.trim() };
}
