// The inline Markdown of every text: questions, labels, descriptions and documents. These are full of code that a real
// Markdown parser would eat (`__init__.py`, `List<T>`, `*.ts`, `C:\*`), so only marks around whole words count.

export interface InlineSpan {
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
const ITALIC = String.raw`${NO_PATH}[\p{L}\p{N}](?:[^*\n]{0,500}[^\s*])?(?<![-(=])`;
/** A pair of marks that touches such a script anywhere may also touch a Latin word. A power, as in 2**8, is none. */
const TIGHT = String.raw`(?<![*/\\])(?!(?<=\d)\*+\d)(?:(?<=\P{ASCII})|(?=\*+(?:\P{ASCII}|[^*\n]{1,500}(?:\P{ASCII}\*|\*+\P{ASCII}))))`;
const MARKS = [
  "(?<!`)(?<ticks>``?)(?!`)(?<code>[^\\n]{1,500}?)(?<!`)\\k<ticks>(?!`)",
  String.raw`${OPENS}(?<stars>\*{2,3})(?![\s/])(?<bold>${IN_BOLD}{1,500})(?<![\s/\\])\k<stars>(?![\w*/]|\.\w)`,
  String.raw`(?=\*\*)${TIGHT}(?<tight>\*{2,3})(?![\s/])(?<tightBold>${IN_BOLD}{1,500})(?<![\s/\\([])\k<tight>(?![*/])`,
  String.raw`${OPENS}(?<!\w[([])\*(?<italic>${ITALIC})\*${CLOSES}`,
  String.raw`(?<![*/\\\d])\*(?=\P{ASCII})(?<tightItalic>${ITALIC})(?<=\P{ASCII})\*(?![*/\d])`,
  String.raw`(?:${OPENS}|(?=~~\P{ASCII}))~~(?<strike>[^\s~](?:[^~\n]{0,500}[^\s~])?)~~`,
  String.raw`${OPENS}!?\[(?<link>[^[\]\n]{1,200})\]\((?<href>(?:https?://|mailto:)[^\s()]{1,500})\)`,
  String.raw`${OPENS}!\[(?<picture>[^[\]\n]{0,200})\]\((?<path>[^\n()]{1,500})\)`,
  // Stars inside a Latin word stay as typed, and must not pair with later ones.
  String.raw`(?<=[a-z])\*\*\w{1,500}\*\*`,
].join("|");
const MARK = new RegExp(MARKS, "gu");
const HAS_MARK = /[`*~[]/;
/** The style of each group of `MARKS` that holds marked text. */
const STYLES = Object.entries({
  bold: "bold",
  tightBold: "bold",
  italic: "italic",
  tightItalic: "italic",
  strike: "strike",
  link: "link",
} as const);

function spansOf({ 0: typed, groups = {} }: RegExpExecArray): InlineSpan[] {
  const { code, href, picture, path } = groups;
  if (code) return [{ style: "code", text: code }];
  // A page cannot open a file of the project, so its picture is named.
  if (path) return [{ text: picture ? `Picture: ${picture}, ` : "Picture: " }, { style: "code", text: path }];
  const [group, style] = STYLES.find(([name]) => groups[name] !== undefined) ?? [];
  if (!group) return [{ text: typed }];
  return inlineSpans(groups[group] ?? "").map((part) => ({ style, ...(href && { href }), ...part }));
}

export function inlineSpans(text: string): InlineSpan[] {
  if (!HAS_MARK.test(text)) return text ? [{ text }] : [];

  const spans: InlineSpan[] = [];
  let end = 0;
  for (const match of text.matchAll(MARK)) {
    if (match.index > end) spans.push({ text: text.slice(end, match.index) });
    spans.push(...spansOf(match));
    end = match.index + match[0].length;
  }
  if (end < text.length) spans.push({ text: text.slice(end) });
  return spans;
}

/** The text as it reads once its marks are drawn. */
export function plainText(text: string): string {
  return inlineSpans(text)
    .map((span) => span.text)
    .join("");
}
