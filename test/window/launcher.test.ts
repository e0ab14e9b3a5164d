// What happens when the native window cannot start.
import { cpSync, mkdirSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { beforeEach, describe, expect, test, vi } from "vitest";
import type { WindowSurface } from "../../src/ui/web/server/index.ts";
import { httpClient } from "../support/http.ts";
import { memoryStore } from "../support/store.ts";
import { fakeBrowser, launch, scratch, setEnv } from "./desktop.ts";
import { NAME } from "./rig.ts";

const DIST = join(import.meta.dirname, "..", "..", "dist");

/** The package with no webview-napi, or with `library` as its code. */
function packageWith(library) {
  const root = scratch();
  cpSync(join(DIST, "window"), join(root, "dist", "window"), { recursive: true });
  symlinkSync(join(DIST, "web"), join(root, "dist", "web"));
  if (library) {
    mkdirSync(join(root, "node_modules", "webview-napi"), { recursive: true });
    writeFileSync(join(root, "node_modules", "webview-napi", "index.js"), library);
  }
  return root;
}

async function expectAnswerable({ status }) {
  expect((await httpClient(status().address).load()).intro.form.questions[0].question).toBe(NAME.question);
}

describe.runIf(process.platform === "linux")("the launcher, on Linux", () => {
  beforeEach(() => {
    setEnv({ DISPLAY: undefined, WAYLAND_DISPLAY: undefined, BROWSER: undefined, WSL_DISTRO_NAME: undefined });
  });

  test("what follows a page's Ask back opens no second window, whoever hears of it first", async () => {
    const { store } = memoryStore();
    let offered: Promise<void> | undefined;
    let window: WindowSurface | undefined;
    store.subscribe((change) => {
      if (change.type === "asked") offered = window?.offer(change.id);
    });
    const first = await launch("browser", NAME, { store });
    window = first.surface;
    const replacement = { ...store.get(first.id).draft, askBack: "Why?" };
    await store.submit(first.id, { intent: "clarify", via: "window", replacement });
    const next = first.ask(NAME);
    await expect.poll(() => window.status(next)?.address).toBeTruthy();
    await httpClient(window.status(next).address).load();
    await offered;
    // With no display, a launch would have left its cause here.
    expect(window.status(next).note).toBeUndefined();
  });

  test.each([
    ["auto", "No window or browser (there is no display): open the link."],
    ["native", "No native window (there is no display): open the link."],
    ["browser", "No browser (there is no display): open the link."],
    ["link", undefined],
  ])("%s with no display leaves the link", async (launcher, note) => {
    const onStatus = vi.fn();
    const opened = await launch(launcher, NAME, { onStatus });
    expect(opened.status().note).toBe(note);
    expect(onStatus).toHaveBeenCalled();
    await expectAnswerable(opened);
  });

  const NO_WEBKIT = `throw new Error("Try npm i again", { cause: new Error("libwebkit2gtk-4.1.so.0: cannot open shared object file") })`;
  test.each([
    ["webview-napi is not installed", () => ({ root: packageWith() })],
    ["libwebkit2gtk-4.1.so.0 is not installed", () => ({ root: packageWith(NO_WEBKIT) })],
    ["its process ended with code 3", () => ({ root: packageWith("process.exit(3)") })],
    ["the display cannot be used", () => ({})],
  ])("opens the browser when %s", async (cause, changes) => {
    const visited = fakeBrowser();
    setEnv({ DISPLAY: "none", GDK_BACKEND: "x11" });
    const opened = await launch("auto", NAME, changes());
    expect(opened.status().note).toBe(`No native window (${cause}): opened in the browser.`);
    await expect.poll(visited).toHaveLength(1);
    expect((await fetch(visited()[0])).url).toBe(opened.status().address);
    await expectAnswerable(opened);
  });

  test("gives both causes when the browser fails too", async () => {
    fakeBrowser(1);
    const opened = await launch("auto", NAME);
    await expect
      .poll(() => opened.status().note)
      .toBe("No window or browser (there is no display; the browser did not start): open the link.");
    await expectAnswerable(opened);
  });

  test("says so when the page cannot be built, and the request stays open", async () => {
    const { status, result } = await launch("link", NAME, { root: scratch() });
    expect(status()).toEqual({ address: "", note: expect.stringMatching(/^The window could not be prepared: .+$/) });
    expect(result()).toBeUndefined();
  });

  test("drops the address when the request is settled, and the port when Pi is done", async () => {
    const { status, store, id, surface } = await launch("link", NAME);
    const { address } = status();
    await store.submit(id, { intent: "cancel", via: "terminal" });
    expect(status()).toBeUndefined();
    expect((await httpClient(address).load()).end.status).toBe("cancelled");
    surface.dispose();
    await expect(fetch(address)).rejects.toThrow();
  });
});
