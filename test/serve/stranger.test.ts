// Another program takes the port of a page that is still open.
import { hash } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";
import { expect, onTestFinished, test } from "vitest";
import { fence } from "../../src/core/document/fence.ts";
import { stage } from "../support/browser.ts";
import { machine } from "../support/inbox.ts";
import { armed, button, NAME } from "../window/rig.ts";
import { openRequest, ownAnswer, serve, shows, usePhones } from "./rig.ts";

const phone = usePhones();
const CALL = { title: "Set-up", questions: [NAME, { question: "Which key?", secret: true }] };

/** Records all that it gets, and answers as a server of another build would. */
async function stranger(port, proofFor) {
  const heard = [];
  const note = ({ url, headers }, body = "") => heard.push({ url, all: JSON.stringify([url, headers, body]) });
  const server = createServer(async (request, response) => {
    const body = await text(request);
    note(request, body);
    response.setHeader("x-ask-anywhere", "another").end(JSON.stringify({ proof: proofFor(body) }));
  });
  server.on("upgrade", (request, socket) => socket.end(String(note(request))));
  await once(server.listen(Number(port), "127.0.0.1"), "listening");
  const stop = () => server.close().closeAllConnections();
  onTestFinished(stop);
  return { heard, stop };
}

/** The server has stopped. Types, submits and leaves, and resolves once the stranger has gone again. */
async function expectNothingHeard(page, port, token) {
  await shows(page.getByRole("alert"), "cannot be reached");
  const { heard, stop } = await stranger(port, (body) => body && JSON.parse(body).name);
  await ownAnswer(page).fill("ledger");
  await page.getByLabel("Secret", { exact: true }).fill("hunter2");
  await button(page, "Submit").click();
  await shows(page.locator(".notice.error"), "reached");
  await page.evaluate(() => dispatchEvent(new Event("pagehide")));
  const before = heard.length;
  await expect.poll(() => heard.length).toBeGreaterThan(before + 1);
  stop();
  expect(new Set(heard.map(({ url }) => url))).toEqual(new Set(["/proof"]));
  expect(heard.map(({ all }) => all).join()).not.toMatch(RegExp(`${token}|${hash("sha256", token)}|ledger|hunter2`));
}

async function openOnPhone(call = CALL, prepare = async (_page) => {}) {
  const box = machine();
  const session = box.session();
  const id = session.ask(call);
  const served = await serve(box);
  const page = await phone(served.link);
  await openRequest(page, "Open");
  await prepare(page);
  await served.stop("SIGKILL");
  await shows(page.getByRole("alert"), "cannot be reached");
  return { box, page, port: served.port, sharedText: () => session.store.get(id).draft.answers[0].text };
}

test("the inbox's page gives it nothing, and goes on when `serve` is back", async () => {
  const { box, page, port, sharedText } = await openOnPhone();
  const token = await page.evaluate(() => JSON.parse(localStorage["ask-anywhere 1 token"]));
  await expectNothingHeard(page, port, token);
  await serve(box, ["--port", port]);
  await expect.poll(sharedText).toBe("ledger");
});

test("the window gives it nothing, and goes on when the agent is back", async () => {
  const first = stage();
  const { store, places } = first.host;
  const second = stage({}, { store, places });
  onTestFinished(() => void [first.stop(), second.stop()]);
  const id = first.ask(CALL);
  const { href, port, pathname } = new URL(await first.open(id));
  const page = await phone(href);
  await armed(page);
  first.surface.dispose();
  await expectNothingHeard(page, port, pathname.slice(1, -1));
  await second.surface.resume(id);
  await expect.poll(() => store.get(id).draft.answers[0].text).toBe("ledger");
});

test("it cannot have its own page loaded by saying that the browser is not paired", async () => {
  const { page, port } = await openOnPhone();
  const { heard } = await stranger(port, () => null);
  await page.getByRole("heading", { name: "Pair this browser" }).waitFor();
  expect(new Set(heard.map(({ url }) => url))).toEqual(new Set(["/proof"]));
});

test("no code is loaded from it, and code that the browser has goes on working", async () => {
  const options = [
    { label: "Read", preview: fence("SELECT 1", "sql") },
    { label: "Drop", preview: fence("DROP TABLE a", "sql") },
    { label: "Draw", preview: fence("flowchart LR\nA --> B", "mermaid") },
  ];
  async function expectColours(page, label, keyword) {
    await button(page, `Preview ${label}`).tap();
    await page.locator(".hljs-keyword", { hasText: keyword }).waitFor();
  }
  const { page, port } = await openOnPhone({ ...NAME, options }, (each) => expectColours(each, "Read", "SELECT"));
  const { heard } = await stranger(port, () => "");
  await expectColours(page, "Drop", "DROP");
  await button(page, "Preview Draw").tap();
  await shows(page.locator(".broken"), "cannot be reached");
  expect(new Set(heard.map(({ url }) => url))).toEqual(new Set(["/proof"]));
});
