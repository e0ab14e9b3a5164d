import type { JSX } from "preact";
import { useEffect, useState } from "preact/hooks";
import { errorText } from "../../../../core/text.ts";
import { Broken } from "./broken.tsx";
import type { DocumentProps } from "./document.tsx";

type Chunk = typeof import("./document.tsx");

let loaded: Chunk | undefined;

function afterPaint(): Promise<void> {
  return new Promise((resolve) => requestAnimationFrame(() => requestAnimationFrame(() => resolve())));
}

/** A document, drawn by a chunk that loads after the first paint. If that fails, the text is shown as typed. */
export function LazyDocument(props: DocumentProps): JSX.Element {
  const [state, setState] = useState<{ error?: string }>({});
  useEffect(() => {
    if (loaded) return;
    afterPaint()
      .then(async () => {
        loaded = await import("./document.tsx");
        setState({});
      })
      .catch((error) => setState({ error: errorText(error) }));
  }, []);
  if (loaded) return <loaded.DocumentView {...props} />;
  const message = `This could not be drawn: ${state.error}`;
  return <div class="document">{state.error && <Broken source={props.text} message={message} />}</div>;
}
