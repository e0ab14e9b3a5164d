// Documents in the page: their text, search, comments and diagrams.
import * as fc from "fast-check";
import { describe, expect, onTestFinished, test } from "vitest";
import { fence } from "../../src/core/document/fence.ts";
import { AS_TYPED, documents, numberedLines, PLAN, TEN_COLUMNS } from "../support/documents.ts";
import { armed, button, press, usePages } from "./rig.ts";

const show = usePages();
const ASK = { question: "Go ahead?", options: ["Yes", "No"] };
const withPreviews = (previews) => ({
  ...ASK,
  options: previews.map((preview, index) => ({ label: `Way ${index}`, preview })),
});

async function sentComments({ page, sent, result }) {
  await page.getByRole("radio").first().click();
  await button(page, "Submit").click();
  await sent();
  return result().comments;
}

/** The drawn text of each option's preview. */
async function previewTexts(previews) {
  const { page } = await show(withPreviews(previews));
  const texts = [];
  for (const index of previews.keys()) {
    await page.locator(".preview summary").getByText(`Way ${index}`, { exact: true }).waitFor();
    texts.push(await page.locator(".preview .markdown").innerText());
    await press(page, "ArrowDown");
  }
  return texts;
}

describe("text", () => {
  test("shows as typed, with its line breaks", async () => {
    const context = AS_TYPED.context.join("\n");
    const { page } = await show({ ...ASK, context });
    await page.locator(".markdown").waitFor();
    expect(await page.locator(".source-line").allInnerTexts()).toEqual(context.split("\n"));
    expect(await page.locator(".markdown :is(s, del, b, strong, em)").count()).toBe(0);
    expect((await previewTexts(AS_TYPED.preview)).map((text) => text.trim().replace(/\n+/g, "\n"))).toEqual(
      AS_TYPED.preview,
    );
  });

  test("keeps every word and path", async () => {
    const samples = (await fc.sample(documents, { seed: 14, numRuns: 60 })).filter(({ words }) => words.length > 0);
    const lost = (texts) => samples.flatMap(({ words }, index) => words.filter((word) => !texts[index].includes(word)));
    expect(lost(await previewTexts(samples.map(({ text }) => text)))).toEqual([]);
    const contexts = [];
    for (let start = 0; start < samples.length; start += 20) {
      const group = samples.slice(start, start + 20);
      const { page } = await show({ ...ASK, context: group.map(({ text }) => text).join("\n\n") });
      const text = await page.locator(".markdown").innerText();
      contexts.push(...group.map(() => text));
    }
    expect(lost(contexts)).toEqual([]);
  });

  test("in a question has its heading and table drawn", async () => {
    const { page } = await show({
      ...ASK,
      question: "## Plans\n\n| Plan | Cost |\n|---|---|\n| Small | 5 |\n\nWhich **plan**?",
    });
    await page.getByRole("heading", { name: "Plans" }).waitFor();
    expect(await page.locator("h1, td").allInnerTexts()).toEqual(["Which plan?", "Small", "5"]);
  });

  test("in a table of ten columns keeps several words on a line, and scrolls", async () => {
    const { page } = await show({ ...ASK, context: TEN_COLUMNS }, { width: 900 });
    expect((await page.getByText("The copy takes").boundingBox()).height).toBeLessThan(70);
    expect(await page.locator(".context").evaluate((pane) => pane.scrollWidth - pane.clientWidth)).toBe(0);
  });

  test("under 100 quotation marks is drawn to its end", async () => {
    const { page } = await show({ ...ASK, context: `${">".repeat(100)} ${"some prose ".repeat(330)}finis` });
    expect((await page.getByText("finis").boundingBox()).width).toBeGreaterThan(300);
  });
});

describe("a long document", () => {
  test("is drawn only where it is read, and can be searched and scrolled to its end", async () => {
    const { page } = await show({ ...ASK, context: numberedLines(10_000) });
    await page.getByLabel("Find in the context").fill("NUMBER 777");
    await page.getByText("1 of 11").waitFor();
    await press(page, "Shift+Enter");
    const inView = (text) =>
      page
        .getByText(text)
        .evaluate((line) => line.getBoundingClientRect().top > 0 && line.getBoundingClientRect().bottom < innerHeight);
    await expect.poll(() => inView("number 7779.")).toBe(true);
    await expect.poll(() => page.evaluate(() => [...CSS.highlights.get("found")].map(String))).toContain("number 777");
    await page.locator(".context").evaluate((pane) => pane.scrollTo(0, pane.scrollHeight));
    await page.getByText("number 10000.").waitFor();
    expect(await page.locator(".source-line").count()).toBeLessThan(1500);
  });
});

test("a search scrolls a table sideways to its match", async () => {
  const { page } = await show({ ...ASK, context: `${numberedLines(20)}\n\n${TEN_COLUMNS}` }, { width: 390 });
  await page.getByLabel("Find in the context").fill("nine");
  await expect.poll(async () => (await page.getByText("nine").boundingBox()).x).toBeLessThan(340);
});

test.each([1200, 390])("a reload keeps the place in a long document, at a width of %i", async (width) => {
  const { page } = await show({ ...ASK, context: numberedLines(2000) }, { width });
  await page.getByLabel("Find in the context").fill("number 1500.");
  const top = async () => (await page.getByText("number 1495.").boundingBox()).y;
  await page.getByText("number 1500.").evaluate((line) => line.scrollIntoView({ block: "center" }));
  const before = await top();
  await page.reload();
  await expect.poll(async () => Math.abs((await top()) - before)).toBeLessThan(25);
});

test("Hebrew that starts with a Latin name runs right to left, and English with a Hebrew word does not", async () => {
  const options = [
    { label: "זיכרון", description: "Redis מהיר יותר, אבל דורש שרת." },
    { label: "Greet with שלום first" },
  ];
  const { page } = await show({ ...ASK, options, context: "API جديد للدفع" });
  const direction = (text) =>
    page
      .getByText(text)
      .first()
      .evaluate((element) => getComputedStyle(element).direction);
  expect(await Promise.all(["Redis", "API", "Greet"].map(direction))).toEqual(["rtl", "rtl", "ltr"]);
});

describe("comments", () => {
  test("can be edited at once, with the Comment button out of the way", async () => {
    const { page } = await show({ ...ASK, context: PLAN });
    await page.getByText("Copy the rows").click();
    await press(page, "c", "x", "Enter");
    const [saved, offer] = [
      await page.locator(".comment.saved").boundingBox(),
      await page.locator(".offer").boundingBox(),
    ];
    expect(offer.y).toBeGreaterThanOrEqual(saved.y + saved.height);
  });

  test("go on a clicked line, on selected text and on a table's row, with their source lines", async () => {
    const shown = await show({ ...ASK, context: PLAN });
    const { page } = shown;
    const write = async (lines, text) => {
      await button(page, `Comment on ${lines}`).click();
      await page.keyboard.type(text);
      await press(page, "Enter");
    };
    const [from, to] = [
      await page.getByText("Copy the rows").boundingBox(),
      await page.getByText("Drop the old").boundingBox(),
    ];
    await page.mouse.move(from.x + 20, from.y + 8);
    await page.mouse.down();
    await page.mouse.move(to.x + 40, to.y + 8, { steps: 3 });
    await page.mouse.up();
    await write("lines 4-5", "Keep it for a week");
    await page.getByText('+const table = "new";').click({ clickCount: 3 });
    await write("line 9", "Why?");
    await page.getByText("high").click();
    await write("line 15", "Too risky");
    expect(await sentComments(shown)).toEqual([
      { on: "context", lines: "4-5", quote: "2. Copy the rows\n3. Drop the old table", text: "Keep it for a week" },
      { on: "context", lines: "9", quote: '+const table = "new";', text: "Why?" },
      { on: "context", lines: "15", quote: "| Drop | high |", text: "Too risky" },
    ]);
  });

  test("can be made with keys alone, none of which sends", async () => {
    const shown = await show({ ...ASK, context: PLAN });
    const { page } = shown;
    await page.locator(".markdown").waitFor();
    await press(page, "Control+o", "ArrowDown", "ArrowDown", "Shift+ArrowDown", "Enter", "a", "Enter", "/");
    await page.keyboard.type("risk");
    await press(page, "Escape", "b", "Enter", "Enter", "c", "Enter", "1", "Escape", "Escape");
    await shown.expectOpen();
    expect(await sentComments(shown)).toMatchObject([
      { lines: "3-4", text: "a" },
      { lines: "12", text: "bc\n1" },
    ]);
  });

  test("survive a reload while they are typed, and can be edited and removed", async () => {
    const shown = await show({ ...ASK, context: numberedLines(2000) });
    const { page, draft } = shown;
    await page.getByText("number 2.").click();
    await press(page, "x", "Enter", "End", "H", "a");
    await expect.poll(() => draft().comments[1]?.text).toBe("Ha");
    await page.reload();
    await armed(page);
    await page.getByLabel("Comment on line 2000").waitFor();
    await page.keyboard.type("lf");
    await button(page, "Edit the comment on line 2").click();
    await button(page, "Remove").click();
    expect(await sentComments(shown)).toMatchObject([{ lines: "2000", text: "Half" }]);
  });

  test("are saved by a click on another line, which can then have its own", async () => {
    const shown = await show({ ...ASK, context: "First line\nSecond line" });
    const { page } = shown;
    for (const [index, text] of ["First line", "Second line"].entries()) {
      await page.getByText(text).click();
      await button(page, `Comment on line ${index + 1}`).click();
      await page.keyboard.type(`No ${index + 1}`);
    }
    expect((await sentComments(shown)).map(({ lines, text }) => [lines, text])).toEqual([
      ["1", "No 1"],
      ["2", "No 2"],
    ]);
  });

  test("are offered above the footer, for the last line in view too", async () => {
    const { page } = await show({ ...ASK, context: numberedLines(100) });
    await page.locator("[data-from='100']").waitFor();
    const { y } = await page.locator("footer").boundingBox();
    await page.mouse.click(100, y - 8);
    const offer = await page.locator(".offer").boundingBox();
    expect(offer.y + offer.height).toBeLessThanOrEqual(y);
  });

  test("go on a preview by touch", async () => {
    const shown = await show(withPreviews(["a = 1;\nb = 2;", "c = 3;"]));
    const viewport = { width: 390, height: 844 };
    const phone = await shown.page.context().browser().newContext({ viewport, hasTouch: true, isMobile: true });
    onTestFinished(() => phone.close());
    const page = await phone.newPage();
    await page.goto(shown.address);
    await page
      .getByRole("button", { name: /preview/i })
      .first()
      .tap();
    await page.getByText("b = 2;").tap();
    expect((await button(page, "Comment on line 2").boundingBox()).height).toBeGreaterThanOrEqual(44);
    await button(page, "Comment on line 2").tap();
    await page.keyboard.type("Why\ntwo?");
    await button(page, "Save").tap();
    await shown.page.getByText("two?").waitFor();
    expect(await sentComments(shown)).toEqual([
      { on: "Way 0", question: "Go ahead?", lines: "2", quote: "b = 2;", text: "Why\ntwo?" },
    ]);
  });
});

test("a table of two columns and a row of three nodes fit a phone", async () => {
  const table =
    "| For | Also accepted |\n|---|---|\n| the text that stands under a question | any of several names that other tools use |";
  const context = `${table}\n\n${fence("flowchart LR\nAPI --> Queue --> DB", "mermaid")}`;
  const { page } = await show({ ...ASK, context }, { width: 390 });
  await page.locator(".diagram svg", { hasText: "Queue" }).waitFor();
  const fits = (selector) =>
    page
      .locator(selector)
      .first()
      .evaluate((part) => part.getBoundingClientRect().right <= innerWidth - 15);
  await expect.poll(async () => [await fits(".markdown table"), await fits(".diagram svg")]).toEqual([true, true]);
});

describe("diagrams", () => {
  const GANTT = "gantt\ndateFormat YYYY-MM-DD\nsection One\nDesign :a, 2026-01-01, 10d\nBuild :after a, 20d";
  const TASKS = `${GANTT}\nsection Two\nTest :b, 2026-02-01, 10d\nShip :after b, 5d`;
  const SEQUENCE =
    "sequenceDiagram\nBrowser->>Gateway: POST /orders\nGateway->>Orders: create\nOrders->>Database: insert a row";
  const FLOW = `flowchart LR\n${[..."ABCDEFGH"].map((id) => `${id}[Service ${id}]`).join(" --> ")}`;
  const smallestText = (diagram) =>
    diagram
      .locator("text")
      .evaluateAll((texts) =>
        Math.min(
          ...texts.map(
            (text) =>
              Number.parseFloat(getComputedStyle(text).fontSize) *
              Math.hypot(text.getScreenCTM().a, text.getScreenCTM().b),
          ),
        ),
      );

  test.each([1200, 390])(
    "have no text under 11 px at a width of %i, also when opened large and zoomed in",
    async (width) => {
      const { page } = await show(
        { ...ASK, context: `${fence(GANTT, "mermaid")}\n${fence(FLOW, "mermaid")}` },
        { width },
      );
      await page.locator(".diagram svg").nth(1).waitFor();
      await button(page, "Open large").first().click();
      await page.locator("dialog svg").waitFor();
      await button(page, "Zoom in").click();
      for (const diagram of await page.locator(".diagram").all())
        await expect.poll(() => smallestText(diagram)).toBeGreaterThanOrEqual(11);
      await press(page, "Escape");
      await page.locator("dialog").waitFor({ state: "detached" });
    },
  );

  test("are drawn without a fence, and a pie has its values", async () => {
    const { page } = await show({ ...withPreviews(['%% shares\npie\n"ok": 99.6\n"bad": 0.4', GANTT]), context: FLOW });
    await page.locator(".context svg", { hasText: "Service H" }).waitFor();
    const pie = await page
      .locator(".preview .diagram svg")
      .evaluate((svg) => [...svg.querySelectorAll("text")].map((text) => text.textContent).join());
    expect(pie).toMatch(/99\.6.*0\.4/);
    expect(pie).not.toContain("100%");
  });

  test.each([
    ["dark", '%%{init: {"theme": "neutral"}}%%'],
    ["light", '%%{init: {"theme": "dark", "themeVariables": {"signalColor": "#fff"}}}%%'],
    ["light", "---\nconfig:\n  theme: dark\n---"],
  ])("have the arrows of the page's %s theme, whatever theme they name", async (theme, head) => {
    const sequence = "sequenceDiagram\nA->>B: hello";
    const context = `${fence(sequence, "mermaid")}\n${fence(`${head}\n${sequence}`, "mermaid")}`;
    const { page } = await show({ ...ASK, context }, { settings: { "window.theme": theme } });
    const arrows = page.locator(".diagram .messageLine0");
    await expect.poll(() => arrows.count()).toBe(2);
    const [plain, themed] = await arrows.evaluateAll((lines) => lines.map((line) => getComputedStyle(line).stroke));
    expect(themed).toBe(plain);
  });

  test.each([
    [1200, TASKS],
    [390, TASKS],
    [390, SEQUENCE],
  ])("fit the screen when opened large at a width of %i (%#)", async (width, source) => {
    const { page } = await show({ ...ASK, context: source }, { width });
    await button(page, "Open large").click();
    await page.locator("dialog svg").waitFor();
    const large = page.locator("dialog .diagram");
    await expect.poll(() => large.evaluate((box) => box.scrollWidth - box.clientWidth)).toBe(0);
    if (source === TASKS) await expect.poll(() => smallestText(large)).toBeGreaterThanOrEqual(11);
  });

  test("show a sankey's flows in the dark theme", async () => {
    const { page } = await show(
      { ...ASK, context: "sankey-beta\nA,B,10\nA,C,5" },
      { settings: { "window.theme": "dark" } },
    );
    const flow = page.locator(".diagram .link").first();
    expect(await flow.evaluate((link) => getComputedStyle(link).mixBlendMode)).toBe("normal");
  });

  test.each([
    "gantt\ntitle Plan",
    "gantt\ndateFormat YYYY-MM-DD\nDesign :a, soon, 3d",
    "gantt\nsection A\nDesign takes three days",
  ])("say that the gantt chart %j is broken", async (source) => {
    const { page } = await show({ ...ASK, context: fence(source, "mermaid") });
    expect(await page.locator(".broken").innerText()).toContain("could not be drawn");
  });

  test.each([SEQUENCE, "flowchart LR\nA --> --> ["])("in a detail do not move the options (%#)", async (source) => {
    const gate = Promise.withResolvers();
    const before = ({ page }) => page.route("**/mermaid.js*", (route) => gate.promise.then(() => route.continue()));
    const { page } = await show({ ...ASK, question: `Go ahead?\n\n${fence(source, "mermaid")}` }, { before });
    const place = await page.getByText("Yes", { exact: true }).boundingBox();
    gate.resolve();
    await page.locator(".diagram svg, .broken").waitFor();
    expect(await page.getByText("Yes", { exact: true }).boundingBox()).toEqual(place);
  });

  test("of an unknown kind say so, and show their source", async () => {
    const { page } = await show({ ...ASK, context: fence("orgChart\nA --> B", "mermaid") });
    expect(await page.locator(".broken").innerText()).toMatch(/names no kind of diagram.*A --> B/s);
  });

  test.each(["dark", "light"])("keep text legible on the model's own colours in the %s theme", async (theme) => {
    const sequence =
      "sequenceDiagram\nbox rgb(200,220,255) Front\nparticipant A\nend\nrect rgb(191,223,255)\nA->>B: on blue\nend";
    const flow = "flowchart TD\nA[on navy] --> B[on pink]\nstyle A fill:#003\nstyle B fill:#fcf";
    const context = `${fence(sequence, "mermaid")}\n${fence(flow, "mermaid")}`;
    const { page } = await show({ ...ASK, context }, { settings: { "window.theme": theme } });
    const isDark = (words) =>
      page.locator("svg text", { hasText: words }).evaluate((text) => {
        const inner = [...text.querySelectorAll("tspan")].at(-1) ?? text;
        return Number(getComputedStyle(inner).fill.match(/\d+/g)[1]) < 100;
      });
    await expect
      .poll(() => Promise.all(["Front", "on blue", /on\s*pink/, /on\s*navy/].map(isDark)))
      .toEqual([true, true, true, false]);
  });
});
