// Screenshots of the real native window, under Xvfb, and of the served inbox in Chromium's emulation of a phone.
import { mkdir } from "node:fs/promises";
import { join } from "node:path";
import { SAMPLES } from "../src/core/samples.ts";
import { launchChromium, stage } from "../test/support/browser.ts";
import { startDisplay } from "../test/support/display.ts";
import { Sandbox, until } from "../test/support/sandbox.ts";
import { stageInbox } from "./staged-inbox.ts";

const FORM = SAMPLES["kitchen-sink"].call;
const SHOTS = [
  // Drawn downwards, the diagram fits its pane.
  { theme: "light", call: { ...FORM, context: FORM.context.replace("flowchart LR", "flowchart TD") } },
  { theme: "dark", call: SAMPLES["html-decision"].call },
] as const;

const PHONE = { viewport: { width: 390, height: 844 }, deviceScaleFactor: 2, isMobile: true, hasTouch: true };
const SESSION = { sessionName: () => "ledger" };

async function phoneShot(dir: string): Promise<void> {
  const browser = await launchChromium();
  const box = new Sandbox({ ask: { window: { palette: "blue", animation: "none" } } });
  const clear = stageInbox(box.agentDir);
  try {
    const { output } = box.startCommand("serve", "--port", "0");
    const [link] = await until(() => /http:\S+#pair=\S+/.exec(output.stdout));
    const page = await browser.newPage(PHONE);
    await page.goto(link);
    await page.getByText("git push").waitFor();
    await page.screenshot({ path: join(dir, "phone.png") });
  } finally {
    await browser.close();
    await clear();
    box.dispose();
  }
}

async function nativeShots(dir: string): Promise<void> {
  const display = await startDisplay();
  const before = process.env;
  process.env = { ...before, ...display.env };
  try {
    await display.run("xdotool", "mousemove", "0", "0");
    for (const { theme, call } of SHOTS) {
      const settings = { "window.launcher": "native", "window.theme": theme, "window.palette": "blue" } as const;
      const { ask, open, surface, stop } = stage(settings, SESSION);
      try {
        const id = ask(call);
        await open(id);
        const failure = surface.status(id)?.note;
        if (failure) throw new Error(failure);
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

/** Writes window-light.png, window-dark.png and phone.png. */
export async function windowShots(dir: string): Promise<void> {
  await mkdir(dir, { recursive: true });
  await nativeShots(dir);
  await phoneShot(dir);
}
