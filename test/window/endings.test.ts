// What the page says once a request has ended, and the secret field.
import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { emptyDraft, withAnswer } from "../../src/core/draft.ts";
import { alert, armed, button, DATABASE, NAME, press, reload, sends, usePages } from "./rig.ts";

const show = usePages();
const record = (page, name) => page.getByRole("region", { name, exact: true }).innerText();
const title = (page, name) => page.getByRole("heading", { name, exact: true }).waitFor();

/** Changes the server's replies to the page. */
function rewriting(change) {
  return ({ page }) =>
    page.addInitScript(`{
      const { parse } = JSON;
      JSON.parse = (text) => { const reply = parse(text); if (reply?.run) (${change})(reply); return reply; };
    }`);
}

describe("the end", () => {
  test("lists what was sent", async () => {
    const { page } = await show({ questions: [DATABASE, NAME] });
    await press(page, "2", "Alt+c", "!", "Escape", "Enter", "x", "Control+Enter");
    await title(page, "Answer sent");
    expect(await record(page, "What was sent")).toMatch(/Which database\?\s+SQLite\s+Note: !\s+What name\?\s+“x”$/);
  });

  test("of an Ask back lists the answers that went along, and no guess", async () => {
    const { page, result } = await show({ questions: [DATABASE, { ...NAME, guess: "ledger" }] });
    await press(page, "2", "Alt+b", "?", "Enter");
    expect(await record(page, "What was sent")).toMatch(/Ask back\s+\?\s+Which database\?\s+SQLite$/);
    expect(result().answers).toEqual([{ question: DATABASE.question, selected: ["SQLite"] }]);
  });

  test("of an Ask back goes on to the model's reply and its next question", async () => {
    const { page, store, id } = await show(DATABASE);
    await press(page, "Alt+b", "?", "Enter");
    await page.getByText("What the agent says or asks next shows here.").waitFor();
    const next = store.add({ ...store.get(id).request, reply: "SQLite needs no server." });
    await page.getByText("SQLite needs no server.").waitFor();
    await armed(page);
    await press(page, "2", "Enter");
    await expect.poll(() => store.get(next.id).outcome?.status).toBe("answered");
  });

  test("of a cancel tells the answers that it passed on from those that it did not", async () => {
    const { page, store, id, answer, result } = await show({ questions: [DATABASE, NAME] });
    await press(page, "2", "Enter", "x");
    await expect.poll(() => answer(1).text).toBe("x");
    await store.submit(id, { intent: "cancel", via: "terminal" });
    expect(await record(page, "What was sent")).toMatch(/Which database\?\s+SQLite$/);
    expect(await record(page, "Not sent")).toMatch(/not sent\s+x\s+Copy$/);
    expect(result().partial).toEqual([{ question: DATABASE.question, selected: ["SQLite"] }]);
  });

  test("tells whoever comes second what was sent and from where, and keeps their text", async () => {
    const { page, store, id, answer } = await show(DATABASE);
    await page.keyboard.type("DuckDB, if it fits");
    await expect.poll(() => answer().text).toBe("DuckDB, if it fits");
    const replacement = withAnswer(emptyDraft(store.get(id).request), 0, { picks: [2] });
    await store.submit(id, { intent: "send", via: "command", replacement });
    await title(page, "Answer sent from the command line");
    expect(await record(page, "What was sent")).toContain("MySQL");
    await page.context().grantPermissions(["clipboard-read"]);
    await button(page.getByRole("region", { name: "Not sent" }), "Copy").click();
    expect(await page.evaluate(() => navigator.clipboard.readText())).toBe("DuckDB, if it fits");
  });

  test("does not say sent while Pi holds the answer", async () => {
    const { page, store, id } = await show(DATABASE);
    const stop = store.subscribe(({ type }) => type === "settled" && store.setQueued(id, { until: "message" }));
    await press(page, "Enter");
    await title(page, "Answer queued");
    expect(await page.locator("main").innerText()).toMatch(/with your next message[\s\S]*What will be sent/);
    stop();
    store.setQueued(id, undefined);
    await title(page, "Answer sent");
  });

  test("takes a queued answer back, to be changed", async () => {
    const { page, store, id, sent } = await show(DATABASE);
    const stop = store.subscribe(({ type }) => type === "settled" && store.setQueued(id, { until: "message" }));
    await press(page, "Enter");
    await title(page, "Answer queued");
    stop();
    await button(page, "Take back or change").click();
    await title(page, DATABASE.question);
    await armed(page);
    await press(page, "ArrowDown", "Enter");
    expect(await sent()).toEqual([{ selected: ["SQLite"] }]);
  });

  test("gives way to the question when that is reopened", async () => {
    const { page, store, id, sent } = await show(DATABASE);
    store.settle(id, { status: "withdrawn", via: "model" });
    await title(page, "The agent no longer asks this");
    store.reopen(id);
    await title(page, DATABASE.question);
    await armed(page);
    await press(page, "ArrowDown", "Enter");
    expect(await sent()).toEqual([{ selected: ["SQLite"] }]);
  });

  test("names the source, and the command that resumes a queued answer", async () => {
    const before = rewriting((update) => {
      const { intro, end } = update;
      update.source = { agent: "pi", cwd: "/ledger", running: false };
      if (intro) intro.label = "ledger · pi";
      if (end) Object.assign(end, { delivery: "queued", resume: "pi --session 7f3a" });
    });
    const { page } = await show(DATABASE, { before });
    expect(await page.locator(".eyebrow").textContent()).toBe("ledger · piNot running");
    await press(page, "Enter");
    await title(page, "Answer queued");
    expect(await record(page, "To resume it")).toContain("pi --session 7f3a");
  });
});

describe("a secret", () => {
  const KEY = { question: "Which API key?", secret: true };
  const VALUE = "  -----KEY-----\r\n\tsk-ü␊9\n-----END-----";
  const field = (page) => page.getByLabel("Secret", { exact: true });

  function paste(page, text) {
    return page.evaluate((value) => {
      const clipboardData = new DataTransfer();
      clipboardData.setData("text/plain", value);
      document.activeElement.dispatchEvent(
        Object.assign(new Event("paste", { bubbles: true, cancelable: true }), { clipboardData }),
      );
    }, text);
  }

  test("is masked until revealed, and reaches its file exactly as pasted and typed", async () => {
    const { page, sent } = await show(KEY);
    await page.getByText("This value will not go to the model").waitFor();
    await page.keyboard.type("1x");
    await press(page, "ArrowLeft");
    await paste(page, VALUE);
    await press(page, "2", "End", "Backspace");
    expect(await field(page).getAttribute("type")).toBe("password");
    await button(page, "Reveal").click();
    expect(await field(page).getAttribute("type")).toBe("text");
    expect(await sends(page)).toBe("Sends: the path of the secret's file");
    await button(page, "Submit").click();
    const [{ secret }] = await sent();
    expect(readFileSync(secret, "utf8")).toBe(`1${VALUE}2`);
  });

  test("is in no draft, storage, document or other message, so a reload forgets it", async () => {
    const { page, draft } = await show({ questions: [KEY, NAME] });
    const posted = [];
    page.on("request", (request) => posted.push(request.postData()));
    await page.keyboard.type("hunter2");
    await page.getByLabel("Type something").fill("ledger");
    await expect.poll(() => draft().answers[1].text).toBe("ledger");
    const held = await page.evaluate(() => [{ ...localStorage }, { ...sessionStorage }, document.body.outerHTML]);
    expect(JSON.stringify([held, posted, draft()])).not.toContain("hunter");
    await reload(page);
    expect([await field(page).inputValue(), await sends(page)]).toEqual(["", "Sends: nothing yet"]);
  });

  test("that cannot be saved stops the sending, says why, and stays in its field", async () => {
    const { page, result } = await show(KEY);
    await page.route("**/secret", (route) => route.abort());
    await page.keyboard.type("hunter2");
    await press(page, "Enter");
    await expect.poll(() => alert(page)).toContain("The secret was not saved, so nothing was sent");
    expect([await field(page).inputValue(), result()]).toEqual(["hunter2", undefined]);
  });

  test("has no field where the page must not send one", async () => {
    const before = rewriting(({ intro }) => intro && Object.assign(intro, { secretElsewhere: "Enter it in Pi." }));
    const { page, answer } = await show(KEY, { before });
    await page.getByText("Enter it in Pi.").waitFor();
    await page.keyboard.type("hunter2");
    await paste(page, "hunter2");
    expect([await field(page).count(), await sends(page), answer().text]).toEqual([0, "Sends: nothing yet", ""]);
  });
});
