// Screenshots of the real native window, under Xvfb.
import { mkdir } from "node:fs/promises";
import { join } from "node:path";
import { SAMPLES } from "../src/core/samples.ts";
import { stage } from "../test/support/browser.ts";
import { startDisplay } from "../test/support/display.ts";

const SHOTS = [
  { theme: "light", call: SAMPLES["kitchen-sink"].call },
  { theme: "dark", call: SAMPLES["html-decision"].call },
] as const;

/** Writes window-light.png and window-dark.png. */
export async function windowShots(dir: string): Promise<void> {
  await mkdir(dir, { recursive: true });
  const display = await startDisplay();
  const before = process.env;
  process.env = { ...before, ...display.env };
  try {
    await display.run("xdotool", "mousemove", "0", "0");
    for (const { theme, call } of SHOTS) {
      const settings = { "window.launcher": "native", "window.theme": theme, "window.palette": "blue" } as const;
      const { ask, open, surface, stop } = stage(settings, { sessionName: () => "ledger" });
      try {
        const id = ask(call);
        const address = await open(id);
        const failure = surface.status(id)?.note;
        if (failure) throw new Error(failure);
        // Bundling these takes long enough for the window to look finished without them.
        await Promise.all(["mermaid/mermaid.js", "frame/frame.js"].map((name) => fetch(`${address}assets/${name}`)));
        await display.screenshot(await display.find("Pi · ledger"), join(dir, `window-${theme}.png`));
      } finally {
        stop();
      }
    }
  } finally {
    process.env = before;
    await display.stop();
  }
}
