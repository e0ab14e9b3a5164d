// `ask-anywhere serve`: how soon its page is usable on a slow phone.
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as pause } from "node:timers/promises";
import { devices } from "playwright-core";
import { SAMPLES } from "../src/core/samples.ts";
import { DEFAULTS } from "../src/core/settings.ts";
import { Publisher } from "../src/inbox/publisher.ts";
import { dataDir } from "../src/system/paths.ts";
import { launchChromium } from "../test/support/browser.ts";
import { memoryStore } from "../test/support/store.ts";
import { median, ms, repeat } from "./figure.ts";
import { withServe } from "./serving.ts";

const VISITS = 11;
/** Lighthouse's slow 4G. */
const NETWORK = { offline: false, latency: 150, downloadThroughput: 1_600_000 / 8, uploadThroughput: 750_000 / 8 };
/** Chromium is busy for a while after it has opened a window, which is no part of a page's cost. */
const SETTLE_MS = 1000;

/** Runs in the page. It opens the list's first request as soon as there is one, and marks the first options' paint. */
function probe() {
  const observer = new MutationObserver(() => {
    if (!location.hash) document.querySelector<HTMLElement>(".inbox a")?.click();
    if (!document.querySelector("[type=radio]")) return;
    observer.disconnect();
    performance.mark("drawn");
    requestAnimationFrame(() => setTimeout(() => performance.mark("usable")));
  });
  observer.observe(document, { childList: true, subtree: true });
}

/** Runs in the page. */
function cost() {
  const [drawn, usable] = ["drawn", "usable"].map((name) => performance.getEntriesByName(name)[0]);
  const loads = ["navigation", "resource"].flatMap((type) => performance.getEntriesByType(type));
  const early = (loads as PerformanceResourceTiming[]).filter(({ responseEnd }) => responseEnd <= drawn?.startTime);
  return usable && { time: usable.startTime, bytes: early.reduce((sum, { transferSize }) => sum + transferSize, 0) };
}

async function visit(context, address) {
  const page = await context.newPage();
  const devtools = await context.newCDPSession(page);
  await devtools.send("Network.enable");
  await devtools.send("Network.emulateNetworkConditions", NETWORK);
  await devtools.send("Emulation.setCPUThrottlingRate", { rate: 4 });
  await page.addInitScript(probe);
  await pause(SETTLE_MS);
  await page.goto(address);
  const measured = await (await page.waitForFunction(cost, undefined, { polling: 500 })).jsonValue();
  await page.close();
  return measured;
}

async function visitFigures({ address, pairing, firstOpen }) {
  const id = await firstOpen();
  const browser = await launchChromium();
  const visits = await repeat(VISITS, async () => {
    const context = await browser.newContext(devices["Pixel 7"]);
    const first = await visit(context, `${address}#pair=${pairing.newCode()}`);
    const later = await visit(context, `${address}#request=${id}`);
    await context.close();
    return { first, later };
  }).finally(() => browser.close());
  const [first, later] = ["first", "later"].map((kind) => median(visits.map((each) => each[kind].time)));
  const [kilobytes, laterKilobytes] = ["first", "later"].map(
    (kind) => Math.max(...visits.map((each) => each[kind].bytes)) / 1000,
  );
  return [
    {
      what: `Phone: first visit, from the pairing link through the list to usable options (median of ${VISITS})`,
      value: ms(first),
      target: "2,000 ms or less",
      met: first <= 2000,
    },
    {
      what: `Phone: later visit, from a notification to usable options (median of ${VISITS})`,
      value: ms(later),
      target: "800 ms or less",
      met: later <= 800,
    },
    {
      what: "Phone: transferred before the first question",
      value: `${kilobytes.toFixed(1)} KB (${laterKilobytes.toFixed(1)} KB on a later visit)`,
      target: "60 KB or less",
      met: kilobytes <= 60,
    },
  ];
}

export async function phoneFigures() {
  const agentDir = mkdtempSync(join(tmpdir(), "ask-bench-"));
  const data = dataDir(agentDir);
  const session = memoryStore();
  const who = { session: "bench", agent: "pi", cwd: "/shop" };
  const settings = { values: DEFAULTS };
  const publisher = new Publisher({ data, store: session.store, who, settings, warn: console.warn });
  publisher.start();
  session.ask(SAMPLES["readable-context"].call);
  try {
    return await withServe({ agentDir, data }, visitFigures);
  } finally {
    await publisher.close();
    rmSync(agentDir, { recursive: true, force: true });
  }
}
