// One request in many tabs of one browser.
import { expect, onTestFinished, test } from "vitest";
import { armed, button, NAME, usePages } from "./rig.ts";

const show = usePages();
const field = (page) => page.getByRole("textbox").first();

test("twenty tabs share the draft, and the last one submits", async () => {
  const { page, address, sent } = await show(NAME);
  const tabs = [page];
  while (tabs.length < 20) {
    const tab = await page.context().newPage();
    onTestFinished(() => tab.close());
    await tab.goto(address);
    tabs.push(tab);
  }
  const last = tabs.at(-1);
  await armed(last);
  await field(last).fill("ledger");
  for (const tab of tabs) await expect.poll(() => field(tab).inputValue()).toBe("ledger");
  await button(last, "Submit").click();
  expect(await sent()).toEqual([{ text: "ledger" }]);
  for (const tab of tabs.slice(0, -1))
    await expect.poll(() => tab.locator("h1").innerText()).toBe("Answer sent from another window");
});

test("a page warns while its saves are refused, and saves once they are taken", async () => {
  const { page, answer } = await show(NAME);
  const build = await page.locator("html").getAttribute("data-build");
  const refusal = { status: 503, headers: { "x-ask-anywhere": build }, body: "Too much is being sent at once." };
  await page.route("**/sync", (route) =>
    route.request().postDataJSON().save ? route.fulfill(refusal) : route.fallback(),
  );
  await field(page).fill("ledger");
  await expect.poll(() => page.getByRole("alert").innerText()).toContain(`kept only in this page. ${refusal.body}`);
  await page.unroute("**/sync");
  await expect.poll(() => answer().text).toBe("ledger");
  await expect.poll(() => page.getByRole("alert").innerText()).toBe("");
});

test("a page reloads for a server of another build, whatever that replies, and keeps what it has not saved", async () => {
  const { page, answer } = await show(NAME);
  let loads = 0;
  // The new page may send its first message before its load event.
  page.on("framenavigated", () => loads++);
  const refusal = { status: 400, headers: { "x-ask-anywhere": "newer" }, body: "The message is not understood." };
  await page.route("**/sync", (route) => (loads === 0 ? route.fulfill(refusal) : route.fallback()));
  await field(page).fill("ledger");
  await expect.poll(() => [loads > 0, answer().text]).toEqual([true, "ledger"]);
});
