// Nothing that was entered is lost, and nothing is sent by accident.
import { describe, expect, test } from "vitest";
import { armed, button, CHECKS, change, DATABASE, files, focusedId, NAME, PNG, press, usePages } from "./rig.ts";

const show = usePages();
const GUESSED = { ...DATABASE, guess: "SQLite" };

describe("the shared draft", () => {
  test("is live in both directions, leaves the cursor alone, and survives a reload", async () => {
    const { page, store, id, answer } = await show({ questions: [CHECKS, NAME] });
    await press(page, "2");
    await expect.poll(() => answer().picks).toEqual([1]);
    change(store, id, 1, { text: "from the terminal" }, { tab: 1 });
    await expect.poll(() => page.locator("#q1-own").inputValue()).toBe("from the terminal");
    expect(await focusedId(page)).toBe("q0-1");
    await page.locator("#q1-own").click();
    await press(page, "End");
    await page.keyboard.type(", and here");
    await expect.poll(() => answer(1).text).toBe("from the terminal, and here");
    await page.reload();
    expect(await page.getByRole("checkbox", { name: "Types" }).isChecked()).toBe(true);
    expect(await page.locator("#q1-own").inputValue()).toBe("from the terminal, and here");
  });

  describe("a page that opens on the last of many questions", () => {
    const questions = files(12).map((name) => ({ ...DATABASE, question: `${name}?`, description: "a\n\nb\n\nc" }));
    const isInView = (card) =>
      card.evaluate((element) => {
        const [own, pane] = [element, element.closest(".answers")].map((each) => each.getBoundingClientRect());
        return own.top >= pane.top && own.bottom <= pane.bottom;
      });

    test.each([
      ["rows", "q11-0"],
      ["askBack", "ask-back"],
    ])("shows it, with the keyboard in %s", async (field, focused) => {
      const { page } = await show(
        { questions },
        {
          async before({ page, store, id }) {
            change(store, id, 11, {}, { tab: 11, field });
            // The native window's WebKit does not keep its place when something above grows.
            await page.addInitScript(() => {
              document.adoptedStyleSheets = [new CSSStyleSheet()];
              document.adoptedStyleSheets[0].replaceSync("* { overflow-anchor: none }");
            });
          },
        },
      );
      await button(page, "Ask back").waitFor();
      expect([await focusedId(page), await isInView(page.locator(".card").last())]).toEqual([focused, true]);
    });
  });

  test("keeps typing that is still on its way when the terminal edits too", async () => {
    const { page, store, id, answer } = await show(NAME);
    const held = Promise.withResolvers();
    await page.route("**/sync", (route) => held.promise.then(() => route.continue()));
    await page.keyboard.type("ledger");
    change(store, id, 0, { note: "short" });
    held.resolve();
    await page.getByLabel("Note on this question").waitFor();
    expect(await page.locator("#q0-own").inputValue()).toBe("ledger");
    await expect.poll(() => answer()).toMatchObject({ text: "ledger", note: "short" });
  });

  test("hands over all that piled up while Pi could not be reached", async () => {
    const { page, sent } = await show(CHECKS);
    await page.route("**/sync", (route) => route.abort());
    await page.evaluate(() => {
      for (let count = 0; count < 251; count++) document.getElementById("q0-1").click();
    });
    await button(page, "Submit").click();
    await page.getByText("Nothing was sent. The agent could not be reached.").waitFor();
    const warning = page.getByText("What you enter is kept here until it is back.");
    await warning.waitFor();
    await page.unrouteAll();
    await warning.waitFor({ state: "detached" });
    await button(page, "Submit").click();
    expect(await sent()).toEqual([{ selected: ["Types"] }]);
  });

  test("Esc leaves the request open, and the address good", async () => {
    const { page, address, answer, result } = await show(NAME);
    await page.keyboard.type("half");
    await press(page, "Escape");
    await page.getByText("Your draft is kept").waitFor();
    expect([answer().text, result()]).toEqual(["half", undefined]);
    await page.goto(address);
    expect(await page.getByRole("textbox").inputValue()).toBe("half");
  });

  test("a page that comes late is told how the request ended", async () => {
    const { page, store, id } = await show(NAME);
    store.settle(id, { status: "withdrawn", via: "model" });
    await page.getByText("The agent no longer asks this").waitFor();
    await page.reload();
    await page.getByText("The agent no longer asks this").waitFor();
  });
});

describe("accidents", () => {
  test("no click on an option sends, single or double", async () => {
    const { page, answer, expectOpen } = await show(GUESSED);
    await page.getByText("MySQL").click();
    await page.getByText("PostgreSQL").dblclick();
    await expectOpen();
    expect(answer().picks).toEqual([0]);
  });

  test("the Enter of an IME does not send", async () => {
    const { page, answer, expectOpen } = await show(NAME);
    const input = await page.context().newCDPSession(page);
    await input.send("Input.imeSetComposition", { text: "にほん", selectionStart: 3, selectionEnd: 3 });
    await input.send("Input.dispatchKeyEvent", { type: "rawKeyDown", key: "Enter", windowsVirtualKeyCode: 13 });
    await input.send("Input.insertText", { text: "日本" });
    // Safari's comes after the composition has ended.
    await input.send("Input.dispatchKeyEvent", { type: "rawKeyDown", key: "Enter", windowsVirtualKeyCode: 229 });
    await expectOpen();
    expect(answer().text).toBe("日本");
  });

  test("a page that has just appeared takes neither Enter nor a click on Submit", async () => {
    const before = async ({ page }) => {
      await page.addInitScript(() => {
        const real = setTimeout;
        const held = [];
        window.setTimeout = (task) => held.push(task);
        window.letTimePass = () => {
          window.setTimeout = real;
          for (const task of held) task();
        };
      });
    };
    const { page, expectOpen, sent } = await show(GUESSED, { before, arm: false });
    await page.locator(".option:focus-within").waitFor();
    await press(page, "Enter");
    await button(page, "Submit").click();
    await expectOpen();
    await page.evaluate(() => window.letTimePass());
    await press(page, "Enter");
    expect(await sent()).toEqual([{ selected: ["SQLite"] }]);
  });

  test("a held Enter does not run through a questionnaire", async () => {
    const { page, answer, expectOpen } = await show({ questions: [GUESSED, GUESSED] });
    for (let count = 0; count < 5; count++) await page.keyboard.down("Enter");
    await page.keyboard.up("Enter");
    await expectOpen();
    expect([answer(0).picks, answer(1).picks]).toEqual([[1], null]);
  });

  test("Cancel asks first once anything was entered", async () => {
    const { page, result, expectOpen } = await show(NAME);
    await press(page, "x", "Alt+x");
    await page.getByRole("dialog", { name: "Cancel this request?" }).waitFor();
    await press(page, "Enter");
    await button(page, "Cancel").click();
    await button(page, "Keep answering").click();
    await expectOpen();
    await button(page, "Cancel").click();
    await button(page, "Cancel request").click();
    await expect.poll(() => result()?.status).toBe("cancelled");
  });

  test("a rendering error shows a message, and no key answers what cannot be seen", async () => {
    const { page, store, id, answer, result } = await show(GUESSED);
    await page.evaluate(() => {
      document.createElementNS = () => {
        delete document.createElementNS;
        throw new Error("out of elements");
      };
    });
    change(store, id, 0, { note: "draws a new field" });
    await page.getByText("This question could not be shown here").waitFor();
    await press(page, "3", "Control+Enter");
    await press(page, "Escape");
    await page.reload();
    await armed(page);
    expect([answer().note, answer().picks, result()]).toEqual(["draws a new field", null, undefined]);
  });
});

describe("pictures", () => {
  /** Pastes or drops a file. It is `bytes`, or else `size` zeros. */
  function give(target, how, name, { bytes = [], size = 0 }) {
    return target.evaluate(
      (element, file) => {
        const data = new DataTransfer();
        data.items.add(new File([new Uint8Array(file.size || file.bytes)], file.name));
        const init = { bubbles: true, cancelable: true, dataTransfer: data };
        // Firefox's ClipboardEvent takes no data from a script.
        const paste = Object.assign(new Event("paste", init), { clipboardData: data });
        element.dispatchEvent(file.how === "paste" ? paste : new DragEvent("drop", init));
      },
      { how, name, bytes: [...bytes], size },
    );
  }

  test("go to the question that they are pasted in or dropped on, and can be removed", async () => {
    const { page, answer, sent } = await show({ questions: [NAME, NAME] });
    await give(page.locator("#q0-own"), "paste", "a.png", { bytes: PNG });
    await give(page.locator(".card").last(), "drop", "b.png", { bytes: [...PNG, 0] });
    await page.locator("[type=file]").last().setInputFiles({ name: "c.png", mimeType: "image/png", buffer: PNG });
    await expect.poll(() => [answer(0).images.length, answer(1).images.length]).toEqual([1, 2]);
    const [[pasted], [dropped, chosen]] = [answer(0).images, answer(1).images];
    await page.reload();
    await armed(page);
    const widths = () => page.locator(".pictures img").evaluateAll((all) => all.map((image) => image.naturalWidth));
    await expect.poll(widths).toEqual([1, 1, 1]);
    await button(page, "Remove picture 2").click();
    expect(dropped).not.toBe(chosen);
    await press(page, "Control+Enter");
    expect(await sent()).toEqual([{ images: [pasted] }, { images: [dropped] }]);
  });

  test("come from the real clipboard, also when the paste event is empty, as in WebKitGTK", async () => {
    const { page, answer } = await show({ questions: [NAME, NAME] });
    await page.context().grantPermissions(["clipboard-read", "clipboard-write"]);
    await page.evaluate(async () => {
      const canvas = new OffscreenCanvas(2, 2).getContext("2d").canvas;
      await navigator.clipboard.write([new ClipboardItem({ "image/png": canvas.convertToBlob() })]);
    });
    await press(page, "ControlOrMeta+v");
    await page.locator("#q1-own").evaluate((area) => {
      area.dispatchEvent(new ClipboardEvent("paste", { bubbles: true, clipboardData: new DataTransfer() }));
    });
    await expect.poll(() => [answer(0).images.length, answer(1).images.length]).toEqual([1, 1]);
  });

  test("dropped as an address alone, as in WebKitGTK, are named in the note", async () => {
    const { page, answer } = await show(DATABASE);
    await press(page, "2");
    await page.locator(".card").evaluate((card) => {
      const dataTransfer = new DataTransfer();
      dataTransfer.setData("text/html", '<a style="color: black">file:///home/me/a%20&amp;b.png</a>');
      card.dispatchEvent(new DragEvent("drop", { bubbles: true, dataTransfer }));
    });
    await expect.poll(() => answer()).toMatchObject({ picks: [1], note: "file:///home/me/a%20&b.png" });
  });

  test("that are unreadable or too large get a message, and the answer stays", async () => {
    const { page, sent } = await show(NAME);
    await page.keyboard.type("see this");
    await give(page.locator(".card"), "drop", "notes.txt", { size: 9 });
    await page.getByText("“notes.txt” was not attached.").waitFor();
    await give(page.locator(".card"), "paste", "huge.png", { size: 21 * 1024 * 1024 });
    await page.getByText("“huge.png” was not attached. It is over the limit of 20 MB.").waitFor();
    await press(page, "Enter");
    expect(await sent()).toEqual([{ text: "see this" }]);
  });

  test("that fail while Enter waits for them stop the answer from leaving", async () => {
    const { page, expectOpen } = await show(NAME);
    const held = Promise.withResolvers();
    await page.route("**/picture?*", (route) => held.promise.then(() => route.continue()));
    await give(page.locator(".card"), "paste", "notes.txt", { size: 9 });
    await press(page, "x", "Enter");
    held.resolve();
    await page.getByText("Nothing was sent. “notes.txt” was not attached.").waitFor();
    await expectOpen();
  });
});
