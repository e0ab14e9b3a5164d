// What is typed or pasted on the page lands where the person meant it to.
import { expect, test } from "vitest";
import { alert, button, DATABASE, NAME, PNG, press, sends, usePages } from "./rig.ts";

const show = usePages();

test("Enter in a note starts a new line, and neither sends nor ends the note", async () => {
  const { page, sent } = await show(DATABASE);
  await press(page, "2", "Alt+c", "a", "Enter", "Enter", "b", "Control+Enter");
  expect(await sent()).toEqual([{ selected: ["SQLite"], note: "a\n\nb" }]);
});

test("two Enters in a text pick nothing in the next question", async () => {
  const { page } = await show({ questions: [NAME, DATABASE] });
  await press(page, "x", "Enter", "Enter");
  expect([await sends(page, 1), await alert(page)]).toEqual([
    "Sends: nothing yet",
    expect.stringContaining("Nothing is picked"),
  ]);
});

test("a capital S is text", async () => {
  const { page } = await show(DATABASE);
  await press(page, "S");
  expect(await sends(page)).toBe("Sends: “S”");
});

test("typing on a plan's line is its comment, and elsewhere in the text an answer", async () => {
  const { page, draft } = await show({ ...DATABASE, context: "Copy the rows\n\nDrop the table" });
  await page.getByText("Drop the table").click();
  await page.keyboard.type("this is incorrect\ncut it\n");
  await expect.poll(() => draft().comments).toEqual([{ from: 3, to: 3, text: "this is incorrect\ncut it" }]);
  await press(page, "Escape");
  await page.keyboard.type("none");
  expect(await sends(page)).toBe("Sends: “none”");
});

test("Enter's hint tells two answers apart that start alike", async () => {
  const options = ["keep", "drop"].map((end) => `${"Copy the rows and check them. ".repeat(4)}Then ${end} the table`);
  const { page } = await show({ question: "Which?", options });
  await press(page, "1", "ArrowDown");
  expect(await page.locator(".hints li").first().ariaSnapshot()).toContain("Then drop the table");
});

test("a pasted picture goes to no question that is out of sight", async () => {
  const { page, draft } = await show({
    questions: Array.from({ length: 8 }, (_, q) => ({ ...DATABASE, question: `Which, ${q}?` })),
  });
  const paste = () =>
    page.evaluate(
      (bytes) => {
        const clipboardData = new DataTransfer();
        clipboardData.items.add(new File([new Uint8Array(bytes)], "a.png"));
        document.activeElement.dispatchEvent(new ClipboardEvent("paste", { bubbles: true, clipboardData }));
      },
      [...PNG],
    );
  const last = page.locator(".card").last();
  await last.scrollIntoViewIfNeeded();
  await paste();
  expect(await alert(page)).toContain("not attached");
  await last.locator(".option").first().click();
  await paste();
  await expect.poll(() => draft().answers.map(({ images }) => images.length)).toEqual([0, 0, 0, 0, 0, 0, 0, 1]);
});

test("the page stays on text that was marked as not sent", async () => {
  const { page } = await show(DATABASE);
  await page.keyboard.type("DuckDB");
  await page.locator(".option").last().click();
  await button(page, "Submit").click();
  expect(await page.getByRole("region", { name: "Not sent", exact: true }).innerText()).toContain("DuckDB");
});
