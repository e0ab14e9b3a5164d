import type { JSX } from "preact";
import { matchedSpans } from "../../../../core/search.ts";

const TAGS = { code: "code", bold: "strong", italic: "em", strike: "s", link: "span" } as const;

/** A line of inline Markdown, with what matches `query` highlighted. */
export function Inline({ text, query }: { text: string; query?: string }): JSX.Element {
  const spans = matchedSpans(text, query).map((span, index) => {
    const runs = span.runs.map((run, at) => (run.isMatch ? <mark key={at}>{run.text}</mark> : run.text));
    const Tag = span.style && TAGS[span.style];
    const content = Tag ? <Tag>{runs}</Tag> : runs;
    if (!span.href) return content;
    return (
      <a key={index} href={span.href} target="_blank" rel="noreferrer">
        {content}
      </a>
    );
  });
  return <>{spans}</>;
}
