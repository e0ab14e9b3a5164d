// What is shown is what is sent, also when people change their mind, mix mouse and keys, or reload.
import { describe, expect, test } from "vitest";
import { alert, attach, button, CHECKS, focusedId, NAME, own, press, reload, sends, usePages } from "./rig.ts";

const show = usePages();
const KEEP = { question: "The old table?", options: ["Keep it", "Drop it"], guess: "Keep it" };
const SERVICES = {
  question: "Which service?",
  options: Array.from({ length: 500 }, (_, index) => `auth service ${String(index).padStart(3, "0")}`),
};
const LANGUAGES = {
  question: "Which languages?",
  options: "JavaScript TypeScript Python Ruby Go Rust Swift Kotlin Scala Elixir Zig Lua".split(" "),
  multiple: true,
};
const submit = (page) => button(page, "Submit").click();
const pick = (page, name) => page.getByText(name, { exact: true }).first().click();

describe("the focus is no answer", () => {
  test("Down, a note and Submit send the guess that is marked", async () => {
    const { page, sent } = await show(KEEP);
    await press(page, "ArrowDown");
    await button(page, "Note").click();
    await page.keyboard.type("for now");
    expect(await sends(page)).toBe("Sends: Keep it (guess)");
    await submit(page);
    expect(await sent()).toEqual([{ selected: ["Keep it"], prefilled: true, note: "for now" }]);
  });

  const enterHint = (page) => page.locator(".hints li").first();

  test.each([
    ["another option", KEEP, "Keep it (guess)", "Drop it", { selected: ["Drop it"] }],
    ["a skip", { ...NAME, guess: "ledger" }, "“ledger” (guess)", "skipped", undefined],
  ])("where Enter would send %s, the page says so beside what Submit sends", async (_, call, now, then, answer) => {
    const { page, result } = await show(call);
    await expect.poll(() => enterHint(page).textContent()).toBe("Enter Send");
    await press(page, "ArrowDown");
    expect(await sends(page)).toBe(`Sends: ${now}`);
    expect(await enterHint(page).ariaSnapshot()).toContain(`Sends: ${then}`);
    expect(await enterHint(page).isVisible()).toBe(true);
    await press(page, "Enter");
    await expect.poll(result).toMatchObject(answer ? { answers: [answer] } : { status: "skipped" });
  });

  test("on Submit, where Enter presses the button, no hint names the focused option", async () => {
    const { page } = await show(KEEP);
    await press(page, "ArrowDown");
    await button(page, "Submit").focus();
    expect(await enterHint(page).isVisible()).toBe(false);
  });

  test("a look at another option's preview leaves Enter with the pick", async () => {
    const options = ["Flow", "Code", "Table"].map((label) => ({ label, preview: `about ${label}` }));
    const { page, sent } = await show({ question: "Which?", options });
    const shown = (label) => page.locator(".preview").getByText(`about ${label}`).waitFor();
    await pick(page, "Flow");
    await button(page, "Preview Table").click();
    await shown("Table");
    await pick(page, "Flow");
    await shown("Flow");
    await button(page, "Preview Table").click();
    await press(page, "ArrowDown");
    await shown("Code");
    await press(page, "ArrowUp");
    await page.locator(".preview summary").click();
    await page.getByRole("radio", { name: "Flow" }).focus();
    await button(page, "Preview Code").click();
    await shown("Code");
    await press(page, "Enter");
    expect(await sent()).toEqual([{ selected: ["Flow"] }]);
  });

  test("Tab, Shift+Tab and Submit send nothing", async () => {
    const { page, result } = await show({ ...KEEP, guess: null });
    await press(page, "Tab", "Shift+Tab");
    await submit(page);
    expect(await alert(page)).toContain("or skip it");
    expect(result()).toBeUndefined();
  });
});

test("Enter picks the row that has the ring, however the focus came there", async () => {
  const { page, sent } = await show(KEEP);
  await page.getByRole("radio", { name: "Drop it" }).focus();
  await press(page, "Enter");
  expect(await sent()).toEqual([{ selected: ["Drop it"] }]);
});

describe("a search", () => {
  test("that hides the pick shows it, and stops Submit", async () => {
    const { page, result } = await show(SERVICES);
    await pick(page, "auth service 002");
    await page.getByRole("combobox").fill("437");
    expect(await sends(page)).toBe("Sends: auth service 002");
    await submit(page);
    expect(await alert(page)).toContain("only a search");
    expect(result()).toBeUndefined();
  });

  test("stops Ctrl+Enter and Submit alike when it hides the guess", async () => {
    const { page, result } = await show({ ...SERVICES, guess: "auth service 002" });
    await page.keyboard.type("437");
    for (const send of [() => press(page, "Control+Enter"), () => submit(page)]) {
      await send();
      expect(await alert(page)).toContain("only a search");
    }
    expect(result()).toBeUndefined();
  });

  test("that matches nothing replaces a pick only once it is taken into the own answer", async () => {
    const { page, sent } = await show(SERVICES);
    await page.keyboard.type("437");
    await pick(page, "auth service 437");
    await page.getByRole("combobox").fill("none of these");
    await press(page, "Enter");
    expect([await sends(page), await alert(page)]).toEqual([
      "Sends: auth service 437",
      expect.stringContaining("keep your pick"),
    ]);
    await own(page).click();
    await press(page, "Enter");
    expect(await sent()).toEqual([{ text: "none of these" }]);
  });

  test.each(["auth 437", "437 auth"])("for %j lists one match, and Enter sends it", async (words) => {
    const { page, sent } = await show(SERVICES);
    await page.keyboard.type(words);
    expect(await page.getByRole("radio").count()).toBe(1);
    await press(page, "Enter");
    expect(await sent()).toEqual([{ selected: ["auth service 437"] }]);
  });
});

describe("a reload goes on where the person was", () => {
  test("in Ask back", async () => {
    const { page, result } = await show(KEEP);
    await press(page, "Alt+b");
    await page.keyboard.type("Who reads it?");
    await reload(page);
    await press(page, "Enter");
    await expect.poll(result).toMatchObject({ status: "clarify", note: "Who reads it?" });
  });

  test("in a note", async () => {
    const { page, sent } = await show(KEEP);
    await press(page, "2", "Alt+c");
    await page.keyboard.type("after");
    await reload(page);
    await page.keyboard.type(" Friday");
    await submit(page);
    expect(await sent()).toEqual([{ selected: ["Drop it"], note: "after Friday" }]);
  });

  test("in text typed on a long list", async () => {
    const { page, answer, sent } = await show(SERVICES);
    await page.keyboard.type("none of");
    await expect.poll(() => answer().search).toBe("none of");
    await reload(page);
    expect(await focusedId(page)).toBe("q0-search");
    await page.keyboard.type(" these");
    await press(page, "Enter");
    expect(await sent()).toEqual([{ text: "none of these" }]);
  });
});

describe("own text on a long multiple choice", () => {
  test("stays when an option that begins with it is ticked", async () => {
    const { page, sent } = await show(LANGUAGES);
    await own(page).fill("Java");
    await pick(page, "JavaScript");
    await submit(page);
    expect(await sent()).toEqual([{ selected: ["JavaScript"], text: "Java" }]);
  });

  test("stays when the next question is answered", async () => {
    const { page, sent } = await show({ questions: [LANGUAGES, NAME] });
    for (const name of ["Python", "Ruby"]) await pick(page, name);
    await page.keyboard.type("Haskell");
    await own(page).last().fill("ledger");
    expect(await sends(page)).toBe("Sends: Python, Ruby + “Haskell”");
    await submit(page);
    expect(await sent()).toEqual([{ selected: ["Python", "Ruby"], text: "Haskell" }, { text: "ledger" }]);
  });
});

test("a typed Ask back stops Submit, and once closed is marked as not sent", async () => {
  const { page, sent, result } = await show(KEEP);
  await button(page, "Ask back").click();
  await page.keyboard.type("Who reads it?");
  await submit(page);
  expect([await alert(page), result()]).toEqual([expect.stringContaining("has not been sent"), undefined]);
  await button(page, "Close Ask back").click();
  await page.getByText("Ask back “Who reads it?” not sent").waitFor();
  await submit(page);
  expect(await sent()).toEqual([{ selected: ["Keep it"], prefilled: true }]);
});

describe("a picture displaces nothing", () => {
  const images = [expect.stringMatching(/\.png$/)];

  test("not the guess", async () => {
    const { page, sent } = await show(KEEP);
    await attach(page);
    await expect.poll(() => sends(page)).toBe("Sends: Keep it (guess) + 1 picture");
    await submit(page);
    expect(await sent()).toEqual([{ selected: ["Keep it"], prefilled: true, images }]);
  });

  test("not the match of a search", async () => {
    const { page, sent } = await show(SERVICES);
    await page.keyboard.type("437");
    await attach(page);
    await press(page, "Enter");
    expect(await sent()).toEqual([{ selected: ["auth service 437"], images }]);
  });

  test("and goes along with a skip", async () => {
    const { page, sent } = await show(KEEP);
    await attach(page);
    await button(page, "Skip").click();
    await expect.poll(() => sends(page)).toBe("Sends: skipped + 1 picture");
    await submit(page);
    expect(await sent()).toEqual([{ skipped: true, images }]);
  });
});

describe("digits", () => {
  test("pick afresh after a pause", async () => {
    const { page, sent } = await show(KEEP);
    await press(page, "1");
    await page.evaluate(() => {
      const { now } = Date;
      Date.now = () => now() + 3000;
    });
    await press(page, "2", "Enter");
    expect(await sent()).toEqual([{ selected: ["Drop it"] }]);
  });

  test("and a space are never text in a multiple choice", async () => {
    const { page, sent } = await show(CHECKS);
    await page.evaluate(() => {
      Date.now = () => 0;
    });
    await press(page, "1", "3", "Space", "Enter");
    expect(await sent()).toEqual([{ selected: ["Lint", "Tests"] }]);
  });
});

describe("own text that is set aside", () => {
  test("by a pick is marked, and can be taken up again", async () => {
    const { page, sent } = await show(KEEP);
    await page.keyboard.type("archive it");
    await pick(page, "Drop it");
    await page.getByText("not sent", { exact: true }).waitFor();
    expect(await sends(page)).toBe("Sends: Drop it");
    await button(page, "Use this text").click();
    await submit(page);
    expect(await sent()).toEqual([{ text: "archive it" }]);
  });

  test("by Clear is kept", async () => {
    const { page } = await show(CHECKS);
    await own(page).fill("fuzzing");
    await button(page, "Clear").click();
    await page.getByText("not sent", { exact: true }).waitFor();
    expect([await own(page).inputValue(), await sends(page)]).toEqual(["fuzzing", "Sends: nothing yet"]);
  });
});

test("a long multiple choice lists all its ticks", async () => {
  const { page } = await show({ ...SERVICES, multiple: true });
  await button(page, "Select all").click();
  expect(await sends(page)).toBe(`Sends: ${SERVICES.options.join(", ")}`);
});

test("a context file that could not be read is shown with the reason", async () => {
  const before = async ({ store, id }) =>
    Object.assign(store.get(id).request, { contextError: "plan.md does not exist." });
  const { page } = await show({ ...KEEP, context: "@plan.md" }, { before });
  await page.getByText("plan.md does not exist.").waitFor();
});

test("comments are counted beside the options", async () => {
  const call = { ...KEEP, context: "A plan", options: [{ label: "Keep it", preview: "a\nb" }, "Drop it"] };
  const comments = [
    { from: 1, to: 1, text: "why?" },
    { preview: { q: 0, option: 0 }, from: 2, to: 2, text: "not b" },
  ];
  const { page } = await show(call, {
    before: ({ store, id }) => store.edit(id, { ...store.get(id).draft, comments }),
  });
  expect(await page.locator(".option").first().innerText()).toContain("1 comment");
  expect(await page.locator("footer").innerText()).toContain("2 comments");
});

test("an arrow that goes from a search to Skip shows there, before Enter skips", async () => {
  const { page, sent } = await show({ ...SERVICES, allowFreeform: false });
  await page.keyboard.type("nothing");
  await press(page, "ArrowDown");
  await expect.poll(() => button(page, "Skip").evaluate((skip) => getComputedStyle(skip).outlineStyle)).toBe("solid");
  await press(page, "Enter");
  expect(await sent()).toEqual([{ skipped: true }]);
});
