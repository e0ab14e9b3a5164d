// The built `ask-anywhere serve` on an inbox of its own, and phones to look at it.
import { cpSync, renameSync, rmSync, statSync, symlinkSync } from "node:fs";
import { devices } from "playwright-core";
import { afterAll, beforeAll, expect, onTestFinished } from "vitest";
import { launchChromium } from "../support/browser.ts";
import { httpClient } from "../support/http.ts";
import { until } from "../support/inbox.ts";

export const LINK = /(https?:\/\/\S+)#pair=(\S+)/;
/** Made-up names lead to loopback, and no other name leads anywhere. */
export const NO_NETWORK = [
  "--no-proxy-server",
  "--host-resolver-rules=MAP *.test 127.0.0.1, MAP *.* ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE 10.77.0.1",
];

/** Resolves once the link is printed. `box` is a `machine()` or a `sandbox()`'s like. */
export async function serve(box, args = [], options = undefined) {
  const running = box.start(["serve", ...(args.includes("--port") ? [] : ["--port", "0"]), ...args], options);
  let hasEnded = false;
  void running.ended.then(() => (hasEnded = true));
  await until(() => hasEnded || LINK.test(running.output.stdout));
  if (hasEnded) throw new Error(running.output.stderr);
  const [link, address, code] = LINK.exec(running.output.stdout);
  const [local, port] = /http:\/\/127\.0\.0\.1:(\d+)\//.exec(running.output.stdout);
  return {
    ...running,
    link,
    address,
    code,
    local,
    port,
    async stop(signal) {
      running.child.kill(signal);
      return running.ended;
    },
  };
}

export async function newCode(box) {
  return LINK.exec((await box.run("pair")).stdout)[2];
}

/** Pairs without a browser, and returns a client that has the token. */
export async function pairedClient({ local, code }, headers = {}) {
  const { token } = (await httpClient(local, headers).post("pair", { code })).json;
  return { ...httpClient(local, { authorization: `Bearer ${token}`, ...headers }), token };
}

/** Puts a link to itself in the place of `path`, which not even root can read. Returns what undoes that in one step. */
export function makeUnreadable(path) {
  const [copy, link] = [`${path}.copy`, `${path}.link`];
  function leadTo(target) {
    symlinkSync(target, link);
    renameSync(link, path);
  }
  cpSync(path, copy, { recursive: true });
  if (statSync(path).isDirectory()) rmSync(path, { recursive: true });
  leadTo(path);
  return () => leadTo(copy);
}

/** A page with a phone's size and touch, and storage of its own. An uncaught error in it fails the test. */
export async function phoneOn(browser, address, options = {}) {
  const context = await browser.newContext({ ...devices["iPhone 14"], ...options });
  const errors = [];
  context.on("weberror", (error) => errors.push(error.error().message));
  onTestFinished(async () => {
    await context.close();
    expect(errors).toEqual([]);
  });
  const page = await context.newPage();
  await page.goto(address);
  return page;
}

export function usePhones() {
  const running = {};
  beforeAll(async () => {
    running.browser = await launchChromium({ args: NO_NETWORK });
  });
  afterAll(() => running.browser?.close());
  return (address, options = {}) => phoneOn(running.browser, address, options);
}

export const row = (page, subject) => page.getByRole("link").filter({ hasText: subject });
export const shows = (locator, text) => expect.poll(() => locator.allInnerTexts().then(String)).toContain(text);
export const ownAnswer = (page) => page.getByRole("textbox").first();

export async function openRequest(page, subject) {
  await row(page, subject).tap();
  await page.waitForSelector("html[data-armed] #submit");
}
