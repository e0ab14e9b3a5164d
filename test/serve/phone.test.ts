// The inbox's page in Chromium, with a phone's size and touch.
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { cpSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createServer as createHttpServer, request } from "node:http";
import { createServer } from "node:https";
import { createServer as createPlainServer } from "node:net";
import { join } from "node:path";
import axe from "axe-core";
import { describe, expect, onTestFinished, test } from "vitest";
import { pageAddress } from "../../src/inbox/ring/address.ts";
import { launchChromium } from "../support/browser.ts";
import { BIN, DATABASE, machine, pick, until } from "../support/inbox.ts";
import { KEY, panelOn } from "../support/panel.ts";
import { attach, button, NAME, PNG } from "../window/rig.ts";
import {
  makeUnreadable,
  NO_NETWORK,
  newCode,
  openRequest,
  ownAnswer,
  phoneOn,
  row,
  serve,
  shows,
  usePhones,
} from "./rig.ts";

const SECRET = { question: "Which key?", secret: true };
const phone = usePhones();
const heading = (page) => page.getByRole("heading", { level: 1 });
const alert = (page) => page.getByRole("alert");

async function expectAccessible(page) {
  await page.evaluate(axe.source);
  expect((await page.evaluate("axe.run()")).violations.map(({ id }) => id)).toEqual([]);
}

async function typing(text) {
  const box = machine();
  const session = box.session();
  const id = session.ask(NAME);
  const served = await serve(box);
  const page = await phone(served.link);
  await openRequest(page, NAME.question);
  await ownAnswer(page).fill(text);
  const sharedText = () => session.store.get(id).draft.answers[0].text;
  await expect.poll(sharedText).toBe(text);
  return { box, session, id, served, page, sharedText };
}

describe("the list", () => {
  test("neither a saved request nor its picture is held in memory once it is left", async () => {
    const { page } = await typing("led");
    const devtools = await page.context().newCDPSession(page);
    const expression = "getEventListeners(window).pagehide?.length ?? 0";
    const count = async () =>
      (await devtools.send("Runtime.evaluate", { expression, includeCommandLineAPI: true })).result.value;
    await expect.poll(count).toBe(0);

    await page.locator("input[type=file]").setInputFiles({ name: "a.png", mimeType: "image/png", buffer: PNG });
    const address = await page.locator(".pictures img[src]").getAttribute("src");
    await page.evaluate("URL.revokeObjectURL = (address) => { window.revoked = address; }; 0");
    await page.goBack();
    await expect.poll(() => page.evaluate("window.revoked")).toBe(address);
  });

  test("follows the inbox, and says of each request what became of it", async () => {
    const box = machine();
    const page = await phone((await serve(box)).link);
    await shows(page.getByRole("status"), "Nothing is waiting");
    expect(new URL(page.url()).hash).toBe("");

    const session = box.session();
    const away = box.session({ session: "two", cwd: "/home/me/blog" });
    session.ask({ question: "Which <b>colour</b>?", options: ["Red", "Blue"] });
    const waiting = session.ask(DATABASE, { onEnd() {} });
    away.ask(NAME);
    await away.publisher.close();
    await shows(row(page, NAME.question), "Not running");
    await shows(page.getByRole("link").first(), "shop · pi\nAgent is waiting\nWhich database?");
    await shows(row(page, "Which <b>colour</b>?"), "Open");
    await expect.poll(() => page.title()).toBe("(3) Inbox");

    await openRequest(page, DATABASE.question);
    await page.getByText("SQLite").tap();
    await button(page, "Submit").tap();
    await shows(heading(page), "Answer sent");
    expect(session.result(waiting).answers[0].selected).toEqual(["SQLite"]);
    expect(session.store.get(waiting).outcome.via).toBe("phone");
    await button(page, "Back to the inbox").tap();
    await shows(row(page, DATABASE.question), "Sent");

    await openRequest(page, NAME.question);
    await ownAnswer(page).fill("ledger");
    await button(page, "Submit").tap();
    await shows(page.getByRole("main"), "pi --session two");
    await page.goBack();
    await shows(row(page, NAME.question), "Queued");
    await pick(session.store, session.store.open()[0], 0, "terminal");
    await shows(row(page, "colour"), "Settled elsewhere");
    await expectAccessible(page);

    const resumed = box.session({ session: "two", branch: away.branch });
    await shows(row(page, NAME.question), "Sent");
    expect(resumed.store.all().map(({ request }) => resumed.result(request.id).answers[0].text)).toEqual(["ledger"]);
  });

  test("notices an asker that was killed, which no file tells", async () => {
    const box = machine();
    const page = await phone((await serve(box)).link);
    const script = box.start(["ask", "Deploy now?", "--option", "Yes", "--option", "No"]);
    await shows(row(page, "Deploy now?"), "Agent is waiting");
    script.child.kill("SIGKILL");
    await shows(row(page, "Deploy now?"), "Withdrawn");
  });

  test("an open question says so when its asker stops, and no longer when it is back", async () => {
    const box = machine();
    const page = await phone((await serve(box)).link);
    const session = box.session();
    session.ask(NAME);
    await openRequest(page, NAME.question);
    const eyebrow = () => page.locator(".eyebrow").textContent();
    expect(await eyebrow()).toBe("shop · pi");
    await session.publisher.close();
    await expect.poll(eyebrow).toBe("shop · piNot running");
    session.publisher.start();
    await expect.poll(eyebrow).toBe("shop · pi");
  });

  test("can go on the home screen", async () => {
    const page = await phone((await serve(machine())).link);
    const devtools = await page.context().newCDPSession(page);
    const { errors, data } = await devtools.send("Page.getAppManifest");
    const [{ src, sizes }] = JSON.parse(data).icons;
    const measure = async (address) => {
      const image = Object.assign(new Image(), { src: address });
      await image.decode();
      return `${image.naturalWidth}x${image.naturalHeight}`;
    };
    expect([errors, await page.evaluate(measure, src)]).toEqual([[], sizes]);
  });
});

describe("pairing", () => {
  test("a notification's address opens its request, after a typed code if the browser has no token", async () => {
    const box = machine();
    box.session().ask(DATABASE);
    const served = await serve(box);
    const [{ id }] = JSON.parse((await box.run("list", "--json")).stdout);
    const page = await phone(pageAddress(box.data, id));
    await page.getByLabel("Pairing code").fill("ABCD-ABCD-ABCD");
    await button(page, "Pair").tap();
    await shows(alert(page), "wrong, used or over five minutes old");
    await expectAccessible(page);
    await page.getByLabel("Pairing code").fill(served.code.toLowerCase());
    await button(page, "Pair").tap();
    await shows(heading(page), DATABASE.question);
    await button(page, "Later").tap();
    await shows(heading(page), "Inbox");

    const later = await page.context().newPage();
    await later.goto(pageAddress(box.data, id));
    await shows(heading(later), DATABASE.question);
    await later.goto(served.link);
    await shows(heading(later), "Inbox");
    await shows(alert(await phone(served.link)), "wrong, used or over five minutes old");
  });

  test("a browser that was paired in format 1 goes on, and once it is revoked a new link pairs it again", async () => {
    const box = machine();
    cpSync(join(import.meta.dirname, "../fixtures/web-format-1/devices"), join(box.data, "devices"), {
      recursive: true,
    });
    box.session().ask(NAME);
    const { local, link } = await serve(box);
    const localStorage = [{ name: "ask-anywhere 1 token", value: '"fixture-token"' }];
    const origins = [{ origin: new URL(local).origin, localStorage }];
    const page = await phone(local, { storageState: { cookies: [], origins } });
    await row(page, NAME.question).waitFor();
    await page.goto("about:blank");
    await box.run("devices", "revoke", "iphone");
    await page.goto(link);
    await row(page, NAME.question).waitFor();
  });

  test("a browser that is revoked while a question is open shows the pairing screen, and keeps nothing", async () => {
    const { box, page, sharedText, served } = await typing("led");
    await page.context().setOffline(true);
    await ownAnswer(page).fill("ledger");
    await expect.poll(() => page.evaluate(() => JSON.stringify(localStorage))).toContain("ledger");
    await box.run("devices", "revoke", "iphone");
    await page.context().setOffline(false);
    await page.getByRole("heading", { name: "Pair this browser" }).waitFor();
    expect([await page.evaluate(() => localStorage.length), sharedText()]).toEqual([0, "led"]);
    await page.getByLabel("Pairing code").fill(`${served.local}#pair=${await newCode(box)}`);
    await button(page, "Pair").tap();
    await expect.poll(() => ownAnswer(page).inputValue()).toBe("led");
  });

  test("a browser stays paired, and keeps its text, while the devices cannot be read", async () => {
    const { box, served, page, sharedText } = await typing("led");
    await served.stop("SIGTERM");
    const mend = makeUnreadable(join(box.data, "devices"));
    await serve(box, ["--port", served.port]);
    await ownAnswer(page).fill("ledger");
    await shows(alert(page), "cannot read which browsers are paired");
    mend();
    await expect.poll(sharedText).toBe("ledger");
  });

  test("a page of an older build pairs with its one code", async () => {
    const served = await serve(machine());
    const page = await phone("about:blank");
    const shell = (await (await fetch(served.local)).text()).replace(/data-build="\w+"/, 'data-build="older"');
    await page.route(served.local, (route) => route.fulfill({ contentType: "text/html", body: shell }), { times: 1 });
    await page.goto(served.link);
    await page.locator("html:not([data-build=older])").getByText("Nothing is waiting").waitFor();
  });
});

describe("a connection that breaks", () => {
  test.each(["SIGINT", "SIGKILL"])("loses nothing when `serve` gets %s during typing", async (signal) => {
    const { box, session, id, served, page, sharedText } = await typing("one");
    const typed = ownAnswer(page).pressSequentially(" two three four", { delay: 30 });
    await expect.poll(() => ownAnswer(page).inputValue()).toContain("two");
    await served.stop(signal);
    await typed;
    await shows(alert(page), "cannot be reached");
    await button(page, "Submit").tap();
    await shows(alert(page), "Nothing was sent");
    await serve(box, ["--port", served.port]);
    await expect.poll(sharedText).toBe("one two three four");
    expect([await ownAnswer(page).inputValue(), session.result(id)]).toEqual(["one two three four", undefined]);
    await button(page, "Submit").tap();
    await expect.poll(() => session.result(id)?.answers[0].text).toBe("one two three four");
  });

  test("text typed offline shows in the list, opens without the server, and joins the draft unopened", async () => {
    const { page, served, box, sharedText } = await typing("led");
    await served.stop("SIGTERM");
    await ownAnswer(page).fill("ledger");
    await button(page, "Later").tap();
    await shows(row(page, NAME.question), "Not saved");
    const later = await page.context().newPage();
    await page.close();
    await later.goto(served.local);
    await openRequest(later, NAME.question);
    expect(await ownAnswer(later).inputValue()).toBe("ledger");
    await later.goto("about:blank");
    await serve(box, ["--port", served.port]);
    await later.goto(served.local);
    await expect.poll(sharedText).toBe("ledger");
    await shows(row(later, NAME.question), "begun");
  });

  test("text from a tab that closed offline joins the draft through a tab that had the question before", async () => {
    const { page, sharedText } = await typing("led");
    const other = await page.context().newPage();
    await other.goto(page.url());
    await button(page, "Later").tap();
    await other.waitForSelector("#submit");
    await page.context().setOffline(true);
    await ownAnswer(other).fill("ledger");
    await shows(row(page, NAME.question), "Not saved");
    await other.close();
    await page.context().setOffline(false);
    await expect.poll(sharedText).toBe("ledger");
    await openRequest(page, NAME.question);
    expect(await ownAnswer(page).inputValue()).toBe("ledger");
  });

  test("a list in a window beside leaves unsaved text to the window that has the focus", async () => {
    const { page, served, sharedText } = await typing("led");
    const beside = await page.context().newPage();
    // Playwright gives every page the focus.
    await beside.addInitScript("document.hasFocus = () => false");
    await page.route("**/sync", (route) => route.abort());
    await ownAnswer(page).fill("ledg");
    await expect.poll(() => page.evaluate(() => JSON.stringify(localStorage))).toContain("ledg");
    const asked = [];
    beside.on("request", (each) => asked.push(each.url()));
    await beside.goto(served.local);
    await shows(row(beside, NAME.question), "Not saved");
    for (const _ of ["first", "second"]) await beside.waitForResponse("**/list");
    expect(asked).not.toContain(`${served.local}sync`);
    await beside.evaluate("delete document.hasFocus");
    await expect.poll(sharedText).toBe("ledg");
  });

  test("two tabs that type offline and close both keep their text", async () => {
    const { page, session, id, sharedText } = await typing("led");
    const [context, address] = [page.context(), page.url()];
    const other = await context.newPage();
    await other.goto(address);
    await other.waitForSelector("#submit");
    await context.setOffline(true);
    await ownAnswer(page).fill("ledger");
    await expect.poll(() => other.evaluate(() => JSON.stringify(localStorage))).toContain("ledger");
    await page.close();
    await ownAnswer(other).fill("journal");
    await shows(other.getByRole("region", { name: /^Not sent/ }), "ledger");
    await other.close();
    await context.setOffline(false);
    await (await context.newPage()).goto(address);
    await expect.poll(sharedText).toBe("journal");
    expect(session.store.get(id).draft.unmerged).toMatchObject([{ text: "ledger" }]);
  });

  test("what the browser stored in format 1 joins the draft", async () => {
    const { page, sharedText } = await typing("led");
    const id = new URLSearchParams(new URL(page.url()).hash.slice(1)).get("request");
    const copy = JSON.parse(readFileSync(join(import.meta.dirname, "../fixtures/browser-format-1.json"), "utf8"));
    const entry = [`ask-anywhere 1 unsaved ${id}`, JSON.stringify({ ...copy, at: Date.now() })];
    await page.evaluate(([key, value]) => localStorage.setItem(key, value), entry);
    await page.reload();
    await expect.poll(sharedText).toBe("ledger");
  });

  test("Submit on the way back stops at a newer text, and keeps its own beside it", async () => {
    const { session, id, page, sharedText } = await typing("Delete a and b");
    const line = Promise.withResolvers();
    await page.route("**/sync", (route) => line.promise.then(() => route.continue()));
    await ownAnswer(page).fill("Delete a and b tonight");
    const terminal = panelOn(session.store, id).press(...Array(6).fill(KEY.backspace));
    const other = await page.context().newPage();
    await other.goto(page.url());
    await shows(other.getByRole("contentinfo"), "“Delete a”");
    await other.close();
    await page.waitForSelector("html[data-armed]");
    await button(page, "Submit").tap();
    await button(page, "Sending…").waitFor();
    line.resolve();
    await shows(alert(page), "Nothing was sent, because the answers were changed elsewhere");
    await shows(page.getByRole("region", { name: /^Not sent/ }), "What name: Delete a and b tonight");
    await expect.poll(terminal.screen).toMatch(/changed elsewhere first\. What name: Delete.*tonight/s);
    expect([await ownAnswer(page).inputValue(), sharedText(), session.result(id)]).toEqual([
      "Delete a",
      "Delete a",
      undefined,
    ]);
    await expectAccessible(page);
    await button(page, "Use it").tap();
    await button(page, "Submit").tap();
    await expect.poll(() => session.result(id)?.answers[0].text).toBe("Delete a and b tonight");
  });

  test("a request that does not load says so, and has a way back", async () => {
    const box = machine();
    box.session().ask(NAME);
    const page = await phone((await serve(box)).link);
    await page.route("**/sync", () => {});
    await row(page, NAME.question).tap();
    await page.getByRole("heading", { name: "Opening…" }).waitFor();
    await button(page, "Back to the inbox").tap();
    await row(page, NAME.question).waitFor();
  });

  test("a page that slept through another's answer says what was sent, and keeps its own text", async () => {
    const { session, id, page } = await typing("led");
    await page.context().setOffline(true);
    await ownAnswer(page).fill("led astray");
    await session.store.submit(id, { intent: "send", via: "terminal" });
    await page.context().setOffline(false);
    await shows(heading(page), "Answer sent from the terminal");
    await shows(page.getByRole("region", { name: "Not sent" }), "led astray");
    expect(session.result(id).answers[0].text).toBe("led");
  });

  test("an answer whose reply is lost is never called unsent, and is this phone's own after a restart", async () => {
    const { box, served, session, page } = await typing("ledger");
    await page.route("**/submit", async (route) => {
      await page.route("**/sync", (each) => each.abort());
      await route.fetch();
      await route.abort();
    });
    for (const _ of ["first", "second"]) {
      // A second tap this soon would count as a double tap. Each try replaces the last one's message.
      const earlier = await page.$(".notice.error");
      await button(page, "Submit").click();
      await earlier?.waitForElementState("hidden");
      await shows(alert(page), "Whether it was sent will show here");
      expect(await alert(page).innerText()).not.toContain("Nothing was sent");
    }
    await served.stop("SIGTERM");
    await serve(box, ["--port", served.port]);
    await page.unrouteAll();
    await expect.poll(() => heading(page).innerText()).toBe("Answer sent");
    expect(session.branch.filter(({ data }) => data.op === "settled")).toHaveLength(1);
    await button(page, "Back to the inbox").tap();
    await page.reload();
    await shows(row(page, NAME.question), "Sent");
  });

  test("a Submit that never arrived says so once the server is back", async () => {
    const { session, id, page } = await typing("ledger");
    await page.route("**/submit", (route) => route.abort());
    await button(page, "Submit").tap();
    await shows(alert(page), "It did not arrive");
    expect(session.result(id)).toBeUndefined();
  });

  test("an answer that the server has forgotten is never called unsent", async () => {
    const { box, served, page } = await typing("ledger");
    const asleep = await phone(`${served.local}#pair=${await newCode(box)}`);
    await openRequest(asleep, NAME.question);
    await asleep.context().setOffline(true);
    await button(page, "Submit").tap();
    await shows(heading(page), "Answer sent");
    await served.stop("SIGTERM");
    for (const name of box.files(".done")) rmSync(join(box.folder, name));
    await serve(box, ["--port", served.port]);
    // A page sends one message at a time, so the second shows that it has taken the first reply.
    for (const _ of ["first", "second"]) await page.waitForResponse("**/sync");
    expect(await heading(page).innerText()).toBe("Answer sent");
    await asleep.context().setOffline(false);
    await shows(asleep.getByRole("main"), "Whether it was sent is not known\nledger");
  });
});

describe("a queued answer", () => {
  async function queued(call, enter) {
    const box = machine();
    const away = box.session();
    const id = away.ask(call);
    await away.publisher.close();
    const page = await phone((await serve(box)).link);
    await openRequest(page, call.question);
    await enter(page);
    await button(page, "Submit").tap();
    await shows(heading(page), "Answer queued");
    const resumed = () => box.session({ branch: away.branch }).result(id);
    return { box, page, resumed };
  }
  async function takeBack(page) {
    await button(page, "Take back or change").tap();
    await page.waitForSelector("html[data-armed] #submit");
  }

  test("is taken back with its draft, and the agent hears only the changed one", async () => {
    const { page, resumed } = await queued(NAME, (page) => ownAnswer(page).fill("ledger"));
    await expectAccessible(page);
    await takeBack(page);
    expect(await ownAnswer(page).inputValue()).toBe("ledger");
    await ownAnswer(page).fill("journal");
    await button(page, "Submit").tap();
    await shows(heading(page), "Answer queued");
    expect(resumed().answers[0].text).toBe("journal");
  });

  test("that the agent takes while the phone is offline says that it was too late", async () => {
    const { page, resumed } = await queued(NAME, (page) => ownAnswer(page).fill("ledger"));
    await page.context().setOffline(true);
    await button(page, "Take back or change").tap();
    await shows(alert(page), "may still be queued");
    expect(resumed().answers[0].text).toBe("ledger");
    await page.context().setOffline(false);
    await shows(alert(page), "It was too late to take it back.");
  });

  test("whose secret has expired says so, and is not queued again without it", async () => {
    const field = (page) => page.getByLabel("Secret", { exact: true });
    const { box, page, resumed } = await queued(SECRET, (page) => field(page).fill("hunter2"));
    await button(page, "Back to the inbox").tap();
    for (const name of readdirSync(join(box.data, "secrets")))
      rmSync(join(box.data, "secrets", name), { recursive: true });
    await shows(row(page, SECRET.question), "Secret expired");
    await row(page, SECRET.question).tap();
    await shows(page.getByRole("main"), "Its secret has expired");
    await takeBack(page);
    expect(await field(page).getAttribute("placeholder")).toBe("Expired. Enter it again.");
    await button(page, "Submit").tap();
    await shows(alert(page), "The secret has expired");
    await field(page).fill("hunter3");
    // A second tap this soon would count as a double tap.
    await button(page, "Submit").click();
    await shows(heading(page), "Answer queued");
    expect(readFileSync(resumed().answers[0].secret, "utf8")).toBe("hunter3");
  });
});

describe("a secret", () => {
  test("that is typed gets a warning before Back, and is still there afterwards", async () => {
    const box = machine();
    box.session().ask(SECRET);
    const page = await phone((await serve(box)).link);
    await openRequest(page, SECRET.question);
    await page.getByLabel("Secret", { exact: true }).fill("hunter2");
    await button(page, "Later").tap();
    await shows(alert(page), "The secret is not saved");
    await page.goBack();
    await shows(row(page, SECRET.question), "Your secret is not saved");
    await expectAccessible(page);
    await openRequest(page, SECRET.question);
    expect(await page.getByLabel("Secret", { exact: true }).inputValue()).toBe("hunter2");
  });
});

describe("ways in", () => {
  /** Answers with a text and a picture, and then turns to a secret. */
  async function answerOn(box, page) {
    const session = box.session();
    const ids = [session.ask(NAME), session.ask(SECRET)];
    await openRequest(page, NAME.question);
    await ownAnswer(page).fill("ledger");
    await page.locator("input[type=file]").first().setInputFiles({ name: "a.png", mimeType: "image/png", buffer: PNG });
    await expect.poll(() => session.store.get(ids[0]).draft.answers[0].images).toHaveLength(1);
    await page.reload();
    await page.waitForFunction(() => document.querySelector("html[data-armed] main img")?.naturalWidth === 1);
    await button(page, "Submit").tap();
    await button(page, "Back to the inbox").tap();
    const [{ text, images }] = session.result(ids[0]).answers;
    expect([text, readFileSync(images[0])]).toEqual(["ledger", PNG]);
    await openRequest(page, SECRET.question);
    return () => session.result(ids[1]);
  }

  async function expectNoSecret(page) {
    expect(await page.evaluate(() => isSecureContext)).toBe(false);
    await shows(page.getByRole("main"), "Enter it on the agent's machine");
    expect(await page.getByLabel("Secret", { exact: true }).count()).toBe(0);
  }

  async function freePort() {
    const server = createPlainServer();
    await once(server.listen(0, "127.0.0.1"), "listening");
    const { port } = server.address();
    await once(server.close(), "close");
    return String(port);
  }

  test("plain HTTP under a made-up name takes all but a secret", async () => {
    const [box, port] = [machine(), await freePort()];
    const served = await serve(box, ["--port", port, "--url", `http://lan.test:${port}`]);
    const page = await phone(served.link);
    await answerOn(box, page);
    await expectNoSecret(page);
    expect(served.output.stderr).toContain("not encrypted");
  });

  function passOn(port, incoming, response) {
    const { method, url: path, headers } = incoming;
    const onward = request({ host: "127.0.0.1", port, method, path, headers });
    onward.on("response", (reply) => reply.pipe(response.writeHead(reply.statusCode, reply.headers)));
    onward.on("error", () => (response.headersSent ? response.destroy() : response.writeHead(502).end("Bad Gateway")));
    response.on("close", () => onward.destroy());
    incoming.pipe(onward);
  }

  test("a proxy's limit is named, and so is the --url that `serve` was started without", async () => {
    const box = machine();
    box.session().ask(NAME);
    const proxy = createHttpServer((incoming, response) => {
      if (incoming.url.startsWith("/picture")) return void response.writeHead(413).end("Too Large");
      Object.assign(incoming.headers, { host: `127.0.0.1:${served.port}`, upgrade: "" });
      passOn(served.port, incoming, response);
    });
    await once(proxy.listen(0, "127.0.0.1"), "listening");
    onTestFinished(() => proxy.close().closeAllConnections());
    const url = `http://localhost:${proxy.address().port}`;
    const served = await serve(box, ["--url", url]);
    const page = await phone(served.link);
    await openRequest(page, NAME.question);
    await attach(page);
    await shows(page.locator("body"), "The proxy refuses this much. In nginx, set client_max_body_size 0.");
    await served.stop("SIGTERM");
    await serve(box, ["--port", served.port]);
    await shows(alert(page), `Run ask-anywhere serve with --url ${url}.`);
  });

  test("a TLS proxy takes a secret too, and its own error page counts as no connection", async () => {
    const box = machine();
    const [key, cert] = ["key.pem", "cert.pem"].map((name) => join(box.agentDir, name));
    const selfSigned = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=box.test".split(" ");
    execFileSync("openssl", [...selfSigned, "-keyout", key, "-out", cert], { stdio: "ignore" });
    const proxy = createServer({ key: readFileSync(key), cert: readFileSync(cert) }, (incoming, response) =>
      passOn(served.port, incoming, response),
    );
    await once(proxy.listen(0, "127.0.0.1"), "listening");
    onTestFinished(() => proxy.close().closeAllConnections());
    const url = ["--url", `https://box.test:${proxy.address().port}`];
    const served = await serve(box, url);
    const page = await phone(served.link, { ignoreHTTPSErrors: true });
    const result = await answerOn(box, page);
    await page.getByLabel("Secret", { exact: true }).fill("hunter2!");

    await served.stop("SIGKILL");
    await shows(alert(page), "cannot be reached");
    expect(JSON.stringify(await page.context().storageState())).not.toContain("hunter2");
    await serve(box, [...url, "--port", served.port]);
    await expect.poll(() => alert(page).innerText()).toBe("");
    await button(page, "Submit").tap();
    expect(readFileSync((await until(result)).answers[0].secret, "utf8")).toBe("hunter2!");
  });

  test.runIf(process.platform === "linux")(
    "--lan, in a network namespace, is reached by the machine's address",
    async () => {
      const box = machine();
      const holder = spawn("unshare", ["-rn", "sh", "-c", "ip link set lo up && echo ready && exec cat"]);
      onTestFinished(() => void holder.kill());
      const [said] = await Promise.race([once(holder.stdout, "data"), once(holder.stderr, "data")]);
      expect(String(said)).toBe("ready\n");
      const inside = ["nsenter", "-t", String(holder.pid), "-U", "-n", "--preserve-credentials"];
      const options = { program: [...inside, process.execPath, BIN] };
      await expect(serve(box, ["--lan"], options)).rejects.toThrow("this machine is on none");
      const network = `ip link add docker0 type veth peer name wlan0 && ip addr add 10.78.0.1/24 dev docker0
      ip addr add 10.77.0.1/24 dev wlan0 && ip link set docker0 up && ip link set wlan0 up`;
      execFileSync(inside[0], [...inside.slice(1), "sh", "-ec", network]);
      const executablePath = join(box.agentDir, "chromium");
      const found = "$(command -v chromium || command -v chromium-browser || command -v google-chrome)";
      writeFileSync(executablePath, `#!/bin/sh\nexec ${inside.join(" ")} "${found}" "$@"\n`, { mode: 0o755 });
      const browser = await launchChromium({ executablePath, args: NO_NETWORK });
      onTestFinished(() => browser.close());

      const closed = await serve(box, [], options);
      await expect(phoneOn(browser, `http://10.77.0.1:${closed.port}/`)).rejects.toThrow("CONNECTION_REFUSED");
      await closed.stop("SIGTERM");
      const served = await serve(box, ["--lan"], options);
      expect(served.address).toBe(`http://10.77.0.1:${served.port}/`);
      const page = await phoneOn(browser, served.link);
      await answerOn(box, page);
      await expectNoSecret(page);
      expect(served.output.stderr).toContain("not encrypted");
      await shows((await phoneOn(browser, `http://other.test:${served.port}/`)).locator("body"), "not served as");
    },
  );
});
