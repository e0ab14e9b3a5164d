// Code, diffs and diagrams: text that is never read as Markdown.
import { type Block, type CodeLine, linesOf, type Nesting, pieces, runs } from "./blocks.ts";

/** Laying out a larger diagram would hold up the keyboard. */
const LARGEST_DIAGRAM = 20_000;
const DIFF_HEADER = /^(?:@@|diff |index |\\ |(?:new|deleted) file mode |rename (?:from|to) |similarity index )/;

function isFileHeader(lines: string[], index: number): boolean {
  return Boolean(lines[index]?.startsWith("--- ") && lines[index + 1]?.startsWith("+++ "));
}

/** Whether a diff surely begins at this line. */
export function startsDiff(lines: string[], index: number): boolean {
  return /^(?:@@ [^@]{0,80}@@|diff --git )/.test(lines[index] ?? "") || isFileHeader(lines, index);
}

export function fitsDiff(line: string): boolean {
  return /^[-+ ]/.test(line) || DIFF_HEADER.test(line);
}

function changeAt(lines: string[], index: number): CodeLine["change"] {
  const line = lines[index] ?? "";
  if (DIFF_HEADER.test(line) || isFileHeader(lines, index) || isFileHeader(lines, index - 1)) return "meta";
  if (line.startsWith("+")) return "added";
  return line.startsWith("-") ? "removed" : "kept";
}

/** A Mermaid pie shows only rounded shares unless it is told to show its values. */
export function withPieValues(diagram: string): string {
  return diagram.replace(/^( *pie)(?=$| +title )(?!\s*showData)/m, "$1 showData");
}

/** The blocks for lines of one language, of which the first is source line `first`. */
export function codeBlocks(texts: string[], first: number, language: string, nesting: Nesting): Block[] {
  const isDiff = language === "diff" || language === "patch";
  const lines = texts.flatMap((whole, index) => {
    const change = isDiff ? changeAt(texts, index) : undefined;
    return pieces(whole).map((text): CodeLine => ({ line: first + index, text, change }));
  });
  if (language === "mermaid" && lines.length === texts.length && texts.join("\n").length <= LARGEST_DIAGRAM) {
    return [{ kind: "diagram", lines, ...linesOf(lines), ...nesting }];
  }
  const blocks = runs(lines, ({ text }) => text.length).map(
    (run, index): Block => ({
      kind: "code",
      language: isDiff ? "diff" : language,
      lines: run,
      continues: index > 0,
      ...linesOf(run),
      ...nesting,
    }),
  );
  if (language !== "mermaid") return blocks;
  return [
    { kind: "warning", text: "This diagram is too large to draw.", from: first, to: first, ...nesting },
    ...blocks,
  ];
}
