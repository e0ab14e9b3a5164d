// Decides whether a whole text is Markdown, or else in which language it is code.
import { fitsDiff, startsDiff } from "./code.ts";
import { readFence } from "./fence.ts";
import { HEADING, ITEM } from "./markdown.ts";
import { alignmentsOf } from "./table.ts";

export const MARKDOWN = "markdown";

const FLOWCHART = /^(?:graph|flowchart) +(?:TD|TB|BT|LR|RL)(?:$|;| +\w.*--)/;
const DIAGRAM =
  /^(?:flowchart|(?:sequence|class|state|er|requirement)Diagram(?:-v2)?|gantt|journey|gitGraph(?: \w\w)?:?|mindmap|timeline|kanban|quadrantChart|xychart|C4[A-Z]\w+|[a-z]+-beta(?: horizontal)?|pie(?: +showData)?(?: +title .*)?)$/;
const EXTENSIONS = new Map([
  ...["md", "markdown", "mdx", "mdown"].map((extension) => [extension, MARKDOWN] as const),
  ["mmd", "mermaid"],
  ["txt", ""],
]);

const CODE_SPAN = /`[^`]+`/g;
const BOLD = /(?:^| )\*\*[\p{L}\p{N}`][^*]*\*\*(?![\w/])/u;
/** The end of a statement, or a drawing. */
const SURELY_CODE = /[{};]$|[\u2500-\u257f]/;
/** An operator, a flag, a variable, a call, a tag at the start, or columns. */
const LIKE_CODE = /[=|&]{2}|=>|\w ?= ?\S| \| |(?:^| )--?[a-z]|\$[a-z_{(]|\w\((?!s\))|^[<[]|\S {3,}\S|\t/i;
const SETTING = /^[a-z_][\w.-]*:(?: |$)/;
const FULL_STOP = /[\p{L}\p{N})"'%*][.!?…]$|[。！？]$/u;
/** Only so much of a line is looked at. */
const SAMPLE = 400;

function isDiagram(lines: string[]): boolean {
  const start = lines[0] === "---" ? lines.indexOf("---", 1) + 1 : 0;
  const [first = "", second] = lines.slice(start).filter((line) => line.trim() && !line.trimStart().startsWith("%%"));
  const opening = first.trim().slice(0, SAMPLE);
  return FLOWCHART.test(opening) || (second !== undefined && DIAGRAM.test(opening));
}

/** A diff without headers has both kinds of change, and nothing else. */
function isBareDiff(lines: string[]): boolean {
  const has = (change: RegExp): boolean => lines.some((line) => change.test(line));
  return has(/^\+(?![-+=])/) && has(/^-(?!-)/) && lines.every((line) => line === "" || fitsDiff(line));
}

/** The language of a text that announces it in its first lines. */
function announced(lines: string[]): string | undefined {
  const first = lines.findIndex((line) => line.trim() !== "");
  if (startsDiff(lines, first) && !lines.some((line) => line.startsWith("```"))) return "diff";
  if (lines[first]?.startsWith("#!/")) return "";
  return isDiagram(lines) ? "mermaid" : undefined;
}

function isSentence(text: string): boolean {
  const words = text.split(" ");
  const plainWords = words.filter((word) => /^\p{Ll}+[,.]?$/u.test(word)).length;
  if (/^[a-z]/.test(text)) return plainWords >= 6 && plainWords >= words.length * 0.8;
  if (/^[^\p{ASCII}]/u.test(text)) return true;
  return FULL_STOP.test(text) || (/^[A-Z][a-z]*[ :]/.test(text) && plainWords >= words.length / 2);
}

function isProse(line: string, index: number, lines: string[]): boolean {
  const text = line.trim().replace(/^> /, "");
  if (text === "" || text === "---" || HEADING.test(text)) return true;
  const marker = ITEM.exec(text)?.[0] ?? "";
  const body = text.slice(marker.length);
  if (SETTING.test(body) || LIKE_CODE.test(body)) return false;
  const goesOn = /^ /.test(line) || /^[a-z]/.test(body);
  return marker !== "" || isSentence(body) || (goesOn && FULL_STOP.test(body) && Boolean(lines[index - 1]));
}

export function contextLanguage(lines: string[]): string {
  return announced(lines) ?? MARKDOWN;
}

export function fileLanguage(path: string): string {
  const extension = /[^./\\]*$/.exec(path.slice(-SAMPLE))?.[0].toLowerCase() ?? "";
  return EXTENSIONS.get(extension) ?? extension;
}

/** Models send bare code, diffs and mock-ups as previews, so one is Markdown only where nothing else is likely. */
export function previewLanguage(lines: string[]): string {
  const language = announced(lines);
  if (language !== undefined) return language;
  if (lines.some((line) => /^ {0,3}[`~]/.test(line) && readFence(line))) return MARKDOWN;
  if (isBareDiff(lines) || lines.some((_, index) => startsDiff(lines, index))) return "diff";
  const isRule = (line: string, index: number): boolean =>
    line.includes("---") &&
    alignmentsOf(line) !== undefined &&
    /\w.*\||\|.*\w/.test(lines[index - 1]?.slice(0, SAMPLE) ?? "");
  if (lines.some(isRule)) return MARKDOWN;
  const samples = lines.map((line) => line.trimEnd().slice(0, SAMPLE).replace(CODE_SPAN, "…"));
  if (samples.some((line) => SURELY_CODE.test(line))) return "";
  return samples.some((line) => BOLD.test(line)) || samples.every(isProse) ? MARKDOWN : "";
}
