import { stage } from "../support/browser.ts";
import { conformance } from "../support/conformance.ts";
import { armed, button, useBrowser } from "./rig.ts";

const running = useBrowser();

conformance("window", async (store, id) => {
  const world = stage({}, { store });
  const page = await running.context.newPage();
  await page.goto(await world.open(id));
  await armed(page);

  async function submit(name) {
    await button(page, name).click();
    await page.locator(".screen, .notice.error").waitFor();
  }

  return {
    async answer(steps) {
      for (const [q, { picks = [], text, note, skip } = {}] of steps.entries()) {
        const card = page.locator(".card").nth(q);
        for (const pick of picks) await card.locator(".option").nth(pick).click();
        if (text) await card.getByRole("textbox").first().fill(text);
        if (note) {
          await button(card, "Note").click();
          await page.keyboard.type(note);
        }
        if (skip) await button(card, "Skip").click();
      }
      await submit("Submit");
    },
    cancel: () => submit("Cancel"),
    async askBack(text) {
      await button(page, "Ask back").click();
      await page.keyboard.type(text);
      await submit("Send question");
    },
    isShowing: async () => !page.isClosed() && (await page.locator(".card").count()) > 0,
    async stop() {
      await page.close();
      world.stop();
    },
  };
});
