// The first paint has what it takes to answer. Whatever else would compete with it for the processor comes just after.
import { useLayoutEffect, useState } from "preact/hooks";

/** A page that nobody sees is never painted. */
const LATEST_MS = 300;

export let hasPainted = false;

/** Draws the rest of the page now, without waiting for the first paint. */
export let drawRest: () => void;

const firstPaint = new Promise<void>((resolve) => {
  drawRest = resolve;
  new PerformanceObserver(
    (entries) => entries.getEntriesByName("first-contentful-paint").length > 0 && resolve(),
  ).observe({ type: "paint" });
}).then(() => {
  hasPainted = true;
});

/** For a request that has just been drawn. */
export function afterFirstPaint(): Promise<void> {
  setTimeout(drawRest, LATEST_MS);
  return firstPaint;
}

/** False until the page's first paint, and then the component is drawn again. */
export function useHasPainted(): boolean {
  const [, redraw] = useState({});
  useLayoutEffect(() => {
    if (!hasPainted) void firstPaint.then(() => redraw({}));
  }, []);
  return hasPainted;
}
