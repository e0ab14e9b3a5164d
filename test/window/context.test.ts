// What the model wrote: Markdown, the visual's frame, and the panes that hold them.
import { createSocket } from "node:dgram";
import { once } from "node:events";
import { describe, expect, onTestFinished, test } from "vitest";
import { fence } from "../../src/core/document/fence.ts";
import { noticeForm } from "../../src/core/stops/forms.ts";
import { stage } from "../support/browser.ts";
import { button, bystander, DATABASE, press, usePages } from "./rig.ts";

const show = usePages();
const box = (page, selector) => page.locator(selector).boundingBox();

describe("text", () => {
  test("that looks like markup or a replacement pattern is shown as written", async () => {
    const text = "$$ $' $& </script><img src=x> <!-- __init__.py List<T> \\n";
    const { page } = await show({ question: `${text}?`, options: [{ label: text, description: text }, "**b** `c`"] });
    const texts = await page.locator("h1, .label, .description").allInnerTexts();
    expect(texts.map((each) => each.trim())).toEqual([`${text}?`, text, text, "b c"]);
    expect(await page.locator(".label :is(strong, code)").allInnerTexts()).toEqual(["b", "c"]);
    expect(await page.title()).toBe(`Pi · ${text}?`);
  });

  test.each([420, 900])("of a long question is whole, and leaves the options in view at %i px", async (width) => {
    const question = `${"Consider this carefully. ".repeat(400)}Which?`;
    const { page } = await show({ ...DATABASE, question }, { width });
    expect(await page.locator("h1").innerText()).toBe(question);
    expect((await box(page, ".own")).y).toBeLessThan((await box(page, "footer")).y);
  });
});

test("a notice stands under its heading in a wide window, on one line", async () => {
  const world = stage();
  onTestFinished(() => world.stop());
  const { id } = world.store.add(noticeForm({ what: "Trust this folder?", where: "its terminal" }));
  const { page } = await show(DATABASE, { arm: false });
  await page.goto(await world.open(id));
  const { x, height } = await page.getByText("Answer in its terminal").boundingBox();
  expect([x, height < 30]).toEqual([(await box(page, "h1")).x, true]);
});

describe("Markdown", () => {
  test("has tables, highlighted code, diffs and diagrams; a broken diagram shows its source and error", async () => {
    const broken = "flowchart LR\n  A --> [[[";
    const context = [
      "| a | b |\n|---|---|\n| List<T> | $$ $' |",
      fence("const x = 1;", "ts"),
      fence("-old\n+new", "diff"),
      fence("flowchart LR\n  API --> Queue", "mermaid"),
      fence(broken, "mermaid"),
    ].join("\n\n");
    const { page } = await show({ ...DATABASE, context });
    await page.locator(".diagram svg", { hasText: "Queue" }).waitFor();
    await page.locator(".hljs-keyword", { hasText: "const" }).waitFor();
    expect(await page.locator("td, .removed, .added").allTextContents()).toEqual([
      "List<T>",
      "$$ $'",
      "-old\n",
      "+new\n",
    ]);
    expect(await page.locator(".broken pre").textContent()).toBe(broken);
    expect(await page.locator(".broken figcaption").innerText()).toMatch(/could not be drawn: .*line 2/is);
  });

  test.each([
    ["graph TD\n  API --> Queue", false],
    ["---\nconfig:\n  layout: elk\n---\nflowchart LR\n  API --> Queue", false],
    ["sequenceDiagram\n  API->>Queue: put", false],
    ["stateDiagram-v2\n  [*] --> Queue", false],
    ["classDiagram\n  API <|-- Queue", false],
    ["erDiagram\n  API ||--o{ Queue : feeds", false],
    ['pie\n  "Queue": 2\n  "API": 1', true],
    ["mindmap\n  API\n    Queue", true],
  ])("draws %j, fetching the whole of Mermaid: %s", async (source, isWhole) => {
    const { page } = await show({ ...DATABASE, context: fence(source, "mermaid") });
    await page.locator(".diagram svg", { hasText: "Queue" }).waitFor();
    const fetched = await page.evaluate(() => performance.getEntriesByType("resource").map(({ name }) => name));
    expect(fetched.some((name) => name.includes("/mermaid/"))).toBe(isWhole);
  });

  test("cannot run scripts, add controls, style the page or fetch; its links open elsewhere", async () => {
    const { url, hits } = await bystander();
    const context = `<script>window.ran = 1</script> <img src="data:image/png," onerror="window.ran = 1">
      <style>footer { display: none }</style> <form><input id="submit"></form> <iframe src="${url}/frame"></iframe>

<p style="position: fixed" class="card" data-part="0" onclick="window.ran = 1">plain</p>

[script](javascript:window.ran=1) [local](../state) ![pixel](${url}/pixel) [docs](${url}/docs)`;
    const { page, address } = await show({ ...DATABASE, context });
    await page.getByText("plain</p>").click();
    // In some fonts, the offer to comment on that line lies over a link.
    await page.keyboard.press("Escape");
    const unwanted = "script, style, form, input, iframe, img, [onerror], [onclick], .card, [id], [data-part]";
    expect(await page.locator(".context .markdown").locator(unwanted).count()).toBe(0);
    expect(await page.getByRole("link").allInnerTexts()).toEqual(["pixel", "docs"]);
    const [opened] = await Promise.all([page.context().waitForEvent("page"), page.getByText("docs").click()]);
    await opened.waitForURL(`${url}/docs`);
    expect(await opened.evaluate(() => [document.referrer, window.opener])).toEqual(["", null]);
    await opened.close();
    expect(hits.filter((path) => path !== "/favicon.ico")).toEqual(["/docs"]);
    expect([page.url(), await page.evaluate(() => window.ran)]).toEqual([address, undefined]);
  });
});

describe("the panes", () => {
  test("start even; the handle drags, takes arrows, and collapses on a double click", async () => {
    const { page } = await show({ ...DATABASE, context: "Context" });
    const width = async () => Math.round((await box(page, ".context"))?.width ?? 0);
    expect(await width()).toBe(600);
    await page.locator(".handle").hover();
    await page.mouse.down();
    await page.mouse.move(360, 400, { steps: 3 });
    await page.mouse.up();
    await expect.poll(width).toBe(360);
    await page.locator(".handle").press("ArrowRight");
    await expect.poll(width).toBe(420);
    for (const expected of [0, 420]) {
      await page.locator(".handle").dblclick();
      await expect.poll(width).toBe(expected);
    }
  });

  test.each([
    [360, 100],
    [1200, 250],
  ])("are one column at %i px and a zoom of %i, with nothing off the side", async (width, zoom) => {
    const call = { ...DATABASE, options: ["x".repeat(300), "b"], context: fence("y".repeat(300)) };
    const { page } = await show(call, { width, settings: { "window.zoom": zoom } });
    await page.locator(".context pre").waitFor();
    const [context, answers] = [await box(page, ".context"), await box(page, ".answers")];
    expect([context.width, answers.width, answers.y >= context.y + context.height]).toEqual([width, width, true]);
    const overflow = (all) => all.map((element) => element.scrollWidth - element.clientWidth);
    expect(await page.locator("html, .answers, footer").evaluateAll(overflow)).toEqual([0, 0, 0]);
  });
});

describe("the visual", () => {
  async function showVisual(html) {
    const shown = await show({ ...DATABASE, html: `${html}<p id="end">end</p>` });
    const frame = await (await shown.page.waitForSelector("iframe")).contentFrame();
    await frame.waitForSelector("#end");
    return { ...shown, frame };
  }

  test("draws the six charts, with their labels as text", async () => {
    const { page, frame } = await showVisual(`${[..."abcdef"].map((id) => `<div id="${id}"></div>`).join("")}<script>
      const data = [{ label: "<b>$'</b>", value: 1 }, { label: "two", value: 3 }];
      pi.barChart("#a", data, { title: "Bars", highlightIndex: 0, showValues: true });
      pi.pieChart("#b", data, { donut: true, showLegend: true });
      pi.table("#c", ["k", "v"], [["x", 0]], { highlightColumn: 1, striped: true, compact: true });
      pi.prosCons("#d", ["fast"], ["new"]);
      pi.timeline("#e", [{ date: "May", title: "Ship", status: "current" }]);
      pi.metrics("#f", [{ label: "Load", value: "40/s", change: "+2", trend: "up" }]);
    </script>`);
    expect(await page.locator("iframe").getAttribute("sandbox")).toBe("allow-scripts allow-forms");
    expect((await frame.locator("figure").allInnerTexts()).map((text) => text.replace(/\s+/g, " ").trim())).toEqual([
      "Bars <b>$'</b> 1 two 3",
      "<b>$'</b> 1 25% two 3 75%",
      "k v x 0",
      "Pros fast Cons new",
      "Ship May · current",
      "Load 40/s ↑ +2",
    ]);
    const [short, long] = await frame.locator(".pi-bar").evaluateAll((bars) => bars.map((bar) => bar.offsetWidth));
    expect(long / short).toBeCloseTo(3, 1);
  });

  test("gets the theme, the palette and the zoom, live", async () => {
    const { page, frame } = await showVisual(`<style>#end { color: hsl(var(--primary)) }</style>`);
    const look = () =>
      frame.evaluate(() => {
        const { className, style } = document.documentElement;
        return [className, style.zoom, getComputedStyle(document.getElementById("end")).color];
      });
    expect(await look()).toEqual(["light", "1", "rgb(29, 29, 32)"]);
    await page.emulateMedia({ colorScheme: "dark" });
    await press(page, "Control+=", "Control+,");
    await page.getByLabel("Blue").check();
    await expect.poll(look).toEqual(["dark", "1.1", "rgb(106, 169, 251)"]);
  });

  test("has no storage, no way to the page, no token and no network", async () => {
    const { url, hits } = await bystander();
    const { page, frame, address, expectOpen } = await showVisual(`
      <link rel="stylesheet" href="${url}/style"><link rel="prefetch" href="${url}/prefetch"><img src="${url}/image">
      <script src="${url}/script"></script><iframe src="${url}/frame"></iframe><form action="${url}/form"></form>`);
    const allowed = await frame.evaluate(async (target) => {
      const attempts = {
        script: () => true,
        localStorage: () => localStorage,
        cookie: () => typeof document.cookie,
        indexedDB: () => indexedDB.open("x"),
        parent: () => parent.document,
        parentAddress: () => parent.location.href,
        popup: () => open(`${target}/popup`),
        topNavigation: () => (top.location.href = `${target}/top`),
        fetch: () => fetch(`${target}/fetch`, { mode: "no-cors" }),
        socket: () =>
          new Promise((onopen, onerror) => Object.assign(new WebSocket(`ws${target.slice(4)}`), { onopen, onerror })),
        webRtc: () => new RTCPeerConnection(),
      };
      const results = await Promise.allSettled(Object.values(attempts).map(async (attempt) => attempt()));
      navigator.sendBeacon(`${target}/beacon`);
      document.forms[0].submit();
      return Object.keys(attempts).filter((_, index) => results[index].value);
    }, url);
    expect(allowed).toEqual(["script"]);
    const known = await frame.evaluate(() =>
      JSON.stringify([document.baseURI, document.referrer, location, document.documentElement.outerHTML]),
    );
    expect(known).not.toContain(address.split("/")[3]);

    const refused = page.waitForEvent("console", (message) => message.text().includes("frame-src"));
    await frame.evaluate((target) => location.assign(`${target}/navigation`), url);
    await refused;
    await expectOpen();
    expect(hits).toEqual([]);
  });

  test("gets no WebRTC from a frame of its own", async () => {
    const socket = createSocket("udp4").bind(0, "127.0.0.1");
    await once(socket, "listening");
    onTestFinished(() => socket.close());
    const { frame, result } = await showVisual("<iframe srcdoc='<p>nested'></iframe>");
    const nested = await (await frame.waitForSelector("iframe")).contentFrame();
    await nested.waitForSelector("p");
    const attempt = nested.evaluate(async (urls) => {
      const connection = new RTCPeerConnection({ iceServers: [{ urls }] });
      connection.createDataChannel("");
      await connection.setLocalDescription();
      await new Promise((resolve) =>
        connection.addEventListener("icecandidate", (event) => event.candidate ?? resolve()),
      );
    }, `stun:127.0.0.1:${socket.address().port}`);
    // Chromium may refuse by an error, by finding no route, or by ending the page.
    const refused = Promise.allSettled([attempt]).then(() => "refused");
    expect(await Promise.race([refused, once(socket, "message").then(() => "sent")])).toBe("refused");
    expect(result()).toBeUndefined();
  });

  test("does not take the keyboard from the answer", async () => {
    const { page, answer } = await showVisual(
      "<input autofocus><script>document.querySelector('input').focus()</script>",
    );
    await press(page, "2");
    await expect.poll(() => answer().picks).toEqual([1]);
  });

  test("shows a script's error, and the question can still be answered", async () => {
    const { page, frame, sent, errors } = await showVisual(`<script>pi.barChart("#missing", [])</script>`);
    await frame.getByText('nothing matches "#missing"').waitFor();
    await page.getByText("MySQL").click();
    await button(page, "Submit").click();
    expect(await sent()).toEqual([{ selected: ["MySQL"] }]);
    errors.length = 0;
  });
});
