import axe from "axe-core";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { SAMPLES } from "../../src/core/samples.ts";
import { PALETTES } from "../../src/core/surface-settings.ts";
import { button, DATABASE, NAME, PNG, press, reload, usePages } from "./rig.ts";

const show = usePages();
const style = (page, selector, name) =>
  page.locator(selector).evaluate((element, property) => getComputedStyle(element)[property], name);

describe("the menu and the zoom keys", () => {
  test("apply at once, are saved, and are there after a reload", async () => {
    const { page, host } = await show(DATABASE);
    const look = async () => [
      await style(page, "body", "backgroundColor"),
      await style(page, "#submit", "backgroundColor"),
      await style(page, "html", "fontSize"),
    ];
    await press(page, "Control+=", "Control+0", "Control+-", "Control++", "Control++");
    await button(page, "Appearance").click();
    for (const name of ["Dark", "Blue", "None"]) await page.getByRole("radio", { name }).check();
    await button(page, "Zoom in").click();
    const expected = ["rgb(18, 18, 20)", "rgb(106, 169, 251)", "19.2px"];
    await expect.poll(look).toEqual(expected);
    await expect
      .poll(() => host.settings.values)
      .toMatchObject({
        "window.theme": "dark",
        "window.palette": "blue",
        "window.animation": "none",
        "window.zoom": 120,
      });
    await reload(page);
    expect(await look()).toEqual(expected);
  });

  test("a setting changed in Pi reaches the open page", async () => {
    const { page, host } = await show(DATABASE);
    await host.settings.set("window.theme", "dark");
    await page.waitForSelector("html.dark");
    await host.settings.set("window.theme", "light");
    await expect.poll(() => page.locator("html").getAttribute("class")).toBe("light");
  });

  test("say why a setting was not saved", async () => {
    const { page, host } = await show(DATABASE);
    const set = vi.spyOn(host.settings, "set").mockRejectedValue(new Error("ask.json is read-only."));
    onTestFinished(() => set.mockRestore());
    await press(page, "Control+=");
    await page.getByText("The setting was not saved. ask.json is read-only.").waitFor();
  });

  test("animation has three levels, and gives way to reduced motion", async () => {
    const { page } = await show(DATABASE);
    const motion = async () => [
      (await style(page, "dialog", "animationName")) !== "none",
      (await style(page, "#submit", "transitionDuration")) !== "0s",
    ];
    await press(page, "Control+,");
    for (const [name, expected] of Object.entries({
      None: [false, false],
      Minimal: [false, true],
      All: [true, true],
    })) {
      await page.getByRole("radio", { name, exact: true }).check();
      expect(await motion()).toEqual(expected);
    }
    await page.emulateMedia({ reducedMotion: "reduce" });
    expect(await motion()).toEqual([false, false]);
  });

  test("on macOS the hints and the keys use Command", async () => {
    const before = ({ page }) =>
      page.addInitScript(() => Object.defineProperty(navigator, "platform", { value: "MacIntel" }));
    const { page, sent } = await show(DATABASE, { before });
    expect(await page.locator("footer").textContent()).toMatch(/^(?!.*(?:Ctrl|Alt)).*⌘Enter.*⌥C/);
    await press(page, "2", "Meta+Enter");
    expect(await sent()).toEqual([{ selected: ["SQLite"] }]);
  });
});

describe("accessibility", () => {
  const still = { settings: { "window.animation": "none" } };

  async function violations(page, options) {
    const found = [];
    for (const colorScheme of ["light", "dark"]) {
      await page.emulateMedia({ colorScheme });
      for (const frame of page.frames()) {
        await frame.waitForSelector(`html.${colorScheme}`);
        if (await frame.evaluate(() => !window.axe)) await frame.evaluate(axe.source);
        // What the visual holds is the model's, so only rules about elements apply to it.
        const rules = frame === page.mainFrame() ? options : { runOnly: ["wcag2a", "wcag2aa"] };
        const results = await frame.evaluate((given) => window.axe.run({ iframes: false, ...given }), rules);
        found.push(...results.violations.flatMap(({ id, nodes }) => nodes.map(({ html }) => [colorScheme, id, html])));
      }
    }
    return found;
  }

  const DRAWN = { preview: ".added", "readable-context": "td", "kitchen-sink": "td", "html-decision": "iframe" };
  test.each(Object.keys(SAMPLES))("axe finds nothing in %s, in either theme", async (name) => {
    const { page } = await show(SAMPLES[name].call, still);
    await page.waitForSelector(DRAWN[name] ?? ".card");
    await page.waitForSelector(".diagram:empty", { state: "detached" });
    if (name === "search") await page.keyboard.type("store");
    expect(await violations(page)).toEqual([]);
  });

  test("axe finds nothing in notes, pictures, notices, dialogs and the end", async () => {
    const { page, store, id } = await show(
      { questions: [DATABASE, NAME, { ...NAME, required: true }, { question: "Which key?", secret: true }] },
      still,
    );
    await page.locator("[type=file]").first().setInputFiles({ name: "a.png", mimeType: "image/png", buffer: PNG });
    await press(page, "y", "ArrowUp", "Space", "Alt+c", "x", "Alt+s", "Alt+b");
    await button(page, "Submit").click();
    await page.waitForSelector(".notice.error");
    expect(await violations(page)).toEqual([]);
    for (const key of ["Control+,", "Alt+x"]) {
      await press(page, key);
      await page.waitForSelector("dialog");
      expect(await violations(page)).toEqual([]);
      await press(page, "Escape");
      await page.waitForSelector("dialog", { state: "detached" });
    }
    await store.submit(id, { intent: "cancel", via: "terminal" });
    await page.waitForSelector(".screen");
    expect(await violations(page)).toEqual([]);
  });

  test("every palette has enough contrast", async () => {
    const { page, host } = await show(SAMPLES.multi.call, still);
    for (const palette of PALETTES) {
      await host.settings.set("window.palette", palette);
      await page.waitForSelector(`html[data-palette=${palette}]`);
      expect(await violations(page, { runOnly: ["color-contrast"] })).toEqual([]);
    }
  });

  test("a screen reader gets the question, each option and its description", async () => {
    const { page } = await show(SAMPLES.single.call);
    const group = page.getByRole("group", { name: "Where should the ledger keep its entries?" });
    expect(await group.getByRole("radio").count()).toBe(3);
    const { nodes } = await (await page.context().newCDPSession(page)).send("Accessibility.getFullAXTree");
    const first = nodes.find((node) => node.role?.value === "radio");
    expect(first.name.value).toBe("SQLite Recommended");
    expect(first.description.value).toMatch(/^since one host does all the writing One file beside the service/);
  });
});
