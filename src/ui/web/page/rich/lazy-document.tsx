import type { JSX } from "preact";
import { useEffect, useState } from "preact/hooks";
import { type DocumentProps, DocumentView } from "./document.tsx";

let hasPainted = false;

/** A document that waits for the page's first paint, so that the options show sooner. */
export function LazyDocument(props: DocumentProps): JSX.Element {
  const [, redraw] = useState({});
  useEffect(() => {
    if (hasPainted) return;
    requestAnimationFrame(() => {
      hasPainted = true;
      redraw({});
    });
  }, []);
  return hasPainted ? <DocumentView {...props} /> : <div class="document" />;
}
