// The window's figures, in headless Chromium. All times are taken inside the page.
import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { setTimeout as pause } from "node:timers/promises";
import type { Browser, Page } from "playwright-core";
import { SAMPLES } from "../src/core/samples.ts";
import { launchChromium, stage } from "../test/support/browser.ts";
import { percentile } from "./figure.ts";

type Figure = { what: string; value: string; target: string; met: boolean };

const LOADS = 31;
/** Chromium is busy for a while after it has opened a window, which is no part of a page's cost. */
const SETTLE_MS = 1000;
const OPTIONS = 2000;
const ONE_CONTROL = '<!doctype html><title>One</title><label><input type="radio">One</label>';

/** Runs in the page. */
function probes(): void {
  const observer = new MutationObserver(() => {
    if (!document.querySelector("[type=radio]")) return;
    observer.disconnect();
    performance.mark("options");
  });
  observer.observe(document, { childList: true, subtree: true });
  new PerformanceObserver((list) => {
    if (list.getEntriesByName("first-contentful-paint").length === 0) return;
    console.debug("painted");
    awaitDiagram();
  }).observe({ type: "paint" });
  // A diagram is drawn in a shadow root, which the observer cannot see into.
  const awaitDiagram = (): void => {
    if (document.querySelector(".diagram > div")?.shadowRoot?.querySelector("svg")) performance.mark("diagram");
    else requestAnimationFrame(awaitDiagram);
  };
  // A message posted from an animation frame arrives once that frame has been painted.
  const time = ({ timeStamp }: Event): void => {
    const { port1, port2 } = new MessageChannel();
    port1.onmessage = () => performance.measure("key", { start: timeStamp });
    requestAnimationFrame(() => port2.postMessage(0));
  };
  addEventListener("keydown", time, true);
}

/** Loads an address in a new profile, so that nothing is cached. */
async function visit<Value>(browser: Browser, address: string, read: (page: Page) => Promise<Value>): Promise<Value> {
  const page = await browser.newPage({ viewport: { width: 1200, height: 900 } });
  try {
    await page.addInitScript(probes);
    await pause(SETTLE_MS);
    // Playwright's own ways to wait run a large script in the page, which would delay the paint.
    await Promise.all([page.waitForEvent("console", (message) => message.text() === "painted"), page.goto(address)]);
    return await read(page);
  } finally {
    await page.close();
  }
}

/** When the first content, with the options in it, was on screen; and the bytes requested before it was painted. */
async function loadCost(page: Page): Promise<{ ms: number; bytes: number }> {
  return page.evaluate(() => {
    const [paint] = performance.getEntriesByName("first-contentful-paint");
    const { startTime: ms, paintTime } = paint as PerformanceEntry & { paintTime: number };
    const [options] = performance.getEntriesByName("options");
    if (!(options && options.startTime <= paintTime)) throw new Error("The options were not in the first paint.");
    const loads = ["navigation", "resource"].flatMap((type) => performance.getEntriesByType(type));
    const early = (loads as PerformanceResourceTiming[]).filter(({ startTime }) => startTime < paintTime);
    return { ms, bytes: early.reduce((sum, { transferSize }) => sum + transferSize, 0) };
  });
}

/** `loadCost`, and how long after that paint the first diagram showed. */
async function loadCostWithDiagram(page: Page): Promise<{ ms: number; bytes: number; diagram: number }> {
  const mark = await page.waitForFunction(() => performance.getEntriesByName("diagram")[0]?.startTime);
  const cost = await loadCost(page);
  return { ...cost, diagram: Number(await mark.jsonValue()) - cost.ms };
}

/** Searches, deletes the search, and walks down the list past its first batch of rows. */
async function keyTimes(page: Page): Promise<number[]> {
  const search = [..."file-1777", ...Array(9).fill("Backspace")];
  const keys = [...search, ...search, ...Array(60).fill("ArrowDown")];
  for (const [index, key] of keys.entries()) {
    await page.keyboard.press(key);
    await page.waitForFunction((count) => performance.getEntriesByName("key").length > count, index);
  }
  return page.evaluate(() => performance.getEntriesByName("key").map(({ duration }) => duration));
}

export async function windowFigures(): Promise<Figure[]> {
  const browser = await launchChromium();
  const { ask, open, stop } = stage();
  const plain = createServer((_, response) => response.setHeader("content-type", "text/html").end(ONE_CONTROL));
  try {
    await once(plain.listen(0, "127.0.0.1"), "listening");
    const baseline = `http://127.0.0.1:${(plain.address() as AddressInfo).port}/`;
    const address = await open(ask(SAMPLES["readable-context"].call));
    const ours = [];
    const theirs = [];
    for (let count = 0; count < LOADS; count++) {
      theirs.push(await visit(browser, baseline, loadCost));
      ours.push(await visit(browser, address, loadCostWithDiagram));
    }
    const [usable = 0, floor = 0] = [ours, theirs].map((loads) =>
      percentile(
        loads.map(({ ms }) => ms),
        0.5,
      ),
    );
    const diagram = percentile(
      ours.map((load) => load.diagram),
      0.5,
    );
    const kilobytes = Math.max(...ours.map(({ bytes }) => bytes)) / 1000;

    const options = Array.from({ length: OPTIONS }, (_, index) => `src/module-${index % 40}/file-${index}.ts`);
    const keys = await visit(browser, await open(ask({ question: "Which file?", options })), keyTimes);
    const [median = 0, slow = 0, slowest = 0] = [0.5, 0.95, 1].map((share) => percentile(keys, share));
    return [
      {
        what: `Window: navigation to usable options, against a one-control page (medians of ${LOADS})`,
        value: `${(usable / floor).toFixed(1)} times (${usable.toFixed(0)} ms against ${floor.toFixed(0)} ms)`,
        target: "3.5 times or less",
        met: usable / floor <= 3.5,
      },
      {
        what: `Window: usable options to the first diagram (median of ${LOADS})`,
        value: `${diagram.toFixed(0)} ms`,
        target: "400 ms or less",
        met: diagram <= 400,
      },
      {
        what: "Window: bytes before first paint",
        value: `${kilobytes.toFixed(1)} KB`,
        target: "150 KB or less",
        met: kilobytes <= 150,
      },
      {
        what: `Window: key to paint with 2,000 options (95th percentile of ${keys.length} keys)`,
        value: `${slow.toFixed(0)} ms (median ${median.toFixed(0)}, slowest ${slowest.toFixed(0)})`,
        target: "under 50 ms",
        met: slow < 50,
      },
    ];
  } finally {
    plain.close();
    stop();
    await browser.close();
  }
}
