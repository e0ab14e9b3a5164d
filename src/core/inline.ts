// The inline Markdown of every text: questions, labels, descriptions and documents. These are full of code that a real
// Markdown parser would eat (`__init__.py`, `List<T>`, `*.ts`, `C:\*`), so only marks around whole words count.

export interface Span {
  text: string;
  style?: "code" | "bold" | "italic" | "strike" | "link";
  href?: string;
}

/** Scripts that put no space between words may have a mark anywhere. */
const OPENS = String.raw`(?<![^\s(["'\P{ASCII}])`;
const CLOSES = String.raw`(?=$|[\s)\]"',:;!?\P{ASCII}]|\.(?!\w))`;
/** Stars around a path or a file's name are a glob's, and around a list or an assignment a pointer's. */
const NO_PATH = String.raw`(?![^*\n]{0,500}?(?:[/\\_,;=]|\w\.\w))`;
/** Bold may hold a star only in code. */
const IN_BOLD = "(?:`[^`\\n]{1,200}`|[^*`\\n])";
const MARKS = [
  "(?<!`)(?<ticks>``?)(?!`)(?<code>[^\\n]{1,500}?)(?<!`)\\k<ticks>(?!`)",
  String.raw`${OPENS}(?<stars>\*{2,3})(?![\s/])(?<bold>${IN_BOLD}{1,500})(?<![\s/\\])\k<stars>(?![\w*/]|\.\w)`,
  String.raw`${OPENS}(?<!\w[([])\*${NO_PATH}(?<italic>[\p{L}\p{N}](?:[^*\n]{0,500}[^\s*])?)(?<![-(=])\*${CLOSES}`,
  String.raw`${OPENS}~~(?<strike>[^\s~](?:[^~\n]{0,500}[^\s~])?)~~`,
  String.raw`${OPENS}!?\[(?<link>[^[\]\n]{1,200})\]\((?<href>(?:https?://|mailto:)[^\s()]{1,500})\)`,
].join("|");
/** Its classes of Unicode take a while to compile, so it is made when it is first needed. */
let marks: RegExp | undefined;
const HAS_MARK = /[`*~[]/;
const STYLES = ["code", "bold", "italic", "strike", "link"] as const;

export function inlineSpans(text: string): Span[] {
  if (!HAS_MARK.test(text)) return text ? [{ text }] : [];
  marks ??= new RegExp(MARKS, "gu");
  const spans: Span[] = [];
  let end = 0;
  for (const match of text.matchAll(marks)) {
    if (match.index > end) spans.push({ text: text.slice(end, match.index) });
    const groups = match.groups ?? {};
    const style = STYLES.find((name) => groups[name] !== undefined) ?? "code";
    const inner = groups[style] ?? "";
    const parts = style === "code" ? [{ text: inner }] : inlineSpans(inner);
    spans.push(...parts.map((part) => ({ style, ...(groups.href && { href: groups.href }), ...part })));
    end = match.index + match[0].length;
  }
  if (end < text.length) spans.push({ text: text.slice(end) });
  return spans;
}

/** The text as it reads once its marks are drawn. */
export function plainText(text: string): string {
  if (!HAS_MARK.test(text)) return text;
  return inlineSpans(text)
    .map((span) => span.text)
    .join("");
}
