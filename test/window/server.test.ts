// The page's server, spoken to without a browser.
import { once } from "node:events";
import { cpSync, readdirSync, readFileSync, statSync, utimesSync, writeFileSync } from "node:fs";
import { connect } from "node:net";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";
import * as fc from "fast-check";
import { afterAll, describe, expect, onTestFinished, test } from "vitest";
import { withAnswer } from "../../src/core/draft.ts";
import { WORDS } from "../../src/core/words.ts";
import { WindowPlaces } from "../../src/hosts/shared/window-places.ts";
import { MAX_MESSAGE_BYTES } from "../../src/ui/web/server/http-call.ts";
import { stage } from "../support/browser.ts";
import { httpClient } from "../support/http.ts";
import { memoryStore } from "../support/store.ts";
import { fakeBrowser, launch, scratch, setEnv } from "./desktop.ts";
import { DATABASE, NAME, PNG } from "./rig.ts";

const { store, branch, disk } = memoryStore();
const world = stage({}, { store });
afterAll(() => world.stop());

const typed = (draft, text, q = 0) => withAnswer(draft, q, { text });

async function serve(...questions) {
  const id = world.ask({ questions: questions.length > 0 ? questions : [NAME] });
  const address = await world.open(id);
  const http = httpClient(address);
  const token = new URL(address).pathname.slice(1, -1);
  return { ...http, id, token, page: await http.load(), draft: () => store.get(id).draft };
}

describe("who may ask", () => {
  test("each request has its own token, on loopback, and the journal never has it", async () => {
    const [first, second] = [await serve(), await serve()];
    expect(world.surface.status(first.id).address).toMatch(/^http:\/\/127\.0\.0\.1:\d+\/[0-9a-f]{32}\/$/);
    expect(first.token).not.toBe(second.token);
    const message = { id: second.id, intent: "send", draft: typed(first.draft(), "x") };
    await first.page.sync(message.draft);
    await first.post("submit", message);
    expect([world.result(first.id).status, world.result(second.id)]).toEqual(["answered", undefined]);
    expect(JSON.stringify([branch, world.result(first.id)])).not.toContain(first.token);
  });

  test("nothing is served without the token", async () => {
    const { get, post, token } = await serve();
    const near = `${token.slice(0, -1)}${token.endsWith("0") ? "1" : "0"}`;
    const paths = [
      "/",
      "//",
      `/${near}/`,
      `/${token.slice(1)}/`,
      `/${near}/assets/any/rich/highlight.js`,
      `/open/${token}`,
    ];
    for (const path of [...paths, "assets/../../../package.json", "assets/page/../../index.ts", "assets/constructor/x"])
      expect([path, (await get(path)).status]).toEqual([path, 404]);
    for (const route of ["sync", "submit", "take-back", "picture", "secret", "setting", "link", "close"])
      expect([route, (await post(`/${near}/${route}`, {})).status]).toEqual([route, 404]);
    expect([(await post("list")).status, (await post("pair", { code: "x" })).status]).toEqual([404, 404]);
    const { status, headers } = await get("");
    expect([status, headers["cache-control"]]).toEqual([200, "no-store"]);
    expect(headers["content-security-policy"]).toMatch(/default-src 'none'.*frame-ancestors 'none'/);
  });

  test.each([
    [{ host: "other.test", origin: "http://other.test" }, 403],
    [{ host: "localhost.other.test", origin: "http://localhost.other.test" }, 403],
    [{ origin: "http://other.test" }, 403],
    [{ origin: "http://127.0.0.1:1" }, 403],
    [{ origin: "null" }, 403],
    [{ origin: null }, 403],
    [{ host: "localhost:9000", origin: "http://localhost:9000" }, 200],
  ])("a message or a socket with the headers %j gets %i", async (headers, status) => {
    const { post, listen, draft, page } = await serve();
    const socket = await listen("", headers);
    expect(socket.readyState === 1 ? 200 : socket).toBe(status);
    const message = { version: page.version, save: typed(page.draft, "x") };
    expect((await post("sync", message, headers)).status).toBe(status);
    expect(draft().answers[0].text).toBe(status === 200 ? "x" : "");
  });

  test.runIf(process.platform === "linux")("a browser is launched with a link that works once", async () => {
    const visited = fakeBrowser();
    setEnv({ DISPLAY: undefined, WAYLAND_DISPLAY: undefined });
    const { address } = (await launch("browser", NAME)).status();
    await expect.poll(visited).toHaveLength(1);
    const [link] = visited();
    expect(link).not.toContain(new URL(address).pathname.slice(1, -1));
    expect((await fetch(link)).url).toBe(address);
    expect(await (await fetch(link)).text()).toContain("has been used");
  });
});

describe("the shared draft", () => {
  test("the socket tells when the draft, a setting or the outcome changes", async () => {
    const { id, listen, load, draft } = await serve();
    const socket = await listen();
    const after = async (change) => {
      const page = await load();
      await Promise.all([once(socket, "message"), change()]);
      return (await page.sync()).json;
    };
    expect((await after(() => store.edit(id, typed(draft(), "led")))).draft.answers[0].text).toBe("led");
    const restyled = await after(() => world.host.settings.set("window.palette", "rose"));
    expect([restyled.settings["window.palette"], restyled.draft]).toEqual(["rose", undefined]);
    const { end } = await after(() => store.submit(id, { intent: "send", via: "terminal" }));
    expect(end).toEqual({ status: "answered", via: "terminal", delivery: "sent" });
    socket.send("The page has nothing to say here.");
    await once(socket, "close");
  });

  test("a save made from an older draft is not stored, and gets the newer one", async () => {
    const { id, page, draft } = await serve(NAME, { question: "Why?" });
    store.edit(id, typed(draft(), "from the panel", 1));
    const { json } = await page.sync(typed(page.draft, "from the page"));
    expect(draft().answers.map(({ text }) => text)).toEqual(["", "from the panel"]);
    expect(json).toMatchObject({ saved: false, draft: draft() });
  });

  test("a cursor that moved elsewhere holds up no save, and terminal escapes are removed", async () => {
    const { id, page, draft } = await serve();
    store.edit(id, { ...draft(), field: "askBack" });
    const { json } = await page.sync(typed(page.draft, "new\x1b[2J"));
    expect([json.saved, json.draft.answers[0].text, draft().answers[0].text]).toEqual([true, "new", "new"]);
  });

  test("nothing is sent from a page that has not seen the newest entries", async () => {
    const { id, page, draft } = await serve();
    store.edit(id, typed(draft(), "unseen"));
    expect((await page.submit(typed(page.draft, "shown"))).json).toEqual({ state: "refused", message: WORDS.changed });
    expect(world.result(id)).toBeUndefined();
  });

  test("a repeated submission is told that it was sent, and any other that it is too late", async () => {
    const { page } = await serve();
    const states = [];
    for (const [text, intent] of [["x"], ["x"], ["y"], ["x", "cancel"]])
      states.push((await page.submit(typed(page.draft, text), intent)).json.state);
    expect(states).toEqual(["sent", "sent", "refused", "refused"]);
  });

  test("an answer that cannot be saved is refused, and stays open", async () => {
    const { id, page } = await serve();
    disk.isFull = true;
    onTestFinished(() => void Object.assign(disk, { isFull: false }));
    expect((await page.submit(typed(page.draft, "x"))).json.message).toContain("no space left");
    expect(world.result(id)).toBeUndefined();
  });

  test("the page comes with its first update, in which the model's text stays text", async () => {
    const question = "Is </script><script>alert(1)</script> or <!-- safe?";
    const { get } = await serve({ question });
    const [, json] = /id="first">(.*?)<\/script>/s.exec((await get("")).text);
    expect([json.includes("<"), JSON.parse(json).intro.form.questions[0].question]).toEqual([false, question]);
  });

  test("long replies and the page's files are compressed, and a build's files are kept for good", async () => {
    const { get, post } = await serve({ question: "Long? ".repeat(500) });
    const zipped = { "accept-encoding": "gzip" };
    expect(JSON.parse(gunzipSync((await post("sync", {}, zipped)).bytes).toString()).intro).toBeDefined();
    const script = `assets/${(await get("")).headers["x-ask-anywhere"]}/rich/highlight.js`;
    const { headers, bytes } = await get(script, zipped);
    expect([headers["cache-control"], gunzipSync(bytes)]).toEqual([
      expect.stringContaining("immutable"),
      (await get(script)).bytes,
    ]);
    expect((await get(script.replace(headers["x-ask-anywhere"], "older"))).headers["cache-control"]).toBe("no-store");
  });
});

describe("files", () => {
  test("an uploaded picture can be shown and sent", async () => {
    const { id, get, post, page } = await serve();
    const { path } = (await post("picture", PNG)).json;
    expect((await get(`picture?path=${path}`)).bytes).toEqual(PNG);
    await page.submit(withAnswer(page.draft, 0, { images: [path] }));
    expect(world.result(id).answers[0].images).toEqual([path]);
    expect((await post("picture", PNG)).status).toBe(410);
  });

  test("no other file can be named: to attach, to read, or as a secret", async () => {
    const { id, get, post, page, draft } = await serve(NAME, { question: "Key?", secret: true });
    const outside = join(scratch(), "private.png");
    writeFileSync(outside, PNG);
    const { path } = (await post("picture", PNG)).json;
    for (const name of [outside, `${path}/../../../../../../../..${outside}`]) {
      const named = withAnswer(withAnswer(page.draft, 0, { images: [name] }), 1, { secret: name });
      await page.sync(named);
      expect(draft()).toEqual(page.draft);
      expect((await page.submit(named)).json.state).toBe("refused");
      expect((await get(`picture?path=${name}`)).status).toBe(404);
    }
    store.edit(id, withAnswer(draft(), 0, { images: [outside] }));
    expect((await get(`picture?path=${outside}`)).status).toBe(200);
  });

  test("a secret goes into a private file, and only its path anywhere else", async () => {
    const { id, post, page } = await serve({ question: "Key?", secret: true });
    const { path } = (await post("secret", { value: " hunter2\tüß " })).json;
    expect([readFileSync(path, "utf8"), statSync(path).mode & 0o777]).toEqual([" hunter2\tüß ", 0o600]);
    await page.submit(withAnswer(page.draft, 0, { secret: path }));
    expect(world.result(id).answers).toEqual([{ question: "Key?", secret: path }]);
    expect(JSON.stringify(branch)).not.toContain("hunter2");
  });
});

describe("after a restart", () => {
  async function restarted() {
    const data = scratch();
    const start = () => {
      const run = stage({}, { store, places: new WindowPlaces(data) });
      onTestFinished(() => run.stop());
      return run;
    };
    const first = start();
    const id = first.ask(NAME);
    const address = await first.open(id);
    const page = await httpClient(address).load();
    const files = () => readdirSync(join(data, "windows")).map((name) => join(data, "windows", name));
    return { id, address, page, files, first, second: start() };
  }

  test("a request has its old address and version, until it ends", async () => {
    const { id, address, page, files, first, second } = await restarted();
    expect(statSync(files()[0]).mode & 0o777).toBe(0o600);
    first.surface.dispose();
    await second.surface.resume(id);
    expect(second.surface.status(id).address).toBe(address);
    const { json } = await page.sync(typed(page.draft, "meanwhile"));
    expect([json.saved, json.run === page.run]).toEqual([true, false]);
    await page.submit(typed(page.draft, "meanwhile"));
    expect(files()).toEqual([]);
  });

  test("a port that is taken is replaced, and so is the token", async () => {
    const { id, address, second } = await restarted();
    await second.surface.resume(id);
    const moved = await second.open(id);
    for (const part of ["port", "pathname"]) expect(new URL(moved)[part]).not.toBe(new URL(address)[part]);
    expect((await httpClient(moved).load()).intro.form.questions).toHaveLength(1);
  });

  test("a place in format 1 is read, and one that is damaged, newer or a week old is not", () => {
    const data = scratch();
    cpSync(join(import.meta.dirname, "../fixtures/web-format-1"), data, { recursive: true });
    const places = new WindowPlaces(data);
    expect(places.get("k3f9a2")).toEqual({ port: 40123, token: "0123456789abcdef0123456789abcdef" });
    const path = join(data, "windows", readdirSync(join(data, "windows"))[0]);
    const text = readFileSync(path, "utf8");
    utimesSync(path, 1, 1);
    expect(places.get("k3f9a2")).toBeUndefined();
    for (const other of [text.slice(0, 20), JSON.stringify({ ...JSON.parse(text), v: 2 })]) {
      writeFileSync(path, other);
      expect(places.get("k3f9a2")).toBeUndefined();
    }
  });
});

describe("bad input", () => {
  const save = (change) => (page) => ({ version: page.version, save: { ...page.draft, ...change(page.draft) } });
  const submit = (change) => (page) => ({ intent: "send", draft: page.draft, ...change(page.draft) });
  test.each([
    ["sync", "not JSON", () => "{"],
    ["sync", "not an object", () => "3"],
    ["sync", 'no valid "save.note"', save(() => ({ note: 3 }))],
    ["sync", "does not fit", save((draft) => withAnswer(draft, 0, { picks: [0, 1] }))],
    ["sync", "does not fit", save(() => ({ unmerged: [{ part: "note", q: 7, text: "x" }] }))],
    ["submit", 'no valid "intent"', submit(() => ({ intent: "assumed" }))],
    ["submit", "does not fit", submit((draft) => ({ draft: withAnswer(draft, 0, { picks: [9] }) }))],
    ["setting", 'no valid "key"', () => ({ key: "notifyCommand", value: "x" })],
    ["setting", 'no valid "key"', () => ({ key: "keys.note", value: "f2" })],
    ["setting", "from 50 to 250", () => ({ key: "window.zoom", value: 9000 })],
    ["link", "Only web and mail links", () => ({ url: "file:///tmp/a.html" })],
    ["take-back", WORDS.notQueued, () => ({})],
    ["secret", "No secret was asked for", () => ({ value: "x" })],
    ["picture", "not a PNG", () => "x"],
  ])("%s says %s, and changes nothing", async (path, cause, body) => {
    const { post, draft, page, id } = await serve(DATABASE);
    const before = draft();
    const status = { picture: 422, "take-back": 409 }[path] ?? 400;
    expect(await post(path, body(page))).toMatchObject({ status, text: expect.stringContaining(cause) });
    expect([draft() === before, world.result(id)]).toEqual([true, undefined]);
  });

  test("a body over the limit is refused before it ends, with or without a length", async () => {
    const { start, reply, get } = await serve();
    const declared = start("POST", "picture", { "content-length": 2 ** 31 });
    declared.flushHeaders();
    expect(await reply(declared)).toMatchObject({ status: 413, text: "The picture is over the limit of 20 MB." });
    const endless = start("POST", "sync", { connection: "keep-alive" });
    endless.write(Buffer.alloc(MAX_MESSAGE_BYTES + 1));
    expect(await reply(endless)).toMatchObject({ status: 413, text: "The message is over the limit of 16 MB." });
    expect((await get("")).status).toBe(200);
  });

  test("unfinished bodies share one allowance of memory, which comes back", async () => {
    const { start, reply, post } = await serve();
    const body = Buffer.alloc(MAX_MESSAGE_BYTES - 1, " ");
    const uploads = Array.from({ length: 5 }, () => start("POST", "sync", { connection: "keep-alive" }));
    for (const upload of uploads) upload.write(body);
    expect(await Promise.any(uploads.map(reply))).toMatchObject({ status: 503 });
    for (const upload of uploads) upload.destroy();
    await expect.poll(async () => (await post("sync", body)).text).toBe("The message is not JSON.");
  });

  test("broken HTTP ends its own connection and no more", async () => {
    const { port, token, get } = await serve();
    const whole = `POST /${token}/sync HTTP/1.1\r\nHost: localhost\r\nOrigin: http://localhost\r\nContent-Length: 14\r\n\r\n{"client":"c"}`;
    const cut = fc.nat(whole.length);
    const property = fc.asyncProperty(cut, cut, fc.uint8Array(), async (from, to, noise) => {
      const socket = connect(Number(port), "127.0.0.1").on("error", () => {});
      socket.end(Buffer.concat([Buffer.from(whole.slice(0, from)), noise, Buffer.from(whole.slice(to))]));
      let answer = "";
      await new Promise((resolve) => socket.on("data", (data) => (answer += data)).on("close", resolve));
      expect(answer).not.toMatch(/^HTTP\/1.1 5/m);
    });
    await fc.assert(property, { seed: 5, numRuns: 200 });
    expect((await get("")).status).toBe(200);
  });
});
