// The window's wiring to real Pi. The page itself is tested in test/window.
import { execFileSync } from "node:child_process";
import { chmodSync, readFileSync } from "node:fs";
import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import { launchChromium } from "../support/browser.ts";
import { startDisplay } from "../support/display.ts";
import { ask, DATABASE, NAME, prompted, sandbox } from "../support/pi.ts";
import { until } from "../support/sandbox.ts";
import { armed } from "../window/rig.ts";

let browser = null;
beforeAll(async () => {
  browser = await launchChromium();
});
afterAll(() => browser.close());

const ADDRESS = /http:\/\/127\.0\.0\.1:\d+\/\S+/;
const addressOn = async (terminal) => ADDRESS.exec(await terminal.sees(ADDRESS))[0];

test("without a display the panel gives the link; both show one draft, and the token is kept from the model and the session", async () => {
  const { box, terminal } = await prompted({ script: [ask(NAME)] });
  await terminal.panel("Type something");
  terminal.type("led");
  terminal.press("C-r");
  const address = await addressOn(terminal);
  const page = await browser.newPage();
  await page.goto(address);
  const field = page.getByRole("textbox").first();
  await expect.poll(() => field.inputValue()).toBe("led");
  await field.fill("ledger");
  await terminal.sees("ledger");
  terminal.type("s");
  await expect.poll(() => field.inputValue()).toBe("ledgers");
  await page
    .locator("input[type=file]")
    .first()
    .setInputFiles({ name: "a.png", mimeType: "image/png", buffer: await page.screenshot() });
  await terminal.sees("Pictures:");
  await armed(page);
  await field.press("Control+Enter");
  const [{ text }, picture] = (await box.request(2)).at(-1).content;
  expect([JSON.parse(text).answers[0].text, picture.type]).toEqual(["ledgers", "image"]);
  await terminal.loses("esc later");
  const token = new URL(address).pathname.split("/").toSorted((a, b) => b.length - a.length)[0];
  expect(token.length).toBeGreaterThan(20);
  expect(box.read("requests.jsonl") + readFileSync(box.sessionFiles()[0], "utf8")).not.toContain(token);
});

test("a visual opens the native window; closing it leaves the panel, and it does not outlive kill -9", async () => {
  const display = await startDisplay();
  onTestFinished(() => display.stop());
  const script = [{ ask: { html: "<p>A chart</p>", questions: [DATABASE] } }];
  const { terminal } = await prompted({ script, env: display.env }, { args: ["--name", "ledger"] });
  const first = await display.find("Pi · ledger · Which database?");
  await display.close(first);
  await expect.poll(() => display.windows()).toEqual([]);
  await terminal.panel("MySQL");
  // A press that crosses the closing only raises the old window.
  await until(async () => {
    terminal.press("C-r");
    return (await display.windows()).some(({ id }) => id !== first.id);
  });
  await terminal.kill("SIGKILL");
  await expect.poll(() => display.windows()).toEqual([]);
});

test("the settings can open every question in the browser, and the page's menu saves to ask.json", async () => {
  const box = sandbox({ script: [ask(DATABASE)], ask: { surface: "window", window: { launcher: "browser" } } });
  const program = box.write("browser", `#!/bin/sh\necho "$1" > ${box.dir}/opened\n`);
  chmodSync(program, 0o755);
  box.env.BROWSER = program;
  const terminal = await box.terminal();
  await terminal.say("go");
  const address = await addressOn(terminal);
  const page = await browser.newPage();
  await page.goto(await until(() => box.read("opened")));
  expect(page.url()).toBe(address);
  await page.getByRole("radio").first().press("Control+=");
  await expect.poll(() => JSON.parse(box.read("agent/ask.json")).window).toEqual({ launcher: "browser", zoom: 110 });
});

test("someone who never opens it pays no process, and no port", async () => {
  const { terminal } = await prompted({ script: [ask(DATABASE)] });
  await terminal.panel("MySQL");
  const listening = () => {
    const sockets = execFileSync("ls", ["-l", `/proc/${terminal.pid}/fd`], { encoding: "utf8" });
    const rows = readFileSync("/proc/net/tcp", "utf8")
      .split("\n")
      .map((line) => line.trim().split(/ +/));
    return rows
      .filter((row) => row[3] === "0A" && sockets.includes(`socket:[${row[9]}]`))
      .map((row) => row[1].split(":")[0]);
  };
  await expect.poll(() => readFileSync(`/proc/${terminal.pid}/task/${terminal.pid}/children`, "utf8")).toBe("");
  expect(listening()).toEqual([]);
  terminal.press("C-r");
  await addressOn(terminal);
  expect(listening()).toEqual(["0100007F"]);
});

test("after an Ask back, the model's reply comes on the same page, and opens no panel", async () => {
  const { box, terminal } = await prompted({ script: [ask(NAME), { text: "It names the folder." }] });
  await terminal.panel("Type something");
  terminal.press("C-r");
  const page = await browser.newPage();
  await page.goto(await addressOn(terminal));
  await armed(page);
  await page.getByRole("button", { name: "Ask back", exact: true }).click();
  await page.locator("#ask-back").fill("what for?");
  await page.getByRole("button", { name: "Send question" }).click();
  await page.getByRole("heading", { name: "It names the folder." }).waitFor();
  expect(await terminal.sees("It names the folder.")).not.toContain("esc later");
  await page.getByRole("textbox").first().fill("ledger");
  await armed(page);
  await page.locator("#submit").click();
  expect((await box.request(3)).at(-1).content).toEqual([{ type: "text", text: "ledger" }]);
});
