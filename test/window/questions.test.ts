// Each kind of question, by keyboard and by mouse.
import { describe, expect, test } from "vitest";
import { SAMPLES } from "../../src/core/samples.ts";
import { alert, button, CHECKS, change, DATABASE, files, focusedId, NAME, own, press, sends, usePages } from "./rig.ts";

const show = usePages();
const GUESSED = { ...DATABASE, guess: "SQLite, since it is one file" };

describe("one choice", () => {
  test("starts on the guess with its reason, and Enter takes it", async () => {
    const { page, sent } = await show(GUESSED);
    expect(await page.locator(".option:focus-within").innerText()).toMatch(/^SQLite Recommended since it is one/);
    await press(page, "Enter");
    expect(await sent()).toEqual([{ selected: ["SQLite"] }]);
  });

  test("a guess that is submitted untouched is marked as one", async () => {
    const { page, sent } = await show(GUESSED);
    await button(page, "Submit").click();
    expect(await sent()).toEqual([{ selected: ["SQLite"], prefilled: true }]);
  });

  test.each([
    [["ArrowDown", "Enter"], "MySQL"],
    [["ArrowUp", "Enter"], "PostgreSQL"],
    [["Shift+Tab", "Tab", "Tab", "ArrowUp", "Enter"], "MySQL"],
    [["3", "Enter"], "MySQL"],
    [["ArrowUp", "Space", "ArrowDown", "Control+Enter"], "PostgreSQL"],
  ])("%j sends %s", async (keys, label) => {
    const { page, sent } = await show(GUESSED);
    await press(page, ...keys);
    expect(await sent()).toEqual([{ selected: [label] }]);
  });

  test("typing on turns a digit into text, and takes its pick back", async () => {
    const { page, sent } = await show(GUESSED);
    await page.keyboard.type("3 replicas");
    await press(page, "Enter");
    expect(await sent()).toEqual([{ text: "3 replicas" }]);
  });

  test("a stray key that is deleted gives the pick back", async () => {
    const { page, sent } = await show(GUESSED);
    await press(page, "ArrowDown", "Space", "x", "Backspace", "Control+Enter");
    expect(await sent()).toEqual([{ selected: ["MySQL"] }]);
  });

  test("a stray key that is deleted gives the skip back", async () => {
    const { page, result } = await show(GUESSED);
    await press(page, "Alt+s");
    await own(page).focus();
    await press(page, "x", "Backspace", "Control+Enter");
    await expect.poll(() => result()?.status).toBe("skipped");
  });

  test("a digit that is a label means that label", async () => {
    const { page, answer } = await show({ question: "How many?", options: ["2", "4", "8"] });
    await press(page, "2");
    await expect.poll(() => answer().picks).toEqual([0]);
  });

  test("Enter after a skip sends the skip, not the focused option", async () => {
    const { page, result } = await show(GUESSED);
    await press(page, "Alt+s", "Enter");
    await expect.poll(() => result()?.status).toBe("skipped");
  });

  test("a required question with fixed options has neither Skip nor a custom answer", async () => {
    const { page } = await show({ ...DATABASE, required: true, allowFreeform: false });
    expect(await page.locator("header").innerText()).toContain("Required");
    expect(await button(page, "Skip").or(page.getByRole("textbox")).count()).toBe(0);
    await button(page, "Submit").click();
    await expect.poll(() => alert(page)).toContain("needs an answer");
  });

  test("the preview follows the focus: a diff, code, a diagram", async () => {
    const { page } = await show(SAMPLES.preview.call);
    await page.locator(".preview .added", { hasText: "node:sqlite" }).waitFor();
    await press(page, "ArrowDown");
    await page.locator(".preview .hljs-keyword", { hasText: "CREATE TABLE" }).waitFor();
    await press(page, "ArrowDown");
    await page.locator(".preview .diagram svg", { hasText: "Balances" }).waitFor();
  });

  test("a note is on the question, whichever option has the focus", async () => {
    const { page, sent } = await show(DATABASE);
    await press(page, "ArrowDown", "Alt+c");
    await page.keyboard.type("2 hosts");
    expect(await page.getByLabel("Note on this question").inputValue()).toBe("2 hosts");
    expect(await page.locator(".receipt").innerText()).toBe("Sends: nothing yet + note");
    await press(page, "Escape", "3", "Enter");
    expect(await sent()).toEqual([{ selected: ["MySQL"], note: "2 hosts" }]);
  });

  test("a suggested text shows with its reason, and can be edited", async () => {
    const { page, sent } = await show({ ...NAME, guess: "ledger, since the folder is called that" });
    await page.getByText("since the folder is called that").waitFor();
    await button(page, "Edit").click();
    await press(page, "2", "Enter");
    expect(await sent()).toEqual([{ text: "ledger2" }]);
  });
});

describe("several choices", () => {
  test("Space and digits tick, and Enter sends", async () => {
    const { page, sent } = await show(CHECKS);
    await press(page, "Space", "2", "3", "2", "Enter");
    expect(await sent()).toEqual([{ selected: ["Lint", "Tests"] }]);
  });

  test("Enter does not put back the tick that was just taken away", async () => {
    const { page, sent } = await show({ ...CHECKS, guess: "Lint" });
    await press(page, "Space", "Enter");
    await expect.poll(() => alert(page)).toContain("Nothing is ticked");
    await press(page, "ArrowDown", "Enter");
    expect(await sent()).toEqual([{ selected: ["Types"] }]);
  });

  test("select all, none and clear; Submit needs a tick or own text", async () => {
    const { page, answer, sent } = await show({ ...CHECKS, guess: "Lint" });
    const submit = button(page, "Submit");
    await button(page, "Select all").click();
    await expect.poll(() => answer().picks).toEqual([0, 1, 2]);
    await button(page, "Select none").click();
    expect(await sends(page)).toBe("Sends: nothing yet");
    await press(page, "Control+Enter");
    await expect.poll(() => alert(page)).toContain("or skip it");
    await press(page, "Control+a", "x");
    await expect.poll(() => answer()).toMatchObject({ picks: [0, 1, 2], text: "x" });
    await button(page, "Clear").click();
    await own(page).fill("fuzz");
    await submit.click();
    expect(await sent()).toEqual([{ text: "fuzz" }]);
  });
});

describe("free text", () => {
  test("counts characters, and Shift+Enter breaks the line", async () => {
    const { page, sent } = await show(NAME);
    await page.keyboard.type("a😀");
    await press(page, "Shift+Enter", "1");
    await page.getByText("4 characters").waitFor();
    await press(page, "Enter");
    expect(await sent()).toEqual([{ text: "a😀\n1" }]);
  });

  test.each([
    [NAME, { skipped: true }],
    [{ ...NAME, guess: "ledger" }, { text: "ledger" }],
  ])("Enter in the empty field of %j sends %j", async (call, answer) => {
    const { page, sent } = await show(call);
    await press(page, "Enter");
    expect(await sent()).toEqual([answer]);
  });

  test("text over the limit is refused with the cause, and kept", async () => {
    const { page, answer } = await show(NAME);
    const text = `${"日".repeat(1000)}\n`.repeat(360);
    await page.getByRole("textbox").evaluate((area, value) => {
      // Laying out this much text would take Chromium seconds.
      Object.assign(area, { value }).style.display = "none";
      area.dispatchEvent(new Event("input"));
    }, text);
    await button(page, "Submit").click();
    await expect.poll(() => alert(page)).toContain("over the limit of 1 MB");
    expect(answer().text === text).toBe(true);
  });
});

describe("a long list", () => {
  const LONG = { question: "Which file?", options: files(2000), guess: "file-1500.ts" };

  test("shows the guess, highlights matches, and takes digits as text", async () => {
    const { page, sent } = await show(LONG);
    const shown = await page.locator(".row.active").boundingBox();
    const list = await page.locator(".options").boundingBox();
    expect(await page.locator(".row.active").innerText()).toContain("file-1500.ts");
    expect(shown.y >= list.y && shown.y + shown.height <= list.y + list.height).toBe(true);
    await page.keyboard.type("1777");
    expect(await page.getByRole("combobox").getAttribute("aria-activedescendant")).toBe("q0-1777");
    expect(await page.locator(".row.active mark").allInnerTexts()).toEqual(["1777"]);
    await press(page, "Enter");
    expect(await sent()).toEqual([{ selected: ["file-1777.ts"] }]);
  });

  test("arrows and scrolling go past the rows that were drawn at first", async () => {
    const { page, sent } = await show({ ...LONG, guess: null });
    await page.locator(".options").hover();
    await expect.poll(() => page.mouse.wheel(0, 500).then(() => page.getByText("file-77.ts").count())).toBe(1);
    await page.getByText("file-77.ts").click();
    await press(page, ...Array(50).fill("ArrowDown"), "Enter");
    expect(await sent()).toEqual([{ selected: ["file-127.ts"] }]);
  });

  test.each(["Enter", "Control+Enter"])("%s sends an unmatched search as the own answer", async (key) => {
    const { page, sent } = await show(LONG);
    await page.keyboard.type("none of them");
    expect(await sends(page)).toBe("Sends: “none of them”");
    await press(page, key);
    expect(await sent()).toEqual([{ text: "none of them" }]);
  });

  test("Tab passes through the list without making the search an answer", async () => {
    const { page } = await show(LONG);
    await page.keyboard.type("1777");
    await press(page, ...Array(8).fill("Tab"));
    expect(await sends(page)).toBe("Sends: file-1500.ts (guess)");
    await page.getByRole("combobox").fill("none of them");
    await press(page, ...Array(8).fill("Tab"));
    expect([await focusedId(page), await sends(page)]).toEqual(["submit", "Sends: “none of them”"]);
  });

  test("ticking a match clears the search, and so does Esc", async () => {
    const { page, sent } = await show({ ...LONG, guess: null, multiple: true });
    for (const [text, key] of Object.entries({ "e-12.": "Enter", "e-7.": "Enter", nothing: "Escape" })) {
      await page.keyboard.type(text);
      await press(page, key);
    }
    await press(page, "Control+Enter");
    expect(await sent()).toEqual([{ selected: ["file-7.ts", "file-12.ts"] }]);
  });
});

describe("a questionnaire", () => {
  const FORM = { questions: [DATABASE, CHECKS, { ...NAME, required: true }] };

  test("shows several cards, and is answered by keyboard alone", async () => {
    const { page, sent } = await show(FORM);
    const last = await page.locator(".card").last().boundingBox();
    expect(last.y + last.height).toBeLessThan((await page.locator("footer").boundingBox()).y);
    expect(await page.locator(".card").last().innerText()).toMatch(/Required[\s\S]*0 characters/);
    await press(page, "2", "Enter", "1", "3", "Enter");
    await page.getByText("2 of 3 answered").waitFor();
    expect([await sends(page, 1), await sends(page, 2)]).toEqual([
      "Sends: Lint, Tests",
      "Sends: nothing yet (required)",
    ]);
    await press(page, "x", "Enter");
    expect(await focusedId(page)).toBe("submit");
    await press(page, "Enter");
    expect(await sent()).toEqual([{ selected: ["SQLite"] }, { selected: ["Lint", "Tests"] }, { text: "x" }]);
  });

  test("opens where the person was, and sending goes to the gap", async () => {
    const before = ({ store, id }) => change(store, id, 0, { picks: [0] }, { tab: 1 });
    const { page } = await show(FORM, { before });
    expect(await focusedId(page)).toBe("q1-0");
    await press(page, "Alt+s", "ArrowUp", "ArrowLeft", "Control+Enter");
    await expect.poll(() => alert(page)).toContain("needs an answer");
    expect(await focusedId(page)).toBe("q2-own");
  });

  test("says how many guesses it sends, and carries a note on the whole", async () => {
    const { page, sent, result } = await show({ questions: [GUESSED, { ...NAME, guess: "ledger" }] });
    await page.getByText("+ 2 guessed").waitFor();
    await button(page, "Note on the whole request").click();
    await page.keyboard.type("keep it small");
    await press(page, "Control+Enter");
    expect(await sent()).toEqual([
      { selected: ["SQLite"], prefilled: true },
      { text: "ledger", prefilled: true },
    ]);
    expect(result().note).toBe("keep it small");
  });
});

describe("the keys setting", () => {
  const hints = (page) => page.getByRole("list", { name: "Keys" }).textContent();

  test("adds a key and moves its hint, and the page's own key goes on working", async () => {
    const { page } = await show(DATABASE, { settings: { "keys.note": "f2", "keys.askBack": "ctrl+alt+k" } });
    expect(await hints(page)).toMatch(/F2 Note.*Ctrl\+Alt\+K Ask back/);
    for (const [key, id] of Object.entries({ F2: "q0-note", "Control+Alt+k": "ask-back", "Alt+c": "q0-note" })) {
      await press(page, key);
      expect(await focusedId(page)).toBe(id);
    }
  });

  test("no hint names a key that the browser keeps, or that another command was given", async () => {
    const { page } = await show(DATABASE, { settings: { "keys.note": "ctrl+t", "keys.askBack": "alt+s" } });
    expect(await hints(page)).toMatch(/Alt\+C NoteAlt\+S Ask back/);
    await press(page, "Alt+s");
    expect(await focusedId(page)).toBe("ask-back");
  });
});
