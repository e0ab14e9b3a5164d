import type { JSX } from "preact";
import { inlineSpans, plainText } from "../../../../core/inline.ts";
import { matchedPositions } from "../../../../core/search.ts";

const TAGS = { code: "code", bold: "strong", italic: "em", strike: "s", link: "span" } as const;

/** `text` in runs, with those marked that hold matched positions. It begins at `start` in the whole. */
function marked(text: string, start: number, positions: Set<number>): (string | JSX.Element)[] {
  if (positions.size === 0) return [text];
  const runs: (string | JSX.Element)[] = [];
  for (let from = 0, to = 1; to <= text.length; to++) {
    const matched = positions.has(start + from);
    if (to < text.length && positions.has(start + to) === matched) continue;
    runs.push(matched ? <mark>{text.slice(from, to)}</mark> : text.slice(from, to));
    from = to;
  }
  return runs;
}

/** A line of inline Markdown, with what matches `query` highlighted. */
export function Inline({ text, query }: { text: string; query?: string }): JSX.Element {
  const positions = query ? matchedPositions(plainText(text), query) : new Set<number>();
  let start = 0;
  const spans = inlineSpans(text).map((span) => {
    const runs = marked(span.text, start, positions);
    start += span.text.length;
    const Tag = span.style && TAGS[span.style];
    const content = Tag ? <Tag>{runs}</Tag> : runs;
    if (!span.href) return content;
    return (
      <a key={start} href={span.href} target="_blank" rel="noreferrer">
        {content}
      </a>
    );
  });
  return <>{spans}</>;
}
