import { hasDisplay } from "./display.ts";

/** Opens the default browser. Its launcher may fail only after it has started, which `onFailure` is told. */
export async function openInBrowser(url: string, onFailure?: (error: Error) => void): Promise<void> {
  // Remote editors set BROWSER to reach the person's own machine, and WSL has the browser of Windows.
  if (!hasDisplay() && !process.env.BROWSER && !process.env.WSL_DISTRO_NAME) throw new Error("there is no display");
  const { default: open } = await import("open");
  const launcher = await open(url);
  const check = (code: number | null): void => {
    if (code) onFailure?.(new Error("the browser did not start"));
  };
  check(launcher.exitCode);
  launcher.once("exit", check);
}
