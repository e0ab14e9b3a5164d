import type { JSX } from "preact";
import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";
import { errorText } from "../../../../core/text.ts";
import { loadLibrary } from "./libraries.ts";

interface Props {
  source: string;
  dark: boolean;
}

/** The width inside a figure's padding, in pixels at a zoom of 100%. */
function roomIn(figure: HTMLElement): number {
  const rem = Number.parseFloat(getComputedStyle(document.documentElement).fontSize);
  return ((figure.clientWidth - 2 * Number.parseFloat(getComputedStyle(figure).paddingLeft)) * 16) / rem;
}

function Drawing({ source, dark, onError }: Props & { onError(message: string): void }): JSX.Element {
  const ref = useRef<HTMLDivElement>(null);
  useEffect(() => {
    let figure = ref.current;
    let observer: ResizeObserver | undefined;
    loadLibrary("mermaid")
      .then(async ({ drawDiagram, makeLegible }) => {
        const { svg, isLight } = await drawDiagram(source, dark, figure ? roomIn(figure) : 0);
        if (!figure) return;
        // A diagram can bring style rules of its own, which the shadow root keeps off the page.
        const host = document.createElement("div");
        host.attachShadow({ mode: "open" }).append(svg);
        figure.replaceChildren(host);
        figure.toggleAttribute("data-light", isLight);
        // In a folded preview nothing can be measured until it is opened.
        observer = new ResizeObserver(() => {
          if (!figure || host.offsetWidth === 0) return;
          observer?.disconnect();
          makeLegible(svg, getComputedStyle(figure).backgroundColor);
        });
        observer.observe(host);
      })
      .catch((error) => figure && onError(errorText(error)));
    return () => {
      figure = null;
      observer?.disconnect();
    };
  }, [source, dark, onError]);
  // biome-ignore lint/a11y/noNoninteractiveTabindex: what scrolls must be in reach of the keyboard
  return <div ref={ref} class="diagram" tabIndex={0} />;
}

function Enlarged({ children, onClose }: { children: JSX.Element; onClose(): void }): JSX.Element {
  const ref = useRef<HTMLDialogElement>(null);
  const [isZoomed, setZoomed] = useState(false);
  useLayoutEffect(() => ref.current?.showModal(), []);
  return (
    <dialog ref={ref} class={isZoomed ? "enlarged" : "enlarged fitted"} aria-label="Diagram" onClose={onClose}>
      <div class="enlarged-actions">
        <button type="button" class="button" onClick={() => ref.current?.close()}>
          Close
        </button>
        <button type="button" class="button" onClick={() => setZoomed(!isZoomed)}>
          {isZoomed ? "Fit" : "Zoom in"}
        </button>
      </div>
      {children}
    </dialog>
  );
}

export function Diagram(props: Props): JSX.Element {
  const [error, setError] = useState<string>();
  const [isLarge, setLarge] = useState(false);
  if (error) {
    return (
      <figure class="broken">
        <figcaption>This diagram could not be drawn: {error}</figcaption>
        <pre>{props.source}</pre>
      </figure>
    );
  }
  return (
    <figure class="figure">
      <Drawing {...props} onError={setError} />
      <button type="button" class="tool" onClick={() => setLarge(true)}>
        Open large
      </button>
      {isLarge && (
        <Enlarged onClose={() => setLarge(false)}>
          <Drawing {...props} onError={setError} />
        </Enlarged>
      )}
    </figure>
  );
}
