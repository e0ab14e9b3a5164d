// A request that has just come to the front must not send on an Enter, or a click, that was meant for something else.
import { GUARD_MS } from "../../../../core/limits.ts";

const root = document.documentElement;

export function isGuarded(): boolean {
  return !root.hasAttribute("data-armed");
}

/** Returns the way to stop. */
export function startGuard(): () => void {
  const running = new AbortController();
  const { signal } = running;
  let timer: ReturnType<typeof setTimeout> | undefined;
  let isAway = !document.hasFocus();
  const restart = (): void => {
    root.removeAttribute("data-armed");
    clearTimeout(timer);
    if (!signal.aborted) timer = setTimeout(() => root.setAttribute("data-armed", ""), GUARD_MS);
  };
  // The visual's frame blurs the window too, but the document keeps the focus then.
  const onBlur = (): void =>
    void setTimeout(() => {
      isAway = !document.hasFocus();
    });
  const onFocus = (): void => {
    if (isAway) restart();
    isAway = false;
  };
  addEventListener("blur", onBlur, { signal });
  addEventListener("focus", onFocus, { signal });
  document.addEventListener("visibilitychange", restart, { signal });
  restart();
  return () => {
    running.abort();
    restart();
  };
}
