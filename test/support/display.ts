// A desktop of its own for a test: Xvfb with openbox, driven by xdotool.
import { type ChildProcess, execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtemp, readFile, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as pause } from "node:timers/promises";
import { promisify } from "node:util";

const WAIT_LIMIT_MS = 60_000;

interface DesktopWindow {
  id: string;
  title: string;
}

interface Display {
  /** Variables that put a process on this display. */
  env: Record<string, string>;
  /** Runs a program on the display, and resolves to its output. */
  run(program: string, ...args: string[]): Promise<string>;
  windows(): Promise<DesktopWindow[]>;
  /** Waits until a window whose title contains `title` is shown and has the keyboard. */
  find(title: string): Promise<DesktopWindow>;
  /** Where the window's content is, without its frame. */
  geometry(window: DesktopWindow): Promise<{ x: number; y: number; width: number; height: number }>;
  type(text: string): Promise<void>;
  /** Presses keys by their xdotool names, such as `Return` or `ctrl+Return`. */
  key(...keys: string[]): Promise<void>;
  /** Closes a window as its close button does. */
  close(window: DesktopWindow): Promise<void>;
  /** A pixel of the screen, as `#rrggbb`. */
  colourAt(x: number, y: number): Promise<string>;
  /** Writes a PNG of the window, once it shows something and has stopped changing. Needs ImageMagick. */
  screenshot(window: DesktopWindow, path: string): Promise<void>;
  stop(): Promise<void>;
}

/** Polls until `probe` gives something. An error counts as not yet. */
export async function until<Value>(what: string, probe: () => Promise<Value | undefined | false>): Promise<Value> {
  const deadline = Date.now() + WAIT_LIMIT_MS;
  while (Date.now() < deadline) {
    const value = await probe().catch(() => undefined);
    if (value) return value;
    await pause(50);
  }
  throw new Error(`Gave up waiting for ${what}.`);
}

async function end(child: ChildProcess): Promise<void> {
  if (child.kill()) await once(child, "exit");
}

export async function startDisplay({ width = 1600, height = 1100 } = {}): Promise<Display> {
  const folder = await mkdtemp(join(tmpdir(), "ask-display-"));
  const screen = ["-screen", "0", `${width}x${height}x24`, "-fbdir", folder];
  const server = spawn("Xvfb", ["-displayfd", "1", "-nolisten", "tcp", "-noreset", ...screen], {
    stdio: ["ignore", "pipe", "ignore"],
  });
  await once(server, "spawn");
  const [number] = await once(server.stdout, "data", { signal: AbortSignal.timeout(WAIT_LIMIT_MS) });
  const env = { DISPLAY: `:${String(number).trim()}`, GDK_BACKEND: "x11", LANG: "C.UTF-8", NO_AT_BRIDGE: "1" };
  const options = { env: { ...process.env, ...env } };
  const manager = spawn("openbox", ["--sm-disable"], { ...options, stdio: "ignore" });
  const run: Display["run"] = async (program, ...args) => (await promisify(execFile)(program, args, options)).stdout;
  await until("openbox", () => run("wmctrl", "-m"));

  async function windows(): Promise<DesktopWindow[]> {
    // wmctrl fails while there is no window at all, or when one goes as it reads.
    const list = await run("wmctrl", "-l").catch(() => "");
    return [...list.matchAll(/^(0x\w+) +\S+ +\S+ (.*)$/gm)].map(([, id = "", title = ""]) => ({ id, title }));
  }

  return {
    env,
    run,
    windows,
    find: (title) =>
      until(`a window titled "${title}"`, async () => {
        const active = Number(await run("xdotool", "getactivewindow"));
        return (await windows()).find((window) => window.title.includes(title) && Number(window.id) === active);
      }),
    async geometry({ id }) {
      const line = (await run("wmctrl", "-lG")).split("\n").find((each) => each.startsWith(id)) ?? "";
      const [x = 0, y = 0, width = 0, height = 0] = line.split(/ +/).slice(2, 6).map(Number);
      return { x, y, width, height };
    },
    type: async (text) => void (await run("xdotool", "type", "--delay", "20", "--", text)),
    key: async (...keys) => void (await run("xdotool", "key", ...keys)),
    close: async ({ id }) => void (await run("wmctrl", "-ic", id)),
    async colourAt(x, y) {
      // Xvfb keeps its screen in a file that ends with the pixels, each 32 bits and little-endian.
      const file = await readFile(join(folder, "Xvfb_screen0"));
      const pixel = file.readUIntLE(file.length + 4 * ((y - height) * width + x), 3);
      return `#${pixel.toString(16).padStart(6, "0")}`;
    },
    async screenshot({ id }, path) {
      const frames: string[] = [];
      await until("the window to be drawn", async () => {
        await run("import", "-silent", "-window", id, "-strip", `png:${path}`);
        const frame = await run("identify", "-format", "%k %#", path);
        frames.push(frame);
        // A diagram takes a moment to draw, and a caret blinks: so many like frames, though not in a row.
        return Number.parseInt(frame, 10) > 16 && frames.filter((each) => each === frame).length >= 10;
      });
    },
    async stop() {
      await end(manager);
      await end(server);
      await rm(folder, { recursive: true, force: true });
    },
  };
}
