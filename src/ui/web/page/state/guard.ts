// A window that has just come to the front must not send on an Enter, or a click, that was meant for another.

const GUARD_MS = 300;
const root = document.documentElement;

export function isGuarded(): boolean {
  return !root.hasAttribute("data-armed");
}

export function startGuard(): void {
  let timer: ReturnType<typeof setTimeout> | undefined;
  let away = !document.hasFocus();
  const restart = (): void => {
    root.removeAttribute("data-armed");
    clearTimeout(timer);
    timer = setTimeout(() => root.setAttribute("data-armed", ""), GUARD_MS);
  };
  // The visual's frame blurs the window too, but the document keeps the focus then.
  addEventListener("blur", () =>
    setTimeout(() => {
      away = !document.hasFocus();
    }),
  );
  addEventListener("focus", () => {
    if (away) restart();
    away = false;
  });
  document.addEventListener("visibilitychange", restart);
  restart();
}
