import type { JSX } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { errorText } from "../../../../core/text.ts";
import { sourceWithError } from "./fallback.ts";

let chunk: Promise<typeof import("./markdown.ts")> | undefined;

function afterPaint(): Promise<void> {
  return new Promise((resolve) => requestAnimationFrame(() => requestAnimationFrame(() => resolve())));
}

/** Markdown, drawn by a chunk that loads after the first paint. If that fails, the source is shown. */
export function Markdown({ source, dark }: { source: string; dark: boolean }): JSX.Element {
  const ref = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    let target = ref.current;
    chunk ??= afterPaint().then(() => import("./markdown.ts"));
    chunk
      .then(({ drawMarkdown }) => target && drawMarkdown(target, source, dark))
      .catch((error) =>
        target?.replaceChildren(sourceWithError(source, `This could not be drawn: ${errorText(error)}`)),
      );
    return () => {
      target = null;
    };
  }, [source, dark]);
  return <div ref={ref} class="markdown" />;
}
