// `ask-anywhere serve`: how soon its page is usable on a slow phone, and whether the process stays level.
import { fork } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readdirSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as pause } from "node:timers/promises";
import { devices } from "playwright-core";
import { withAnswer } from "../src/core/draft.ts";
import { SAMPLES } from "../src/core/samples.ts";
import { DEFAULTS } from "../src/core/settings.ts";
import { Pairing } from "../src/inbox/page/pairing.ts";
import { Publisher } from "../src/inbox/publisher.ts";
import { dataDir } from "../src/system/paths.ts";
import { launchChromium } from "../test/support/browser.ts";
import { httpClient } from "../test/support/http.ts";
import { until } from "../test/support/sandbox.ts";
import { memoryStore } from "../test/support/store.ts";
import { median, ms, repeat } from "./figure.ts";

const VISITS = 11;
const REQUESTS = 1000;
/** Lighthouse's slow 4G. */
const NETWORK = { offline: false, latency: 150, downloadThroughput: 1_600_000 / 8, uploadThroughput: 750_000 / 8 };
/** Chromium is busy for a while after it has opened a window, which is no part of a page's cost. */
const SETTLE_MS = 1000;

/** Loaded into `serve`, to report its memory when asked. */
const MEMORY_PROBE = `data:text/javascript,
  process.on("message", () => { gc(); gc(); process.send(process.memoryUsage()); }).channel.unref();`;

/** Runs `measure` with the built command serving one session's requests. */
async function withServe(measure) {
  const agentDir = mkdtempSync(join(tmpdir(), "ask-bench-"));
  const data = dataDir(agentDir);
  const session = memoryStore();
  const who = { session: "bench", agent: "pi", cwd: "/shop" };
  const settings = { values: DEFAULTS };
  const publisher = new Publisher({ data, store: session.store, who, settings, warn: console.warn });
  publisher.start();
  const bin = join(import.meta.dirname, "../dist/hosts/cli/bin.js");
  const child = fork(bin, ["serve", "--port", "0"], {
    env: { PI_CODING_AGENT_DIR: agentDir },
    execArgv: ["--expose-gc", "--import", MEMORY_PROBE],
    silent: true,
  });
  try {
    const [address] = /http:\S+/.exec(String((await once(child.stdout, "data"))[0]));
    const pairing = new Pairing(data);
    const client = httpClient(address, { authorization: `Bearer ${pairing.addDevice("").token}` });
    /** Asks, and resolves to the request's id in the inbox. */
    async function ask(call) {
      session.ask(call);
      const openEntry = async () => (await client.post("list")).json.entries.find(({ end }) => !end);
      return (await until(openEntry)).id;
    }
    return await measure({ address, pairing, client, ask, child });
  } finally {
    child.kill();
    await Promise.all([once(child, "close"), publisher.close()]);
    rmSync(agentDir, { recursive: true, force: true });
  }
}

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

async function visitFigures({ address, pairing, ask }) {
  const id = await ask(SAMPLES["readable-context"].call);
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

/** The first thousand requests fill the inbox's memory of ended ones. */
async function levelFigures({ client, ask, child }) {
  async function round(number) {
    await repeat(REQUESTS, async (count) => {
      const context = "A line of the plan.\n".repeat(200);
      const page = await client.load(await ask({ question: `Name ${number}.${count}?`, context }));
      const draft = withAnswer(page.draft, 0, { text: "ledger" });
      await Promise.all([page.watch(), page.save(draft)]);
      const { state } = (await page.submit(draft)).json;
      if (state !== "sent") throw new Error(`An answer was ${state}.`);
    });
    child.send("measure");
    const [{ heapUsed, external, rss }] = await once(child, "message");
    const descriptors = readdirSync(`/proc/${child.pid}/fd`).length;
    return { kept: (heapUsed + external) / 1e6, resident: rss / 1e6, descriptors };
  }
  const rounds = await repeat(3, round);
  const [first, last] = [rounds[0], rounds.at(-1)];
  const series = (key, digits) => rounds.map((each) => each[key].toFixed(digits)).join(", ");
  return [
    {
      what: "serve: memory in use after 1,000, 2,000 and 3,000 answered requests, each after a collection",
      value: `${series("kept", 1)} MB (resident: ${series("resident", 0)} MB)`,
      target: "within 1 MB",
      met: last.kept <= first.kept + 1,
    },
    {
      what: "serve: open descriptors at the same points",
      value: series("descriptors", 0),
      target: "within 2",
      met: last.descriptors <= first.descriptors + 2,
    },
  ];
}

export const phoneFigures = () => withServe(visitFigures);
export const serveFigures = () => withServe(levelFigures);
