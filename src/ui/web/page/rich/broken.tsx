import type { JSX } from "preact";

/** What stands in for something that could not be drawn. */
export function Broken({ source, message }: { source: string; message: string }): JSX.Element {
  return (
    <figure class="broken">
      <figcaption>{message}</figcaption>
      <pre>{source}</pre>
    </figure>
  );
}
