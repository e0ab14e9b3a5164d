import type { JSX } from "preact";
import { useRef, useState } from "preact/hooks";

const SHARE = { min: 15, max: 75, even: 50, step: 5 };

/** Two panes with a handle between them. In a narrow window, the style sheet stacks them. */
export function Split({ first, second }: { first: JSX.Element; second: JSX.Element }): JSX.Element {
  const [share, setShare] = useState(SHARE.even);
  const [collapsed, setCollapsed] = useState(false);
  const main = useRef<HTMLElement>(null);
  const grabbedAt = useRef<number | undefined>(undefined);

  function resize(percent: number): void {
    setCollapsed(false);
    setShare(Math.max(SHARE.min, Math.min(SHARE.max, percent)));
  }

  function grab(event: PointerEvent): void {
    event.preventDefault();
    (event.currentTarget as Element).setPointerCapture(event.pointerId);
    grabbedAt.current = event.clientX;
  }

  function drag({ clientX }: PointerEvent): void {
    const box = main.current?.getBoundingClientRect();
    // The hand moves a little in a double click too.
    if (!box || grabbedAt.current === undefined || Math.abs(clientX - grabbedAt.current) < 3) return;
    grabbedAt.current = Number.POSITIVE_INFINITY;
    resize(((clientX - box.left) / box.width) * 100);
  }

  function release(): void {
    grabbedAt.current = undefined;
  }

  function press(event: KeyboardEvent): void {
    if (event.key === "ArrowLeft") resize(share - SHARE.step);
    else if (event.key === "ArrowRight") resize(share + SHARE.step);
    else if (event.key === "Enter" && !event.ctrlKey && !event.metaKey) setCollapsed(!collapsed);
  }

  return (
    <main ref={main} class={collapsed ? "split collapsed" : "split"} style={{ "--share": `${share}%` }}>
      {first}
      <hr
        class="handle"
        tabIndex={0}
        aria-label="Width of the context"
        aria-orientation="vertical"
        aria-valuenow={collapsed ? 0 : Math.round(share)}
        title={collapsed ? "Double-click to show the context" : "Drag to resize, double-click to collapse"}
        onPointerDown={grab}
        onPointerMove={drag}
        onLostPointerCapture={release}
        onDblClick={() => setCollapsed(!collapsed)}
        onKeyDown={press}
      />
      {second}
    </main>
  );
}
