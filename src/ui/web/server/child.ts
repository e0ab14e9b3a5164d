// The native window's process. Its first input line describes the page, and each further one raises the window.
// It writes "shown", "closed" or "failed <cause>", and ends when its input does, so it never outlives Pi.
// No IPC handler is registered: the visual's sandboxed frame could reach one.
import { writeSync } from "node:fs";
import type { Window } from "webview-napi";
import { byLine } from "../../../core/by-line.ts";
import type { NativePage } from "./native.ts";

/** In logical pixels, of which each is `scale` physical ones. */
type Screen = Record<"left" | "top" | "width" | "height" | "scale", number>;

const SIZE = { width: 1200, height: 900 };
/** Room for the title bar and borders. */
const FRAME = { width: 16, height: 48 };
const TICK_MS = 16;
/** With fewer, the page falls behind fast typing. */
const ITERATIONS_PER_TICK = 8;
/** How long the page gets to hand over its last edits once its window is closed. */
const LINGER_MS = 1500;

/** The library knows no monitors, so the page is asked, once it has something to show. */
const SCREEN_QUERY = `document.querySelector("main") && {
  left: screen.availLeft || 0, top: screen.availTop || 0,
  width: screen.availWidth, height: screen.availHeight, scale: devicePixelRatio,
}`;

function tell(line: string): void {
  writeSync(1, `${line}\n`);
}

/** The library wraps the real reason in advice about npm. */
function causeOf(error: unknown): string {
  const messages: string[] = [];
  for (let link = error; link instanceof Error; link = link.cause) messages.push(link.message);
  const library = /(lib[\w.+-]+): cannot open shared object/.exec(messages.join("\n"))?.[1];
  if (library) return `${library} is not installed`;
  if (messages[0]?.includes("Cannot find package")) return "webview-napi is not installed";
  return (messages[0] ?? String(error)).replace(/\s+/g, " ");
}

/** Centres the window on the screen or on the pointer, wholly in view. The window's methods count physical pixels. */
function place(window: Window, screen: Screen, atPointer: boolean): void {
  const pointer = atPointer ? window.cursorPosition() : undefined;
  const physical = (length: number): number => Math.round(length * screen.scale);
  const along = (side: "width" | "height", start: number, at: number | undefined): [number, number] => {
    const inner = Math.min(SIZE[side], screen[side] - FRAME[side]);
    const room = screen[side] - inner - FRAME[side];
    const offset = at === undefined ? (screen[side] - inner) / 2 : at / screen.scale - start - inner / 2;
    return [physical(inner), physical(start + Math.max(0, Math.min(offset, room)))];
  };
  const [width, x] = along("width", screen.left, pointer?.x);
  const [height, y] = along("height", screen.top, pointer?.y);
  window.setInnerSize(width, height);
  window.setOuterPosition(x, y);
}

/** Resolves to a function that raises the window. */
async function show({ url, title, atPointer }: NativePage): Promise<() => void> {
  const { EventLoop, WebViewBuilder, WindowBuilder } = await import("webview-napi");
  const loop = new EventLoop();
  const window = new WindowBuilder()
    .withTitle(title)
    .withInnerSize(SIZE.width, SIZE.height)
    .withVisible(false)
    .build(loop);
  // Copy and paste work without the clipboard option, which would let the visual's scripts at the clipboard.
  const view = new WebViewBuilder().withUrl(url).withClipboard(false).withDragDrop(false).buildOnWindow(window, "ask");
  // Adding the view shows the window, which would take the keyboard before there is a page to type into.
  window.setVisible(false);
  let phase: "loading" | "shown" | "closed" = "loading";

  const raise = (): void => {
    window.setMinimized(false);
    window.setVisible(true);
    window.requestFocus();
    view.focus();
  };

  const asking = setInterval(() => {
    view.evaluateScriptWithCallback(SCREEN_QUERY, (error, result) => {
      const screen = !error && result && JSON.parse(result);
      if (!screen || phase !== "loading") return;
      phase = "shown";
      clearInterval(asking);
      place(window, screen, atPointer);
      raise();
      tell("shown");
    });
  }, 40);

  setInterval(() => {
    for (let count = 0; count < ITERATIONS_PER_TICK; count++) {
      if (loop.runIteration() || phase === "closed") continue;
      phase = "closed";
      tell("closed");
      window.setVisible(false);
      view.evaluateScript(`dispatchEvent(new Event("pagehide"))`);
      setTimeout(() => process.exit(0), LINGER_MS);
    }
  }, TICK_MS);
  return raise;
}

process.on("uncaughtException", (error) => {
  try {
    tell(`failed ${causeOf(error)}`);
  } finally {
    process.exit(1);
  }
});

let shown: Promise<() => void> | undefined;
const onLine = (line: string): void => {
  if (shown) shown.then((raise) => raise());
  else shown = show(JSON.parse(line));
};
process.stdin
  .setEncoding("utf8")
  .on("data", byLine(onLine))
  .on("end", () => process.exit(0));
