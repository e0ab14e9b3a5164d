// Code, diffs and diagrams: text that is never read as Markdown.
import { type Block, type CodeLine, linesOf, MOST_LINES, type Nesting, pieces, runs } from "./blocks.ts";

/** Laying out a larger diagram would hold up the keyboard. */
const LARGEST_DIAGRAM = 20_000;
const FEWEST_LINES = 40;
const CLOSERS: Record<string, string> = { '"""': '"""', "'''": "'''", "`": "`", "/*": "*/", "<!--": "-->" };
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

/**
 * How many lines the diff that starts at `lineAt(0)` takes. It goes on past empty lines, which editors strip of their
 * space, unless its hunk has just as many lines as it announced and a list follows.
 */
export function diffLength(lineAt: (index: number) => string | undefined): number {
  let [end, owed] = [0, Number.NaN];
  for (let index = 0, line = lineAt(0); line !== undefined; line = lineAt(++index)) {
    if (line.trim() === "") continue;
    if (!fitsDiff(line) || (index > end && owed === 0 && /^(?:- |---+$)/.test(line))) break;
    const counts = /^@@ -\d+(?:,(\d+))? \+\d+(?:,(\d+))? @@/.exec(line);
    if (counts) owed = Number(counts[1] ?? 1) + Number(counts[2] ?? 1);
    else if (!line.startsWith("\\")) owed -= 2 * (index - end) + (line.startsWith(" ") ? 2 : 1);
    end = index + 1;
  }
  return end;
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

/** Each block is coloured by itself, so long code is cut only where no string or comment of several lines is open. */
function codeRuns(lines: CodeLine[]): CodeLine[][] {
  const sizeOf = ({ text }: CodeLine): number => text.length;
  if (lines.length <= MOST_LINES) return runs(lines, sizeOf);
  let closer: string | undefined;
  return runs(lines, sizeOf, ({ text }, count) => {
    if (count === 1) closer = undefined;
    for (const [mark] of text.matchAll(/\\.|"""|'''|`|(?<!\S)\/\*|\*\/|<!--|-->/g)) {
      closer = mark === closer ? undefined : (closer ?? CLOSERS[mark]);
    }
    return count >= FEWEST_LINES && closer === undefined;
  });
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
  const blocks = codeRuns(lines).map(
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
