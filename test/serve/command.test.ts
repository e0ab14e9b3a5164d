// `serve`, `pair` and `devices`, and who gets in, without a browser.
import { once } from "node:events";
import { cpSync, readdirSync, readFileSync, statSync, utimesSync, writeFileSync } from "node:fs";
import { createServer } from "node:net";
import { join } from "node:path";
import jsQR from "jsqr";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { withAnswer } from "../../src/core/draft.ts";
import { Pairing } from "../../src/inbox/page/pairing.ts";
import { pageAddress } from "../../src/inbox/ring/address.ts";
import { httpClient } from "../support/http.ts";
import { DATABASE, machine, until } from "../support/inbox.ts";
import { PNG } from "../window/rig.ts";
import { LINK, makeUnreadable, newCode, pairedClient, serve } from "./rig.ts";

const SECRET = { question: "Which key?", secret: true };
const filesIn = (folder) =>
  readdirSync(folder, { recursive: true, encoding: "utf8" })
    .map((name) => join(folder, name))
    .filter((path) => statSync(path).isFile());
const entriesOf = async (client) => (await client.post("list")).json.entries;
const firstId = async (client) => (await until(async () => (await entriesOf(client))[0])).id;

/** Reads a QR code off a terminal's text, as a camera would see it on black. */
function scan(text) {
  const rows = text.split("\n").filter((line) => /^[█▀▄ ]+$/.test(line));
  const scale = 4;
  const [width, height] = [rows[0].length * scale, rows.length * 2 * scale];
  const pixels = Uint8ClampedArray.from({ length: width * height * 4 }, (_, index) => {
    const [x, y] = [(index >> 2) % width, (index >> 2) / width].map((each) => Math.floor(each / scale));
    return (y % 2 ? "█▄" : "█▀").includes(rows[y >> 1][x]) ? 255 : 0;
  });
  return jsQR(pixels, width, height, { inversionAttempts: "dontInvert" })?.data;
}

describe("the command", () => {
  test("prints a link as text and as a QR code, and `pair` prints another", async () => {
    const box = machine();
    const served = await serve(box, ["--url", "Laptop.tail1234.test"]);
    expect(served.address).toBe("https://laptop.tail1234.test/");
    expect([scan(served.output.stdout), served.output.stderr]).toEqual([served.link, ""]);
    const { stdout } = await box.run("pair");
    expect(scan(stdout)).toBe(LINK.exec(stdout)[0]);
    expect([LINK.exec(stdout)[1], LINK.exec(stdout)[2] === served.code]).toEqual([served.address, false]);
    expect(pageAddress(box.data, "k3f9a2")).toBe(`${served.address}#request=k3f9a2`);
  });

  test("a second one says where the first is, and a killed one is in nobody's way", async () => {
    const box = machine();
    const first = await serve(box);
    expect(await box.run("serve", "--port", "0")).toMatchObject({
      code: 1,
      stderr: expect.stringContaining(`already being served, at ${first.local}`),
    });
    await first.stop("SIGKILL");
    expect(await box.run("pair")).toMatchObject({ code: 1, stderr: expect.stringContaining("not being served") });
    expect((await (await serve(box, ["--port", first.port])).stop("SIGINT")).code).toBe(0);
  });

  test("a port in use is named", async () => {
    const other = createServer();
    await once(other.listen(0, "127.0.0.1"), "listening");
    onTestFinished(() => void other.close());
    const { port } = other.address();
    expect(await machine().run("serve", "--port", String(port))).toMatchObject({
      code: 1,
      stderr: `ask-anywhere: Port ${port} is in use by another program. Choose another with --port.\n`,
    });
  });

  test.each([
    [["serve", "--port", "80a"], 2, "--port must be a number"],
    [["serve", "--port", "65536"], 2, "--port must be a number"],
    [["serve", "--url", "ftp://a.test"], 2, "--url must be an address"],
    [["serve", "--url", ""], 2, "--url must be an address"],
    [["serve", "--url", "https://a.test/inbox"], 2, "nothing but a host: https://a.test"],
    [["devices", "revoke"], 2, "Name the device"],
    [["devices", "forget", "x"], 2, 'Unexpected argument "forget"'],
    [["devices", "revoke", "x"], 1, 'No device is named "x"'],
  ])("%j is refused with its cause", async (args, code, cause) => {
    expect(await machine().run(...args)).toMatchObject({ code, stderr: expect.stringContaining(cause) });
  });
});

describe("pairing", () => {
  test("a code works once, however it is typed, and only hashes are stored", async () => {
    const box = machine();
    const served = await serve(box);
    const stored = () =>
      filesIn(box.data)
        .map((path) => path + readFileSync(path, "utf8"))
        .join();
    expect(stored()).not.toContain(served.code.replaceAll("-", ""));
    const { post } = httpClient(served.local);
    const typed = ` ${served.code.toLowerCase().replaceAll("-", " ").replaceAll("0", "o").replaceAll("1", "l")}\n`;
    const replies = await Promise.all([post("pair", { code: typed }), post("pair", { code: typed })]);
    expect(replies.map(({ status }) => status).sort()).toEqual([200, 403]);
    const { token } = replies.find(({ json }) => json).json;
    expect(stored() + served.output.stdout).not.toContain(token);
    expect(filesIn(box.data).filter((path) => statSync(path).mode & 0o077)).toEqual([]);
  });

  test("a code lasts five minutes", () => {
    const pairing = new Pairing(machine().data);
    vi.useFakeTimers({ toFake: ["Date"] });
    onTestFinished(() => void vi.useRealTimers());
    const [early, late] = [pairing.newCode(), pairing.newCode()];
    vi.setSystemTime(Date.now() + 300_000);
    expect(pairing.claim(early)).toBe(true);
    vi.setSystemTime(Date.now() + 1);
    expect(pairing.claim(late)).toBe(false);
  });

  test("after five wrong codes even a right one waits, and a paired browser goes on", async () => {
    const box = machine();
    const served = await serve(box);
    const paired = await pairedClient(served);
    const { post } = httpClient(served.local);
    const statuses = [];
    for (const code of ["", "x", served.code, "../address", "0000-0000-0000", "x", await newCode(box)])
      statuses.push((await post("pair", { code })).status);
    expect(statuses).toEqual([403, 403, 403, 403, 403, 429, 429]);
    expect((await paired.post("pair", { code: served.code })).json).toEqual({ token: paired.token });
    expect((await paired.post("list")).status).toBe(200);
  });

  test("`devices` lists browsers with their last use, and a revoked one loses even its open socket", async () => {
    const box = machine();
    const served = await serve(box);
    const iphone = { "user-agent": "Mozilla/5.0 (iPhone; CPU iPhone OS 18_0 like Mac OS X) Mobile" };
    const first = await pairedClient(served, iphone);
    const second = await pairedClient({ ...served, code: await newCode(box) }, iphone);
    const lastWeek = new Date(Date.now() - 7 * 86_400_000);
    for (const path of filesIn(join(box.data, "devices"))) utimesSync(path, lastWeek, lastWeek);
    const closed = once(await first.listen(), "close");
    expect((await box.run("devices")).stdout).toMatch(
      /^iphone +paired \d+s ago, last used \d+s ago\niphone-2 .* used 7d ago\n$/,
    );
    expect((await box.run("devices", "revoke", "iPhone")).stdout).toBe("Revoked iphone.\n");
    box.session().ask(DATABASE);
    await closed;
    expect([await first.listen(), (await second.post("list")).status]).toEqual([401, 200]);
  });

  test("a device whose file cannot be read is not called unpaired, and the server goes on", async () => {
    const box = machine();
    const phone = await pairedClient(await serve(box));
    const rung = once(await phone.listen(), "message");
    const mend = makeUnreadable(filesIn(join(box.data, "devices"))[0]);
    box.session().ask(DATABASE);
    expect((await phone.post("list")).status).toBe(500);
    await rung;
    mend();
    expect((await phone.post("list")).status).toBe(200);
  });

  test("codes and devices in format 1 are read, and a damaged or newer device is no device", () => {
    const { data } = machine();
    cpSync(join(import.meta.dirname, "../fixtures/web-format-1"), data, { recursive: true });
    const pairing = new Pairing(data);
    expect([pairing.claim("K7QM-2XPD-9RT0"), pairing.deviceOf("fixture-token")]).toEqual([true, "iphone"]);
    const [{ path, pairedAt }] = pairing.devices();
    expect(pairedAt).toBe("2026-01-02T03:04:05.000Z");
    for (const text of ["{", JSON.stringify({ v: 2, name: "iphone", pairedAt })]) {
      writeFileSync(path, text);
      expect([pairing.deviceOf("fixture-token"), pairing.devices()]).toEqual([undefined, []]);
    }
  });
});

describe("every route", () => {
  async function withRoutes(args = []) {
    const box = machine();
    const session = box.session();
    const asked = session.ask({ questions: [DATABASE, SECRET] });
    const served = await serve(box, args);
    const paired = await pairedClient(served);
    const id = await firstId(paired);
    const { draft, version } = await paired.load(id);
    const { path } = (await paired.post(`picture?id=${id}`, PNG)).json;
    const routes = [
      ["list", {}],
      ["sync", { id, version, save: draft }],
      [`picture?id=${id}&path=${path}`],
      [`picture?id=${id}`, PNG],
      ["secret", { id, value: "x" }],
      ["setting", { key: "window.theme", value: "dark" }],
      ["submit", { id, intent: "cancel", draft }],
    ];
    /** Calls each in turn. */
    async function statuses(headers) {
      const all = [];
      for (const [route, body] of routes) {
        const { status, text } = await (body ? paired.post(route, body, headers) : paired.get(route, headers));
        if (status !== 200) expect(text).not.toMatch(/database|shop/i);
        all.push(status);
      }
      return all;
    }
    const state = () => [filesIn(box.agentDir).sort(), session.store.get(asked)];
    return { box, served, paired, id, statuses, state };
  }
  const all = (status) => Array(7).fill(status);

  test("gives and takes nothing without a paired token, or from another host or origin", async () => {
    const { box, served, paired, statuses, state } = await withRoutes();
    const code = await newCode(box);
    const revoked = await pairedClient({ ...served, code: await newCode(box) });
    await box.run("devices", "revoke", "browser-2");
    const before = state();
    for (const token of ["", "undefined", `${paired.token}x`, code, revoked.token])
      expect(await statuses({ authorization: `Bearer ${token}` })).toEqual(all(401));
    expect(await statuses({ authorization: null, cookie: `token=${paired.token}` })).toEqual(all(401));
    const strangers = [
      { host: "other.test", origin: "http://other.test" },
      { host: "other.test" },
      { origin: "http://other.test" },
      { origin: "http://127.0.0.1:1" },
      { origin: "null" },
    ];
    for (const headers of strangers) {
      expect(await statuses(headers)).toEqual(all(403));
      for (const path of ["", "manifest.json", "assets/any/rich/highlight.js"])
        expect((await paired.get(path, headers)).status).toBe(403);
      expect((await paired.post("pair", { code }, { ...headers, authorization: null })).status).toBe(403);
    }
    expect(state()).toEqual(before);
    expect(await statuses({})).toEqual(all(200));
  });

  test("the shell is all that is open, and the window's own routes are not there", async () => {
    const { served, paired } = await withRoutes();
    const { get } = httpClient(served.local);
    const shell = await get("");
    const links = [...shell.text.matchAll(/(?:href|src)="(\/[^"]+)"/g)].map(([, path]) => path);
    expect(shell.text).not.toMatch(/database|shop/i);
    for (const path of links) expect([path, (await get(path)).status]).toEqual([path, 200]);
    expect(JSON.parse((await get("manifest.json")).text)).toMatchObject({ display: "standalone", start_url: "/" });
    for (const path of ["assets/../../package.json", "assets/any/rich/LICENSES.txt", "list", "address.json"])
      expect((await get(path)).status).toBeGreaterThan(400);
    for (const path of ["link", "close"]) expect((await paired.post(path, { url: "x" })).status).toBe(404);
  });

  test("--url admits exactly that host and origin", async () => {
    const { statuses } = await withRoutes(["--url", "https://box.test"]);
    for (const [host, origin] of [
      ["box.test", "http://box.test"],
      ["box.test:8443", "https://box.test:8443"],
      ["a.box.test", "https://a.box.test"],
      ["box.test.other.test", "https://box.test"],
    ])
      expect([host, await statuses({ host, origin })]).toEqual([host, all(403)]);
    expect(await statuses({ host: "box.test", origin: "https://box.test" })).toEqual(all(200));
  });

  test("a proxy that names loopback as the host is told of the missing --url", async () => {
    const { local, code } = await serve(machine());
    const { status, text } = await httpClient(local, { origin: "https://box.test" }).post("pair", { code });
    expect([status, text]).toEqual([403, expect.stringMatching(/Behind a proxy.* --url/)]);
  });

  test("over plain HTTP from another name, all but the secret is taken", async () => {
    const { box, statuses } = await withRoutes(["--url", "http://box.test"]);
    expect(await statuses({ host: "box.test", origin: "http://box.test" })).toEqual(all(200).with(4, 403));
    expect(readdirSync(box.data)).not.toContain("secrets");
  });

  test("an id that names no request is gone, and a request's second answer is refused", async () => {
    const box = machine();
    const session = box.session();
    const asked = session.ask(DATABASE);
    const paired = await pairedClient(await serve(box));
    for (const id of [undefined, "", "nope", "../../x"]) expect((await paired.load(id)).end.status).toBe("gone");
    const page = await paired.load(await firstId(paired));
    const picking = (pick) => page.submit(withAnswer(page.draft, 0, { picks: [pick], state: "confirmed" }));
    const states = (await Promise.all([picking(0), picking(1)])).map(({ json }) => json.state);
    expect(states.toSorted()).toEqual(["refused", "sent"]);
    expect(session.result(asked).answers[0].selected).toEqual([DATABASE.options[states.indexOf("sent")]]);
  });
});
