// One column: on a phone, and in a narrow window.
import { describe, expect, test } from "vitest";
import { SAMPLES } from "../../src/core/samples.ts";
import { attach, button, DATABASE, NAME, own, press, sends, usePages } from "./rig.ts";

const PHONE = { viewport: { width: 390, height: 844 }, isMobile: true, hasTouch: true };
const showOnPhone = usePages(PHONE);
const show = usePages();
const PLAN = {
  ...DATABASE,
  context: Array.from({ length: 80 }, (_, step) => `Step ${step} of the plan.`).join("\n\n"),
};

/** The parts of the page that scroll up and down, and whether anything sticks out at the side. */
function scrolling(page) {
  return page.evaluate(() => ({
    parts: [...document.querySelectorAll("*")]
      .filter(
        (part) => /auto|scroll/.test(getComputedStyle(part).overflowY) && part.scrollHeight > part.clientHeight + 1,
      )
      .map((part) => part.className),
    sticksOut: [...document.querySelectorAll("html, .sheet, footer")].some(
      (part) => part.scrollWidth > part.clientWidth,
    ),
  }));
}

function smallTargets(page) {
  return page.evaluate(() =>
    [...document.querySelectorAll("button, input, textarea, summary")]
      .map((control) => control.closest("label") ?? control)
      .filter((target) => target.checkVisibility() && Math.min(target.offsetWidth, target.offsetHeight) < 44)
      .map((target) => target.outerHTML.slice(0, 100)),
  );
}

describe("on a phone", () => {
  test("a long plan opens in the one column that scrolls, and folds again", async () => {
    const { page } = await showOnPhone(PLAN);
    await button(page, "Show all").waitFor();
    expect((await page.getByText("PostgreSQL").boundingBox()).y).toBeLessThan(700);
    await button(page, "Show all").tap();
    expect((await page.locator(".context").boundingBox()).height).toBeGreaterThan(2000);
    expect(await scrolling(page)).toEqual({ parts: ["sheet"], sticksOut: false });
    await button(page, "Show less").tap();
    expect((await page.getByText("PostgreSQL").boundingBox()).y).toBeLessThan(700);
  });

  test("every target takes a finger, no key is hinted at, and the footer is one line", async () => {
    const { questions } = SAMPLES["kitchen-sink"].call;
    const { page } = await showOnPhone({ questions: [...questions, { question: "Which key?", secret: true }] });
    expect((await page.locator("footer").boundingBox()).height).toBeLessThan(70);
    await attach(page);
    await button(page, "Remove picture 1").waitFor();
    await button(page, "Ask back").tap();
    await button(page, "Appearance").tap();
    expect(await smallTargets(page)).toEqual([]);
    expect(await page.locator("kbd:visible, .key:visible").count()).toBe(0);
  });

  test("a diagram opens over the whole screen, and closes", async () => {
    const { page } = await showOnPhone({ ...DATABASE, context: "```mermaid\nflowchart LR\n  API --> Ledger\n```" });
    await button(page, "Open large").tap();
    const dialog = page.getByRole("dialog", { name: "Diagram" });
    await dialog.locator("svg").waitFor();
    const { width, height } = await dialog.boundingBox();
    expect(Math.min(width / PHONE.viewport.width, height / PHONE.viewport.height)).toBeGreaterThan(0.9);
    await button(dialog, "Close").tap();
    await dialog.waitFor({ state: "detached" });
  });

  test("a preview can be seen without picking", async () => {
    const { page } = await showOnPhone(SAMPLES.preview.call);
    await button(page, "Preview PostgreSQL").tap();
    await page.getByText("CREATE TABLE").waitFor();
    await button(page, "Preview SQLite").tap();
    await page.getByText("node:sqlite").waitFor();
    expect([await sends(page), (await scrolling(page)).sticksOut]).toEqual(["Sends: SQLite (guess)", false]);
  });

  test("the keyboard comes up only when asked for, its Enter breaks the line, and Submit stays above it", async () => {
    const { page, sent } = await showOnPhone(NAME);
    expect(await page.evaluate(() => document.activeElement.tagName)).toBe("BODY");
    await own(page).tap();
    await press(page, "a", "Enter", "b");
    // Safari lays its keyboard over the page, and reports only a smaller visual viewport.
    await page.evaluate(() => {
      Object.defineProperty(visualViewport, "height", { value: 420 });
      visualViewport.dispatchEvent(new Event("resize"));
    });
    const { y, height } = await button(page, "Submit").boundingBox();
    expect(y + height).toBeLessThanOrEqual(420);
    await button(page, "Submit").tap();
    expect(await sent()).toEqual([{ text: "a\nb" }]);
  });

  test("at 200% nothing sticks out, and no word of the title breaks", async () => {
    const call = { ...SAMPLES.multi.call.questions[0], question: "Which authentication requirements apply?" };
    const { page } = await showOnPhone(
      { title: "Internationalisation plan", questions: [call] },
      { settings: { "window.zoom": 200 } },
    );
    expect((await page.locator(".eyebrow").boundingBox()).width).toBe(
      (await page.locator(".heading").boundingBox()).width,
    );
    const lines = await page.locator("h1").evaluate(({ firstChild: text }) =>
      [...text.data.matchAll(/\S+/g)].map(({ index, 0: word }) => {
        const range = new Range();
        range.setStart(text, index);
        range.setEnd(text, index + word.length);
        return range.getClientRects().length;
      }),
    );
    expect([lines, (await scrolling(page)).sticksOut]).toEqual([[1, 1, 1, 1], false]);
    expect((await page.locator("footer").boundingBox()).height).toBeLessThan(844 * 0.3);
  });

  test("a plain question comes in one response", async () => {
    const fetched = [];
    const before = ({ page }) => page.on("request", (each) => each.method() === "GET" && fetched.push(each.url()));
    const { address } = await showOnPhone(DATABASE, { before });
    expect(fetched).toEqual([address]);
  });
});

test("a narrow window has the same column, keeps its keys, and gets its panes back", async () => {
  const { page, sent } = await show(PLAN, { width: 480 });
  await button(page, "Show all").click();
  expect(await scrolling(page)).toEqual({ parts: ["sheet"], sticksOut: false });
  await page.setViewportSize({ width: 1200, height: 900 });
  await expect.poll(async () => (await scrolling(page)).parts).toEqual(["context scrolls"]);
  await page.getByText("MySQL").click();
  await press(page, "2", "Enter");
  expect(await sent()).toEqual([{ selected: ["SQLite"] }]);
});
