// One Chromium and one window surface for a test file, with a fresh page for each test.
import { once } from "node:events";
import { createServer } from "node:http";
import { afterAll, beforeAll, expect, onTestFinished } from "vitest";
import { withAnswer } from "../../src/core/draft.ts";
import { launchChromium, stage } from "../support/browser.ts";

export const DATABASE = { question: "Which database?", options: ["PostgreSQL", "SQLite", "MySQL"] };
export const CHECKS = { question: "Which checks?", options: ["Lint", "Types", "Tests"], multiple: true };
export const NAME = { question: "What name?" };
export const PNG = Buffer.from(
  "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8BQDwAEhQGAhKmMIQAAAABJRU5ErkJggg==",
  "base64",
);

export const files = (count) => Array.from({ length: count }, (_, index) => `file-${index}.ts`);
export const button = (scope, name) => scope.getByRole("button", { name, exact: true });
export const focusedId = (page) => page.evaluate(() => document.activeElement.id);
/** Waits until the page takes Enter, which it ignores just after it has appeared. */
export const armed = (page) => page.waitForSelector("html[data-armed]");

/** What the page says that a question would send. */
export const sends = (page, q = 0) => page.getByRole("status", { name: `Question ${q + 1} sends` }).textContent();
export const alert = (page) => page.locator("footer [role=alert]").innerText();
export const own = (scope) => scope.getByRole("textbox", { name: "Type something" });
export const attach = (scope) =>
  scope.locator("[type=file]").first().setInputFiles({ name: "a.png", mimeType: "image/png", buffer: PNG });

/** Changes the shared draft as another surface would: one answer's fields, and the draft's own. */
export function change(store, id, q, answer, draft = {}) {
  store.edit(id, { ...withAnswer(store.get(id).draft, q, answer), ...draft });
}

export async function reload(page) {
  await page.reload();
  await armed(page);
}

export async function press(page, ...keys) {
  for (const key of keys) await page.keyboard.press(key);
}

/** A server that nothing should reach, and the paths that did. */
export async function bystander() {
  const hits = [];
  const server = createServer((request, response) => response.end(String(hits.push(request.url))));
  server.on("upgrade", (request, socket) => socket.end(String(hits.push(request.url))));
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => server.close().closeAllConnections());
  return { hits, url: `http://127.0.0.1:${server.address().port}` };
}

/** firefox.test.ts changes this, and then runs the same tests. */
export const engine = { launch: launchChromium, initScript: "" };

export function useBrowser(device) {
  const running = {};
  beforeAll(async () => {
    running.browser = await engine.launch();
    running.context = await running.browser.newContext(device);
    if (engine.initScript) await running.context.addInitScript(engine.initScript);
  });
  afterAll(() => running.browser?.close());
  return running;
}

/**
 * Returns `show(call, options)`, which asks and loads the page. `before` gets the page, the store and the id first.
 * An uncaught error in the page fails the test. `device` has the options of the browser's context.
 */
export function usePages(device) {
  const running = useBrowser(device);
  const world = stage();
  const { store, host } = world;
  const defaults = { ...host.settings.values };
  afterAll(() => world.stop());

  return async function show(call, { before, settings, width = 1200, arm = true } = {}) {
    Object.assign(host.settings.values, defaults, settings);
    const id = world.ask(call);
    const address = await world.open(id);
    const page = await running.context.newPage();
    const errors = [];
    page.on("pageerror", (error) => errors.push(error.message));
    onTestFinished(async () => {
      await page.close();
      expect(errors).toEqual([]);
    });
    if (!device) await page.setViewportSize({ width, height: 900 });
    await before?.({ page, store, id });
    await page.goto(address);
    if (arm) await armed(page);
    const draft = () => store.get(id).draft;
    const result = () => world.result(id);
    let marks = 0;
    return {
      page,
      id,
      address,
      errors,
      store,
      host,
      draft,
      result,
      answer: (q = 0) => draft().answers[q],
      /** Resolves to the answers once they are sent, without their questions. */
      async sent() {
        await expect.poll(result).toBeDefined();
        return result().answers.map(({ question: _, ...answer }) => answer);
      },
      /** Makes a round trip through the page's own field, so that anything sent before it would have arrived. */
      async expectOpen() {
        const mark = `still open ${++marks}`;
        await button(page, "Ask back").click();
        await page.locator("#ask-back").fill(mark);
        await expect.poll(() => result() ?? draft().askBack).toBe(mark);
        await page.locator("#ask-back").fill("");
        await page.keyboard.press("Escape");
      },
    };
  };
}
