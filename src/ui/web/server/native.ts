// Pi's side of the native window. The window lives in child.ts, since its library aborts the process when it fails.
import { spawn } from "node:child_process";
import { join } from "node:path";
import { byLine } from "../../../core/by-line.ts";
import { hasDisplay } from "./display.ts";
import type { WindowHost } from "./host.ts";

export interface NativePage {
  url: string;
  title: string;
  atPointer: boolean;
}

export interface NativeWindow {
  /** Rejects, with the cause, if the window cannot start. Resolves too if it is closed first. */
  shown: Promise<void>;
  isOpen(): boolean;
  raise(): void;
  close(): void;
}

const START_LIMIT_MS = 30_000;

/** Where Pi is a standalone binary, it is Bun's with Pi inside, and this variable has it run a script as Bun does. */
const AS_RUNTIME = { BUN_BE_BUN: "1" };

export function openNative(host: WindowHost, page: NativePage): NativeWindow {
  if (!hasDisplay()) throw new Error("there is no display");
  const child = spawn(process.execPath, [join(host.root, "dist", "window", "child.mjs")], {
    stdio: ["pipe", "pipe", "ignore"],
    // On Windows the engine would keep its data beside node.exe, which may be read-only.
    env: { WEBVIEW2_USER_DATA_FOLDER: join(host.cacheDir, "webview"), ...process.env, ...AS_RUNTIME },
  });
  let open = true;
  const close = (): void => {
    open = false;
    child.kill();
  };

  // All that can throw is inside: a throw after this would leave a rejection that nobody awaits, and that ends Pi.
  const shown = new Promise<void>((resolve, reject) => {
    const fail = (cause: string): void => {
      if (open) reject(new Error(cause));
      else resolve();
      clearTimeout(timer);
      close();
    };
    const timer = setTimeout(fail, START_LIMIT_MS, "it did not appear in time").unref();
    child.on("error", (error) => fail(error.message));
    child.on("close", (code, signal) =>
      fail(signal === "SIGABRT" ? "the display cannot be used" : `its process ended with ${signal ?? `code ${code}`}`),
    );
    const onLine = (line: string): void => {
      if (line.startsWith("failed ")) fail(line.slice("failed ".length));
      if (line === "closed") open = false;
      if (line !== "shown") return;
      clearTimeout(timer);
      resolve();
    };
    child.stdout.setEncoding("utf8").on("data", byLine(onLine));
    // The address goes through the pipe, as a command line can be read by other users. A broken pipe shows as "close".
    child.stdin.on("error", () => {}).write(`${JSON.stringify(page)}\n`);
    // Bun's pipes have no `unref`.
    for (const handle of [child, child.stdin, child.stdout] as { unref?(): void }[]) handle.unref?.();
  });
  return { shown, close, isOpen: () => open, raise: () => void child.stdin.write("raise\n") };
}
