// A second round on the page: of a plan, and after an Ask back.
import { describe, expect, onTestFinished, test } from "vitest";
import { stage } from "../support/browser.ts";
import { answerWith, ROUND_COMMENTS, ROUNDS } from "../support/documents.ts";
import { formOf, memoryStore } from "../support/store.ts";
import { alert, armed, button, CHECKS, own, press, sends, usePages } from "./rig.ts";

const show = usePages();
const ASK = { question: "Go ahead?", options: ["Approve", "Revise"] };

/** Shows a request of a real asker. */
async function showOf(world, id, width) {
  const window = stage({}, { store: world.store });
  onTestFinished(() => window.stop());
  const { page } = await show(ASK, { width, arm: false });
  await page.goto(await window.open(id));
  await armed(page);
  const result = () => world.result(id);
  return { page, result, sent: () => expect.poll(result).toBeDefined() };
}

async function secondRound(width) {
  const world = memoryStore();
  await answerWith(world.store, world.ask({ ...ASK, context: ROUNDS[0] }), ROUND_COMMENTS);
  return showOf(world, world.ask({ ...ASK, context: ROUNDS[1] }), width);
}

test.each([1200, 390])("the changes open first, and an earlier comment goes again, at a width of %i", async (width) => {
  const { page, sent, result } = await secondRound(width);
  await page.getByText("Since you read it, 3 changes").waitFor();
  if (width === 390) {
    // On a screen this low, a context that had no changes to show would be folded.
    await page.setViewportSize({ width, height: 500 });
    await button(page, "Show less").waitFor();
  }
  expect(await page.locator("del mark, ins mark").allInnerTexts()).toEqual(["at once", "after a week"]);
  const signs = page
    .locator("del, ins")
    .evaluateAll((lines) => lines.map((line) => getComputedStyle(line, "::before").content));
  expect((await signs).join("")).toBe('"−""+""−""+"');
  await button(page, "Next change").click();
  await press(page, "]", "]");
  await button(page, "Comment on line 29").waitFor();
  await button(page.locator(".earlier", { hasText: "lines unchanged" }), "Send again").click();
  expect(await page.locator(".sheet").evaluate((sheet) => sheet.scrollWidth - sheet.clientWidth)).toBe(0);
  await page.getByText("12 unchanged lines").click();
  await page.getByText("Entry number 12.").waitFor();
  expect(await page.locator(".earlier").count()).toBe(3);
  await page.reload();
  await armed(page);
  await expect.poll(() => page.locator(".earlier").count()).toBe(3);
  await page.getByText("Revise", { exact: true }).click();
  await button(page, "Submit").click();
  await sent();
  expect(result().comments).toEqual([
    { on: "context", lines: "29", quote: "Entry number 30.", text: "Add a rollback" },
  ]);
});

test("a search finds what the changes leave out", async () => {
  const { page } = await secondRound(1200);
  await page.getByLabel("Find in the context").fill("number 12");
  await button(page, "Comment on line 12").waitFor();
  expect(await button(page, "Whole").getAttribute("aria-pressed")).toBe("true");
});

test("suggestions are sent, and stop the guess once", async () => {
  const { page, sent, result } = await show({ ...ASK, guess: "Approve", context: "One\nTwo\nThree" });
  await page.getByText("One", { exact: true }).click();
  await press(page, "Enter");
  await button(page, "Suggest a text").click();
  await press(page, "End", "Enter", "a", "Escape");
  await page.getByText("Three", { exact: true }).click();
  await press(page, "Enter");
  await button(page, "Suggest deleting").click();
  await button(page, "Submit").dblclick();
  await page.getByText("You have 2 comments").waitFor();
  expect(result()).toBeUndefined();
  await button(page, "Submit").click();
  await sent();
  expect(result().comments.map(({ lines, replace }) => [lines, replace])).toEqual([
    ["1", "One\na"],
    ["3", ""],
  ]);
});

test("a file that changed on disk stops the sending once, and the change shows", async () => {
  const world = memoryStore([], undefined, { readChange: () => "Copy\nDrop it all" });
  const { id } = world.asker.ask({ ...formOf(ASK), context: "Copy\nKeep", contextFile: "a.md", contextPath: "/a.md" });
  const { page } = await showOf(world, id, 390);
  await page.getByText("Approve", { exact: true }).click();
  await button(page, "Submit").click();
  await page.locator("ins", { hasText: "Drop it all" }).waitFor();
  expect([await alert(page), world.result(id)]).toEqual([expect.stringContaining("changed on disk"), undefined]);
  await button(page, "Submit").click();
  await expect.poll(() => world.result(id)?.contextChanged).toBe(true);
});

describe("after an Ask back", () => {
  /** Resolves to the page, once it has gone on to the second call. */
  async function askedAgain(first, enter, second) {
    const world = memoryStore();
    const { page, result } = await showOf(world, world.ask(first, { callId: "first", onEnd() {} }), 1200);
    await enter(page);
    await press(page, "Alt+b", "?", "Enter");
    await expect.poll(() => result()?.status).toBe("clarify");
    const id = world.ask(second);
    await page.locator(".before").waitFor();
    await armed(page);
    async function submit() {
      await button(page, "Submit").click();
      await expect.poll(() => world.result(id)).toBeDefined();
      return world.result(id).answers;
    }
    return { page, submit };
  }

  test("removed ticks stay removed", async () => {
    const call = { ...CHECKS, guess: ["Lint", "Types"] };
    async function enter(page) {
      await press(page, "1", "2");
      await own(page).fill("fuzzing");
    }
    const { page, submit } = await askedAgain(call, enter, call);
    expect(await sends(page)).toBe("Sends: “fuzzing”");
    expect(await submit()).toEqual([{ question: CHECKS.question, text: "fuzzing" }]);
  });

  test("a reworded question only offers the pick", async () => {
    const question = "Drop the table?";
    const { page, submit } = await askedAgain(ASK, (page) => press(page, "2"), { ...ASK, question });
    expect(await sends(page)).toBe("Sends: nothing yet");
    await button(page, "Use it").click();
    expect(await submit()).toEqual([{ question, selected: ["Revise"] }]);
  });
});
