import type { JSX } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { errorText } from "../../core/text.ts";
import { sourceWithError } from "./fallback.ts";

/** Markdown, drawn by a chunk that loads after the first paint. If that fails, the source is shown. */
export function Markdown({ source, dark }: { source: string; dark: boolean }): JSX.Element {
  const ref = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    const target = ref.current;
    let current = true;
    requestAnimationFrame(async () => {
      try {
        const { drawMarkdown } = await import("./markdown.ts");
        if (current && target) drawMarkdown(target, source, dark);
      } catch (error) {
        if (current) target?.replaceChildren(sourceWithError(source, `This could not be drawn: ${errorText(error)}`));
      }
    });
    return () => {
      current = false;
    };
  }, [source, dark]);
  return <div ref={ref} class="markdown" />;
}
