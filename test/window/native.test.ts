// The real WebKit window, on a desktop of its own.
import { execFileSync, spawn } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, beforeEach, describe, expect, onTestFinished, test } from "vitest";
import { withAnswer } from "../../src/core/draft.ts";
import { startDisplay } from "../support/display.ts";
import { fakeBrowser, launch, scratch, setEnv } from "./desktop.ts";
import { bystander, DATABASE, NAME, PNG } from "./rig.ts";

const SCREEN = { width: 1800, height: 1300 };
/** More than openbox's title bar and borders take. */
const FRAME = 50;

/** The living processes, as pairs of id and parent. */
function processes() {
  const lines = execFileSync("ps", ["-eo", "pid=,ppid=,stat="], { encoding: "utf8" }).trim().split("\n");
  return lines.filter((line) => !line.includes("Z")).map((line) => line.match(/\d+/g).map(Number));
}

function descendants(pid, all = processes()) {
  return all.filter(([, parent]) => parent === pid).flatMap(([child]) => [child, ...descendants(child, all)]);
}

describe.runIf(process.platform === "linux")("the native window, on Linux", () => {
  let display = null;
  beforeAll(async () => {
    display = await startDisplay(SCREEN);
  });
  afterAll(() => display?.stop());
  beforeEach(() => setEnv(display.env));

  const closed = () => expect.poll(() => display.windows()).toEqual([]);

  async function expectCentredOn(window, x, y) {
    const distance = async () => {
      const box = await display.geometry(window);
      return Math.hypot(box.x + box.width / 2 - x, box.y + box.height / 2 - y);
    };
    await expect.poll(distance).toBeLessThan(FRAME);
  }

  test("opens titled and centred, takes typing, and closes when it has sent", async () => {
    const { status, answer, result } = await launch("native", DATABASE, { sessionName: () => "ledger" });
    expect(status().note).toBeUndefined();
    const window = await display.find("Which database?");
    expect(window.title).toBe("Pi · ledger · Which database?");
    expect(await display.geometry(window)).toMatchObject({ width: 1200, height: 900 });
    await expectCentredOn(window, SCREEN.width / 2, SCREEN.height / 2);
    await display.type("2 replicas, <b>$'");
    await expect.poll(() => answer().text).toBe("2 replicas, <b>$'");
    // The window ignores Enter just after it has appeared.
    await expect.poll(async () => result() ?? (await display.key("Return"))).toBeDefined();
    expect(result().answers).toEqual([{ question: "Which database?", text: "2 replicas, <b>$'" }]);
    await closed();
  });

  test("stays open when another answer wins over what was typed in it", async () => {
    const { store, id, answer } = await launch("native", NAME);
    const window = await display.find("What name?");
    await display.type("led");
    await expect.poll(() => answer().text).toBe("led");
    const { draft } = store.get(id);
    await store.submit(id, { intent: "send", via: "file", replacement: withAnswer(draft, 0, { text: "other" }) });
    // Another window's start takes far longer than this one's end would.
    await launch("native", DATABASE);
    await display.find("Which database?");
    expect(await display.windows()).toContainEqual(window);
  });

  test("stays open when its answer went without a text that was marked as not sent", async () => {
    const { store, id } = await launch("native", DATABASE);
    const window = await display.find("Which database?");
    store.edit(id, withAnswer(store.get(id).draft, 0, { text: "DuckDB", aside: true, picks: [1] }));
    await store.submit(id, { intent: "send", via: "terminal" });
    await launch("native", NAME);
    await display.find("What name?");
    expect(await display.windows()).toContainEqual(window);
  });

  test("closing it or Esc keeps the request and its draft; settling elsewhere closes it", async () => {
    const { surface, store, id, status, answer, result } = await launch("native", NAME);
    const { address } = status();
    const first = await display.find("What name?");
    expect(first.title).toBe("Pi · What name?");
    await surface.open(id);
    expect(await display.windows()).toEqual([first]);
    await display.type("led");
    await expect.poll(() => answer().text).toBe("led");
    await display.key("ctrl+a", "BackSpace");
    await expect.poll(() => answer().text).toBe("");
    await display.key("ctrl+z");
    await expect.poll(() => answer().text).toBe("led");
    await display.close(first);
    await closed();

    await expect.poll(() => surface.open(id).then(() => display.windows())).toHaveLength(1);
    await display.find("What name?");
    await display.type("ger");
    await display.key("Escape");
    await closed();
    expect([answer().text, result(), status()]).toEqual(["ledger", undefined, { address, note: undefined }]);

    await surface.open(id);
    await display.find("What name?");
    store.submit(id, { intent: "send", via: "terminal" });
    await closed();
  });

  test("opens at the pointer with followCursor, and hands links to the browser", async () => {
    await display.run("xdotool", "mousemove", "700", "780");
    const question = "Read [the docs](http://localhost/docs)?";
    const { answer } = await launch("native", { question, followCursor: true });
    const window = await display.find("the docs");
    await expectCentredOn(window, 700, 780);
    const visited = fakeBrowser();
    await display.key("shift+Tab", "shift+Tab");
    await expect
      .poll(async () => visited()[0] ?? (await display.key("Return")), { interval: 500 })
      .toBe("http://localhost/docs");
    await display.key("Tab", "Tab");
    await display.type("still here");
    await expect.poll(() => answer().text).toBe("still here");
  });

  test("runs the visual's scripts in WebKit, and keeps them off the network and out of the page", async () => {
    const { url, hits } = await bystander();
    // Nothing can come out of the frame, so it shows its verdict as a colour.
    const html = `<img src="${url}/image"><script>
      const attempts = [() => fetch("${url}/fetch", { mode: "no-cors" }), () => localStorage, () => parent.document];
      Promise.allSettled(attempts.map(async (attempt) => attempt())).then((results) => {
        const colour = results.every(({ status }) => status === "rejected") ? "#12ab34" : "red";
        document.body.innerHTML = '<div style="position: fixed; inset: 0; background: ' + colour + '">';
      });
    </script>`;
    await launch("native", { ...DATABASE, html });
    const { x, y } = await display.geometry(await display.find("Which database?"));
    await expect.poll(() => display.colourAt(x + 300, y + 400)).toBe("#12ab34");
    expect(hits).toEqual([]);
  });

  test("fits a small screen", async () => {
    const small = await startDisplay({ width: 1024, height: 700 });
    onTestFinished(() => small.stop());
    setEnv(small.env);
    await launch("native", NAME);
    const window = await small.find("What name?");
    await expect.poll(() => small.geometry(window)).toMatchObject({ width: 1008, height: 652 });
  });

  test.each([
    [
      { width: 2048, height: 1400 },
      { width: 2016, height: 1304 },
    ],
    [
      { width: 2880, height: 2000 },
      { width: 2400, height: 1800 },
    ],
  ])("at scale 2 on a screen of %j, it has its size and is wholly in view", async (screen, size) => {
    const dense = await startDisplay(screen);
    onTestFinished(() => dense.stop());
    setEnv({ ...dense.env, GDK_SCALE: "2" });
    await launch("native", NAME);
    const window = await dense.find("What name?");
    await expect.poll(() => dense.geometry(window)).toMatchObject(size);
    const { x, y } = await dense.geometry(window);
    expect([x + size.width <= screen.width, y + size.height <= screen.height]).toEqual([true, true]);
  });

  /** xclip serves the clipboard for as long as it runs. */
  async function copy(content, type = "UTF8_STRING") {
    const options = { env: { ...process.env, ...display.env }, stdio: ["pipe", "ignore", "ignore"] };
    const xclip = spawn("xclip", ["-quiet", "-selection", "clipboard", "-target", type], options);
    onTestFinished(() => xclip.kill());
    xclip.stdin.end(content);
    await expect.poll(() => clipboard(type)).toBe(String(content));
  }
  const clipboard = (type = "UTF8_STRING") => display.run("xclip", "-out", "-selection", "clipboard", "-target", type);

  test("pastes text from the clipboard as it is, on a row too, and cuts to it", async () => {
    const text = "all:\n\tcc -o café 'main.c' 日本語";
    const { answer } = await launch("native", DATABASE);
    await display.find("Which database?");
    await copy(text);
    await display.key("ctrl+v");
    await expect.poll(() => answer().text).toBe(text);
    await display.key("ctrl+v");
    await expect.poll(() => answer().text).toBe(text + text);
    await display.key("ctrl+a", "ctrl+x");
    await expect.poll(() => clipboard()).toBe(text + text);
    await expect.poll(() => answer().text).toBe("");
  });

  test("pastes a picture from the clipboard, beside the text", async () => {
    const { answer } = await launch("native", NAME);
    await display.find("What name?");
    await display.type("see");
    await copy(PNG, "image/png");
    await display.key("ctrl+v");
    await expect.poll(answer).toMatchObject({ text: "see", images: [expect.stringMatching(/\.png$/)] });
    expect(readFileSync(answer().images[0]).subarray(1, 4).toString()).toBe("PNG");
  });

  test("nothing outlives a kill -9 of its parent", async () => {
    const env = { ...process.env, TMPDIR: scratch() };
    const parent = spawn(process.execPath, [join(import.meta.dirname, "parent.ts")], { env, stdio: "ignore" });
    onTestFinished(() => parent.kill("SIGKILL"));
    await display.find("Orphan?");
    const started = descendants(parent.pid);
    // The window, and WebKit's own.
    expect(started.length).toBeGreaterThanOrEqual(2);
    parent.kill("SIGKILL");
    await expect.poll(() => processes().filter(([pid]) => started.includes(pid))).toEqual([]);
    await closed();
  });
});
