import { rmSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { ask, askLater, DATABASE, NAME, prompted, putAway, sandbox } from "../support/pi.ts";

/** Starts a print run whose project is the folder of the conversation NAME. */
function inProject(box, name, ...args) {
  const { cwd } = box;
  box.cwd = join(box.dir, name);
  const run = box.start(...args, "-p", `[as ${name}]`);
  box.cwd = cwd;
  return run;
}

async function waitingShop(question = DATABASE) {
  const box = sandbox({ others: { shop: [ask(question)], blog: [ask(NAME)] } });
  const terminal = await box.terminal();
  const shop = inProject(box, "shop", "--ask-headless", "wait");
  await terminal.sees("1 waiting elsewhere  /inbox");
  return { box, terminal, shop };
}

async function openFirst(terminal, shown) {
  await terminal.say("/inbox");
  await terminal.sees("enter open");
  terminal.press("Enter");
  await terminal.panel(shown);
}

test("/inbox lists by asker, those that wait first, and sends an answer from the usual panel", async () => {
  const box = sandbox({ others: { shop: [ask(DATABASE)], blog: [ask(NAME)] } });
  await inProject(box, "blog").ended;
  const terminal = await box.terminal();
  const shop = inProject(box, "shop", "--ask-headless", "wait", "--name", "checkout");
  expect(await terminal.sees("2 waiting elsewhere  /inbox")).not.toContain("Which database?");
  await terminal.say("/inbox");
  await terminal.sees(
    / shop · pi checkout\n→ Which database\? +\d+s · waiting\n blog · pi\n {2}What name\? +\d+s · not running\n/,
  );
  terminal.press("Enter");
  await terminal.panel("From shop · pi checkout");
  terminal.type("2\r");
  await terminal.sees("Sent to shop · pi checkout: Which database?");
  await shop.ended;
  expect(await box.results(2, "shop")).toMatchObject([{ status: "answered", answers: [{ selected: ["SQLite"] }] }]);
  expect(await terminal.sees("1 waiting elsewhere")).not.toContain("esc later");
  expect(box.requests()).toEqual([]);

  terminal.press("M-a");
  await terminal.sees("→ What name?");
  terminal.press("Enter");
  await terminal.panel("From blog · pi");
  terminal.type("ledger\r");
  await terminal.sees(/Queued for blog · pi\. The agent hears it when you run: cd \S+blog && pi\s+--session/);
  await terminal.loses("waiting elsewhere");
  await terminal.say("/inbox");
  await terminal.sees(/What name\? +\d+[sm] · queued/);
});

test("another session's question that was put away never comes back by itself, and keeps its draft", async () => {
  const { box, terminal } = await waitingShop(NAME);
  box.write("script.json", [ask(DATABASE)]);
  await openFirst(terminal, "From shop");
  terminal.type("half a na");
  await terminal.sees("half a na");
  await putAway(terminal);
  await terminal.say("go");
  await terminal.panel("MySQL");
  terminal.press("Enter");
  expect(await terminal.sees("Reply 2.")).not.toContain("From shop");
  const second = await box.terminal();
  await openFirst(second, "half a na");
});

test("whoever comes second is told what was sent and from where, and sees their text", async () => {
  const { box, terminal } = await waitingShop(NAME);
  await openFirst(terminal, "From shop");
  terminal.type("mine");
  await terminal.sees("mine");
  const [{ id }] = await box.listed(1);
  await box.command("answer", id, "theirs");
  await terminal.sees(/“What name\?” Answered from the command.*: theirs\s+Not sent \(Name\): mine/);
  await terminal.loses("esc later");
});

test("an asker that is killed under the open panel gets the answer queued", async () => {
  const { terminal, shop } = await waitingShop();
  await openFirst(terminal, "From shop");
  shop.child.kill("SIGKILL");
  await shop.ended;
  terminal.press("Enter");
  await terminal.sees("Queued for shop");
});

test("the dock stops counting a session that was deleted", async () => {
  const { box, terminal, shop } = await waitingShop();
  shop.child.kill("SIGKILL");
  await shop.ended;
  rmSync(box.sessionFiles()[0]);
  terminal.type("x");
  await terminal.loses("waiting elsewhere");
});

test("/inbox passes over a damaged entry with a message", async () => {
  const box = sandbox();
  box.write("agent/ask-anywhere/inbox/aaaa-bbbb.open", "{");
  const terminal = await box.terminal();
  await terminal.say("/inbox");
  await terminal.sees(/Passed over \S+aaaa-bbbb.open: it is damaged[\s\S]*Nothing is waiting/);
});

test("/new says what it leaves open, and a fresh Pi mentions it", async () => {
  const { box, terminal } = await prompted({ script: [askLater(DATABASE)] });
  await terminal.panel("MySQL");
  await putAway(terminal);
  await terminal.say("/new");
  await terminal.sees("The session that you left has 1 open question. Answer in /inbox.");
  await terminal.sees("1 waiting elsewhere");
  const fresh = await box.terminal();
  await fresh.sees("This folder has 1 open question from elsewhere");
});

describe("/question clear", () => {
  test("ends a question that was answered in chat, and the model hears nothing of it", async () => {
    const { box, terminal } = await prompted({ script: [ask(DATABASE)] });
    await terminal.panel("MySQL");
    await putAway(terminal);
    await terminal.say("/question clear");
    await terminal.sees("The agent still waits");
    await terminal.say("Take SQLite");
    await terminal.sees("Reply 2.");
    await terminal.sees("· /question clear");
    await terminal.say("/question clear");
    await terminal.sees("Cleared “Which database?”");
    await terminal.loses("question waiting");
    await box.listed(0);
    await terminal.say("next");
    expect((await box.results(3)).map(({ status }) => status)).toEqual(["pending"]);
    await terminal.sees("Reply 3.");
    await terminal.say("/decisions");
    await terminal.sees(/Which database\? +answered in chat/);
  });

  test("asks which of several", async () => {
    const { box, terminal } = await prompted({ script: [askLater(DATABASE), askLater(NAME)] });
    await terminal.panel("MySQL");
    await terminal.sees("Reply 3.");
    await putAway(terminal);
    await terminal.say("/question clear");
    await terminal.sees("Which did you answer in chat?");
    terminal.press("Down", "Enter");
    expect(await box.listed(1)).toMatchObject([{ questions: [{ question: "Which database?" }] }]);
  });
});
