// An open page through what befalls real Pi: a reload, a crash, an Esc. And real Pi behind `serve`.
import { spawnSync } from "node:child_process";
import { chmodSync } from "node:fs";
import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import { openRequest, ownAnswer, phoneOn, row, serve, shows } from "../serve/rig.ts";
import { launchChromium } from "../support/browser.ts";
import { ask, askLater, NAME, prompted, putAway, sandbox } from "../support/pi.ts";
import { PI, until } from "../support/sandbox.ts";
import { armed, button } from "../window/rig.ts";

let browser = null;
beforeAll(async () => {
  browser = await launchChromium();
});
afterAll(() => browser.close());

const ADDRESS = /http:\/\/127\.0\.0\.1:\d+\/\S+/;
const heading = (page) => page.getByRole("heading", { level: 1 });
const answered = async (box, n) => (await box.results(n)).at(-1).answers[0].text;

async function pageOf(terminal) {
  const page = await browser.newPage();
  onTestFinished(() => page.close());
  await page.goto(ADDRESS.exec(await terminal.sees(ADDRESS))[0]);
  await armed(page);
  return page;
}

async function opened() {
  const { box, terminal } = await prompted({ script: [ask(NAME)] });
  await terminal.panel(NAME.question);
  terminal.press("C-r");
  return { box, terminal, page: await pageOf(terminal) };
}

async function interrupt(terminal) {
  await putAway(terminal);
  await terminal.escape(/abort|interrupt/i);
}

test("after kill -9 and a resume, the page brings what was typed meanwhile, and no second tab opens", async () => {
  const box = sandbox({ script: [ask(NAME)], ask: { surface: "window", window: { launcher: "browser" } } });
  box.env.BROWSER = box.write("browser", `#!/bin/sh\necho "$1" >> ${box.dir}/opened\n`);
  chmodSync(box.env.BROWSER, 0o755);
  const terminal = await box.terminal();
  await terminal.say("go");
  const page = await pageOf(terminal);
  await ownAnswer(page).fill("led");
  await terminal.sees("led");
  await terminal.kill("SIGKILL");
  await shows(page.getByRole("alert"), "cannot be reached");
  await ownAnswer(page).fill("ledger, typed meanwhile");

  const resumed = await box.terminal({ args: ["-c"] });
  await resumed.sees("ledger, typed meanwhile");
  await expect.poll(() => page.getByRole("alert").innerText()).toBe("");
  await button(page, "Submit").click();
  expect(await answered(box, 2)).toBe("ledger, typed meanwhile");
  const token = new URL(page.url()).pathname.slice(1, -1);
  expect(box.read("opened").trim().split("\n")).toHaveLength(1);
  expect(JSON.stringify([box.read("opened"), box.entries(), box.requests()])).not.toContain(token);
});

test("the page goes on after /reload", async () => {
  const { box, terminal } = await prompted({ script: [askLater(NAME)] });
  await box.request(2);
  terminal.press("M-a");
  await terminal.panel(NAME.question);
  terminal.press("C-r");
  const page = await pageOf(terminal);
  await putAway(terminal);
  await ownAnswer(page).fill("led");
  await terminal.say("/reload");
  await ownAnswer(page).pressSequentially("ger", { delay: 50 });
  await terminal.sees(/Reloaded/i);
  await expect.poll(() => page.getByRole("alert").innerText()).toBe("");
  await button(page, "Submit").click();
  expect(await answered(box, 3)).toBe("ledger");
  await shows(heading(page), "Answer sent");
});

test("after an Esc the page says that the answer is queued, and then that it was sent", async () => {
  const { box, terminal, page } = await opened();
  await interrupt(terminal);
  await ownAnswer(page).fill("ledger");
  await button(page, "Submit").click();
  await shows(heading(page), "Answer queued");
  expect(box.requests()).toHaveLength(1);
  await terminal.say("go on");
  expect(await answered(box, 2)).toBe("ledger");
  await shows(heading(page), "Answer sent");
});

test("when the panel answers first, the page says what was sent and from where", async () => {
  const { terminal, page } = await opened();
  await terminal.say("ledger");
  await shows(heading(page), "Answer sent from the terminal");
  await shows(page.getByRole("region", { name: "What was sent" }), "ledger");
});

test("the page of another session's question goes on when its panel is put away", async () => {
  const box = sandbox({});
  const script = box.startCommand("ask", NAME.question);
  const terminal = await box.terminal();
  await terminal.sees("1 waiting elsewhere");
  await terminal.say("/inbox");
  await terminal.sees(NAME.question);
  terminal.press("Enter");
  await terminal.panel("From project");
  terminal.press("C-r");
  const page = await pageOf(terminal);
  await putAway(terminal);
  await terminal.loses("From project");
  const [{ id }] = await box.listed(1);
  await ownAnswer(page).fill("ledger");
  await until(async () => (await box.command("show", id)).stdout.includes("ledger"));
  await button(page, "Submit").click();
  expect(JSON.parse((await script.ended).stdout).answers[0].text).toBe("ledger");
  await shows(heading(page), "Answer sent");
});

test("a phone answers a call that waits, one that is held, and one whose Pi was killed", async () => {
  const questions = ["First name?", "Second name?", "Third name?"];
  const { box, terminal } = await prompted({ script: questions.map((question) => ask({ question })) });
  const page = await phoneOn(browser, (await serve({ start: (args) => box.startCommand(...args) })).link);
  async function answer(question, text, said) {
    await openRequest(page, question);
    await ownAnswer(page).fill(text);
    await button(page, "Submit").tap();
    await shows(heading(page), said);
    await button(page, "Back to the inbox").tap();
  }

  await answer(questions[0], "one", "Answer sent");
  expect(await answered(box, 2)).toBe("one");
  await terminal.sees("Questions answered from a phone");

  await terminal.panel(questions[1]);
  await interrupt(terminal);
  await answer(questions[1], "two", "Answer queued");
  await terminal.say("go on");
  expect(await answered(box, 3)).toBe("two");
  await shows(row(page, questions[1]), "Sent");

  await shows(row(page, questions[2]), "Agent is waiting");
  await terminal.kill("SIGKILL");
  await answer(questions[2], "three", "Answer queued");
  await box.run("-c", "-p", "go on");
  expect(await answered(box, 4)).toBe("three");
  await shows(row(page, questions[2]), "Sent");
});

test("a subagent is answered in its parent's page across a /reload, and then from a phone", async () => {
  const child = `"${process.execPath}" "${PI}" --model scripted/seeing --no-session -p '[as child]'`;
  const { box, terminal } = await prompted({
    script: [{ tool: "bash", args: { command: `${child} </dev/null >/dev/null 2>&1 & echo $! >../child/pid` } }],
    others: { child: [ask(NAME), ask({ question: "Which colour?" })] },
  });
  const pid = Number(await until(() => box.read("child/pid")));
  box.stops.push(() => spawnSync("kill", ["-9", String(pid)]));
  await terminal.panel(NAME.question);
  terminal.press("C-r");
  const page = await pageOf(terminal);
  await putAway(terminal);
  await terminal.say("/reload");
  await terminal.sees(/Reloaded/i);
  await ownAnswer(page).fill("ledger");
  await expect.poll(() => page.getByRole("alert").innerText()).toBe("");
  await button(page, "Submit").click();
  expect((await box.results(2, "child"))[0].answers[0].text).toBe("ledger");

  const phone = await phoneOn(browser, (await serve({ start: (args) => box.startCommand(...args) })).link);
  await shows(row(phone, "Which colour?"), "project · subagent");
  await openRequest(phone, "Which colour?");
  await ownAnswer(phone).fill("blue");
  await button(phone, "Submit").tap();
  expect((await box.results(3, "child"))[1].answers[0].text).toBe("blue");
});
