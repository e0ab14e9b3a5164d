// A person at the page in real Chromium, who knows only what its controls show.

const KEYS = {
  up: "ArrowUp",
  down: "ArrowDown",
  left: "ArrowLeft",
  right: "ArrowRight",
  enter: "Enter",
  escape: "Escape",
  space: "Space",
  backspace: "Backspace",
  tab: "Tab",
  shiftTab: "Shift+Tab",
  note: "Alt+c",
  askBack: "Alt+b",
  selectAll: "Control+a",
};

/** Runs in the page first. It stops the clock, keeps the tab open, and counts the replies that follow no save. */
function prepare() {
  const watched = { now: Date.now(), idle: 0, isOffline: false, isReturning: false };
  Object.assign(window, { watched, close() {} });
  Date.now = () => watched.now;
  for (const type of ["keydown", "click"])
    addEventListener(type, () => Object.assign(watched, watched.isReturning && { isOffline: false }), true);
  const { fetch } = window;
  window.fetch = async (address, options) => {
    if (watched.isOffline) throw new TypeError("offline");
    const response = await fetch(address, options);
    watched.idle = String(options?.body).includes('"save"') ? 0 : watched.idle + 1;
    return response;
  };
}

function readCards() {
  const nameOf = (input) => document.getElementById(input.getAttribute("aria-labelledby"))?.firstChild.textContent;
  const { activeElement: active } = document;
  const focused = document.getElementById(active.getAttribute("aria-activedescendant")) ?? active;
  return [...document.querySelectorAll("fieldset.card")].map((card, q) => {
    const inputs = [...card.querySelectorAll("input[type=radio], input[type=checkbox]")];
    const own = card.querySelector(".custom textarea, .free textarea");
    const isSearching = active.role === "combobox" && focused === active;
    return {
      sends: document.querySelector(`output[aria-label="Question ${q + 1} sends"]`)?.textContent.replace("Sends: ", ""),
      marks: inputs.map((input) => [nameOf(input), input.checked]),
      own: own && { text: own.value, isUnsent: card.textContent.includes("not sent") },
      note: card.querySelector(".note textarea")?.value ?? "",
      focus: inputs.includes(focused)
        ? { option: nameOf(focused), isBox: focused.type === "checkbox" }
        : { isOwn: focused === own || isSearching, isSkip: focused.textContent === "Skip" },
    };
  });
}

export async function atPage(context) {
  const page = await context.newPage();
  const errors = [];
  page.on("pageerror", (error) => errors.push(error.message));
  page.on("filechooser", () => {});
  await page.addInitScript(prepare);
  await page.setViewportSize({ width: 1200, height: 1400 });
  const armed = () => page.waitForSelector("html[data-armed]");
  const idle = () => page.waitForFunction(() => !document.querySelector("[aria-busy=true]"));
  const button = (name) => page.getByRole("button", { name, exact: true });

  async function click({ click: what, nth, q }) {
    const scope = q === undefined ? page : page.locator("fieldset.card").nth(q);
    const targets = {
      option: scope.locator(".option"),
      own: scope.locator(".custom textarea, .free textarea"),
      skip: scope.getByRole("button", { name: "Skip", exact: true }),
      search: scope.locator(".search input"),
      clear: scope.getByRole("button", { name: "Clear", exact: true, disabled: false }),
    }[what];
    const count = await targets.count();
    if (count > 0) await targets.nth(nth % count).click();
  }

  async function choose({ choose: nth, write, skip, note }) {
    const card = page.locator("fieldset.card").first();
    const own = card.getByRole("textbox", { name: "Type something" });
    if (nth !== undefined) await click({ click: "option", nth, q: 0 });
    if (skip && (await card.getByRole("button", { name: "Skip", pressed: false }).count()) > 0)
      await click({ click: "skip", nth: 0, q: 0 });
    if (write && (await own.count()) > 0) await own.fill(write);
    if (note) {
      await card.getByRole("button", { name: "Note" }).click();
      await card.getByRole("textbox", { name: "Note" }).fill(note);
    }
  }

  return {
    page,
    errors,
    async open(address) {
      await page.goto(address);
      await armed();
    },
    read: () => page.evaluate(readCards),
    screen: () => page.locator("body").ariaSnapshot(),
    async do(move) {
      if (await page.evaluate(() => document.querySelector("dialog[open]") !== null))
        await page.keyboard.press("Escape");
      if (move.key) await page.keyboard.press(KEYS[move.key]);
      if (move.type) await this.type(move.type);
      if (move.paste) await page.keyboard.insertText(move.paste);
      if (move.click) await click(move);
      if (move.send === "button") await button("Submit").click();
      if (move.send === "key") await page.keyboard.press("Control+Enter");
      if (move.pause) await page.evaluate((ms) => Object.assign(watched, { now: watched.now + ms }), move.pause);
      await choose(move);
      if (move.reload) await page.reload().then(armed);
      await idle();
    },
    /** Playwright's keyboard is American, and has no key for a full-width digit. */
    async type(text) {
      if (text !== "２") return page.keyboard.type(text);
      const session = await context.newCDPSession(page);
      await session.send("Input.dispatchKeyEvent", { type: "keyDown", key: text, text });
      await session.detach();
    },
    toEnd() {},
    goOffline: () => page.evaluate(() => Object.assign(watched, { isOffline: true, isReturning: false })),
    /** The network is back with the next key or click, so that the page has heard nothing by then. */
    returnWithInput: () => page.evaluate(() => Object.assign(watched, { isReturning: true })),
    /** Waits until the page has saved all that it has, and heard all that there is. */
    async catchUp() {
      await page.evaluate(async () => {
        watched.isOffline = false;
        // The first reply may be to an older message, and the page has taken the second when it sends the third.
        for (watched.idle = 0; watched.idle < 3; await new Promise((resolve) => setTimeout(resolve, 5)))
          dispatchEvent(new Event("online"));
      });
    },
  };
}
