// Decisions on the served page, with a phone's size and touch.
import { readFileSync } from "node:fs";
import axe from "axe-core";
import { expect, test } from "vitest";
import { DEFAULTS } from "../../src/core/settings.ts";
import { decision, fillRecord } from "../support/decisions.ts";
import { httpClient } from "../support/http.ts";
import { DATABASE, machine, pick } from "../support/inbox.ts";
import { openRequest, serve, shows, usePhones } from "./rig.ts";

const phone = usePhones();

test("the page shows an earlier choice, pins an answer as it is given, and searches, unpins and forgets", async () => {
  const box = machine();
  const other = fillRecord(box.data, "/home/me/blog", [decision(1, { question: "Which <b>colour</b> for `a`?" })]);
  const session = box.session({
    keeping: () => ({ data: box.data, who: { agent: "pi", cwd: "/home/me/shop" }, settings: { values: DEFAULTS } }),
  });
  const first = session.ask(DATABASE);
  await pick(session.store, session.store.get(first), 1);
  session.outbox.take(first);
  session.outbox.confirm(first);
  const served = await serve(box);
  expect((await httpClient(served.local).post("decisions", { words: "" })).status).toBe(401);
  const page = await phone(served.link);
  const button = (name, within = page) => within.getByRole("button", { name, exact: true });

  const { asker } = session;
  const { end } = asker.askAndWait({ questions: session.store.get(first).request.questions });
  await openRequest(page, "Agent is waiting");
  await shows(page.locator(".decided"), "you chose SQLite.");
  await page.getByText("SQLite", { exact: true }).tap();
  const place = await button("Pin").boundingBox();
  await button("Pin").tap();
  await shows(page.locator(".pinned"), "This answer will be pinned");
  expect(await button("Pin").boundingBox()).toEqual(place);
  await page.locator("#submit").tap();
  await end;

  await page.goto(served.local);
  await button("Decisions").tap();
  const rows = page.getByRole("listitem");
  await shows(rows.first(), "pinned");
  await page.evaluate(axe.source);
  expect((await page.evaluate("axe.run()")).violations.map(({ id }) => id)).toEqual([]);
  await button("Unpin").tap();
  await expect.poll(() => button("Pin").count()).toBe(3);
  await page.getByRole("searchbox").fill("COLOUR");
  await expect.poll(() => rows.locator("strong").allInnerTexts()).toEqual(["Which <b>colour</b> for a?"]);
  await button("Forget").tap();
  await button("Forget for good").tap();
  await shows(page.getByRole("status"), "No decision matches.");
  expect(readFileSync(other.path, "utf8")).not.toContain("colour");
});
