// The page's server, spoken to without a browser.
import { once } from "node:events";
import { request } from "node:http";
import { connect } from "node:net";
import * as fc from "fast-check";
import { afterAll, describe, expect, onTestFinished, test } from "vitest";
import { isPicks, isRow } from "../../src/core/draft.ts";
import { MAX_EDITS, MAX_PAGES } from "../../src/ui/web/server/channel.ts";
import { MAX_MESSAGE_BYTES } from "../../src/ui/web/server/exchange.ts";
import { stage } from "../support/browser.ts";
import { memoryStore } from "../support/store.ts";
import { CHECKS, DATABASE, NAME, PNG } from "./rig.ts";

const { store, branch } = memoryStore();
const world = stage({}, { store });
afterAll(() => world.stop());

const textEdit = (text, n = 1) => ({ n, edit: { type: "text", q: 2, text } });
const message = (...edits) => ({ client: "c", edits });

async function serve() {
  const id = world.ask({ questions: [DATABASE, CHECKS, NAME] });
  const { port, origin, pathname } = new URL(await world.open(id));
  /** Starts a request. A header that is null is left out, and a path from the root has no token added. */
  function start(method, path, headers) {
    const all = Object.entries({ origin, ...headers }).filter(([, value]) => value !== null);
    const target = path.startsWith("/") ? path : pathname + path;
    return request({ host: "127.0.0.1", port, method, path: target, headers: Object.fromEntries(all), agent: false });
  }
  async function reply(sent) {
    const [response] = await once(sent, "response");
    const text = Buffer.concat(await response.toArray()).toString();
    sent.on("error", () => {}).destroy();
    return { status: response.statusCode, headers: response.headers, text };
  }
  const encode = (body) => (typeof body === "string" || Buffer.isBuffer(body) ? body : JSON.stringify(body));
  return {
    id,
    port,
    token: pathname.slice(1, -1),
    start,
    reply,
    get: (path, headers) => reply(start("GET", path, headers).end()),
    post: (path, body, headers) => reply(start("POST", path, headers).end(encode(body))),
    draft: () => store.get(id).draft,
  };
}

describe("who may ask", () => {
  test("each request has its own token, on loopback, and it is never stored", async () => {
    const [first, second] = [await serve(), await serve()];
    expect(world.surface.status(first.id).address).toMatch(/^http:\/\/127\.0\.0\.1:\d+\/[0-9a-f]{32}\/$/);
    expect(first.token).not.toBe(second.token);
    const skips = ["picks", "picks"].map((type, q) => ({ n: q + 1, edit: { type, q, picks: [0] } }));
    await first.post("edits", { ...message(...skips, textEdit("x", 3)), intent: "send" });
    expect([world.result(first.id).status, world.result(second.id)]).toEqual(["answered", undefined]);
    expect(JSON.stringify([branch, world.result(first.id)])).not.toContain(first.token);
    expect((await first.post("edits", message(textEdit("late", 4)))).status).toBe(410);
  });

  test("nothing is served without the token", async () => {
    const { get, token } = await serve();
    const near = `${token.slice(0, -1)}${token.endsWith("0") ? "1" : "0"}`;
    const paths = ["/", "/state", "//state", `/${near}/`, `/${token.slice(1)}/state`, `/${near}/assets/page/main.js`];
    for (const path of [...paths, "assets/../../../package.json", "assets/page/../../index.ts", "assets/constructor/x"])
      expect([path, (await get(path)).status]).toEqual([path, 404]);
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
  ])("a message with the headers %j gets %i", async (headers, status) => {
    const { post, draft } = await serve();
    expect((await post("edits", message(textEdit("x")), headers)).status).toBe(status);
    expect(draft().answers[2].text).toBe(status === 200 ? "x" : "");
  });
});

describe("what may be sent", () => {
  test.each([
    ["edits", "{", "not JSON"],
    ["edits", [], "not an object"],
    ["edits", { edits: [] }, "names no client"],
    ["edits", { client: "c" }, "no list of edits"],
    ["edits", { ...message(textEdit("x")), intent: "assumed" }, "intent is not known"],
    ["edits", message(textEdit("x"), { n: 2, edit: { type: "picks", q: 0, picks: [0, 1] } }), "does not fit"],
    ["edits", message({ n: 1, edit: { type: "images", q: 0, images: ["a.png"] } }), "does not fit"],
    ["setting", { key: "surface", value: "window" }, "cannot change this setting"],
    ["setting", { key: "window.zoom", value: 9000 }, "from 50 to 250"],
    ["link", { url: "file:///tmp/a.html" }, "Only web and mail links"],
    ["image?q=3", "x", "no such question"],
  ])("%s refuses %j, and changes nothing", async (path, body, cause) => {
    const { post, draft } = await serve();
    const before = draft();
    expect(await post(path, body)).toMatchObject({ status: 400, text: expect.stringContaining(cause) });
    expect(draft()).toBe(before);
  });

  test("a repeated or overtaken edit is not applied, and terminal escapes are removed", async () => {
    const { post, draft } = await serve();
    await post("edits", message(textEdit("new\x1b[2J", 2)));
    await post("edits", message(textEdit("old", 1), textEdit("again", 2)));
    expect(draft().answers[2].text).toBe("new");
  });

  test("no file can be named, to attach or to read", async () => {
    const { get, post, draft } = await serve();
    const answer = { ...draft().answers[0], images: [import.meta.filename] };
    await post("edits", message({ n: 1, edit: { type: "restore", q: 0, answer } }));
    expect(draft().answers[0].images).toEqual([]);
    expect((await get(`image?path=${import.meta.filename}`)).status).toBe(404);
  });

  test("a body over the limit is refused before it ends, with or without a length", async () => {
    const { start, reply, get } = await serve();
    const declared = start("POST", "image?q=0", { "content-length": 2 ** 31 });
    declared.flushHeaders();
    expect(await reply(declared)).toMatchObject({ status: 413, text: "The picture is over the limit of 20 MB." });
    const endless = start("POST", "edits", { connection: "keep-alive" });
    endless.write(Buffer.alloc(MAX_MESSAGE_BYTES + 1));
    expect(await reply(endless)).toMatchObject({ status: 413, text: "The message is over the limit of 16 MB." });
    expect((await get("state")).status).toBe(200);
  });

  test("unfinished bodies share one allowance of memory, which comes back", async () => {
    const { start, reply, post } = await serve();
    const body = Buffer.alloc(MAX_MESSAGE_BYTES - 1, " ");
    const uploads = Array.from({ length: 5 }, () => start("POST", "edits", { connection: "keep-alive" }));
    for (const upload of uploads) upload.write(body);
    expect(await Promise.any(uploads.map(reply))).toMatchObject({ status: 503 });
    for (const upload of uploads) upload.destroy();
    await expect.poll(async () => (await post("edits", body)).text).toBe("The message is not JSON.");
  });

  test("edits, pictures and pages have their limits", async () => {
    const { post, get, start } = await serve();
    const edits = Array.from({ length: MAX_EDITS + 1 }, (_, index) => textEdit("x", index + 1));
    expect((await post("edits", message(...edits))).status).toBe(413);
    const pictures = Array.from({ length: 11 }, (_, index) => post("image?q=0", Buffer.from([...PNG, index])));
    expect((await Promise.all(pictures)).filter(({ status }) => status !== 200)).toMatchObject([{ status: 413 }]);
    for (let count = 0; count < MAX_PAGES; count++) {
      const [stream] = await once(start("GET", "events?client=c").end(), "response");
      onTestFinished(() => stream.destroy());
    }
    expect((await get("events?client=c")).status).toBe(429);
  });
});

describe("seeded fuzz", () => {
  const mostly = (usual) => fc.oneof({ arbitrary: usual, weight: 9 }, { arbitrary: fc.jsonValue(), weight: 1 });
  const small = mostly(fc.constantFrom(0, 0, 1, 1, 2, 2, 3, -1));
  const edit = fc.record(
    {
      type: mostly(fc.constantFrom(..."picks text images confirm skip note askBack focus restore".split(" "))),
      q: fc.option(small, { nil: undefined }),
      row: small,
      picks: mostly(fc.array(small, { maxLength: 2 })),
      text: mostly(fc.string({ unit: "binary" })),
      skipped: mostly(fc.boolean()),
    },
    { requiredKeys: ["type", "q", "text", "picks"] },
  );
  const body = fc.record({
    client: mostly(fc.stringMatching(/^[a-z]{6}$/)),
    edits: mostly(fc.array(mostly(fc.record({ n: mostly(fc.nat()), edit })), { minLength: 1, maxLength: 2 })),
    key: mostly(fc.constantFrom("window.zoom", "window.theme", "__proto__")),
    value: fc.jsonValue(),
  });

  test("any message is taken or refused with a reason, and the draft stays valid", async () => {
    const { id, post, draft } = await serve();
    const [seen, drafts] = [new Set(), new Set()];
    const path = fc.constantFrom("edits", "edits", "edits", "edits", "setting", "image?q=1", "remove-image?q=x", "x");
    const property = fc.asyncProperty(path, mostly(body), async (target, value) => {
      const { status, text } = await post(target, JSON.stringify(value));
      seen.add(status);
      drafts.add(JSON.stringify(draft()));
      expect(text).toMatch(status === 200 ? /^\{/ : /^.{10,300}$/);
      for (const [q, question] of store.get(id).request.questions.entries()) {
        const { picks, row, text: own, images } = draft().answers[q];
        expect([isPicks(question, picks ?? []), isRow(question, row ?? 0) || row === null]).toEqual([true, true]);
        expect([typeof own, images]).toEqual(["string", []]);
      }
    });
    await fc.assert(property, { seed: 5, numRuns: 600 });
    expect([...seen].sort()).toEqual([200, 400, 404, 422]);
    expect(drafts.size).toBeGreaterThan(20);
  });

  test("broken HTTP ends its own connection and no more", async () => {
    const { port, token, get } = await serve();
    const whole = `POST /${token}/edits HTTP/1.1\r\nHost: localhost\r\nOrigin: http://localhost\r\nContent-Length: 25\r\n\r\n{"client":"c","edits":[]}`;
    const cut = fc.nat(whole.length);
    const property = fc.asyncProperty(cut, cut, fc.uint8Array(), async (from, to, noise) => {
      const socket = connect(port, "127.0.0.1").on("error", () => {});
      socket.end(Buffer.concat([Buffer.from(whole.slice(0, from)), noise, Buffer.from(whole.slice(to))]));
      let answer = "";
      await new Promise((resolve) => socket.on("data", (data) => (answer += data)).on("close", resolve));
      expect(answer).not.toMatch(/^HTTP\/1.1 5/m);
    });
    await fc.assert(property, { seed: 5, numRuns: 200 });
    expect((await get("state")).status).toBe(200);
  });
});
