// notifyCommand with a real shell, and ntfy with the real server on loopback.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { withAnswer } from "../../src/core/draft.ts";
import { DEFAULTS } from "../../src/core/settings.ts";
import { approvalForm } from "../../src/core/stops/forms.ts";
import { Pairing } from "../../src/inbox/page/pairing.ts";
import { savePageAddress } from "../../src/inbox/ring/address.ts";
import { keepSecret } from "../../src/secrets/files.ts";
import { DATABASE, machine, pick, until } from "../support/inbox.ts";
import { formOf } from "../support/store.ts";

const jsonLines = (text) => text.split("\n").slice(0, -1).map(JSON.parse);
const answer = (asker, id) => pick(asker.store, asker.store.get(id), 0, "terminal");

/** A command that keeps what it reads. */
function recorder(box) {
  const file = join(box.agentDir, "heard");
  return {
    notifyCommand: `cat >> ${file}`,
    heard: () => (existsSync(file) ? jsonLines(readFileSync(file, "utf8")) : []),
  };
}

async function listening(server) {
  await once(server.listen(0, "127.0.0.1"), "listening");
  return server.address().port;
}

async function freePort() {
  const server = createServer();
  const port = await listening(server);
  await once(server.close(), "close");
  return port;
}

async function startNtfy(box, ...args) {
  const address = `127.0.0.1:${await freePort()}`;
  const config = join(box.agentDir, "ntfy.yml");
  writeFileSync(config, "");
  const server = spawn("ntfy", ["serve", "--config", config, "--listen-http", address, ...args], { stdio: "ignore" });
  onTestFinished(() => server.kill("SIGKILL"));
  await until(() => fetch(`http://${address}/v1/health`).catch(() => false));
  const url = `http://${address}/questions`;
  return { url, events: async () => jsonLines(await (await fetch(`${url}/json?poll=1`)).text()) };
}

test("a viewer withdraws the notification of a script that was killed, once", async () => {
  const box = machine();
  const { notifyCommand, heard } = recorder(box);
  writeFileSync(join(box.agentDir, "ask.json"), JSON.stringify({ notifyCommand, notifyAfter: 0 }));
  const settings = { values: { ...DEFAULTS, notifyCommand } };
  const viewers = [box.viewer({ settings }), box.viewer({ settings })];
  const script = box.start(["confirm", "Deploy?"]);
  await until(() => heard().length === 1 && viewers[0].open().length === 1);
  script.child.kill("SIGKILL");
  await script.ended;
  for (const viewer of viewers) viewer.refresh();
  await until(() => heard().length > 1);
  expect(heard()).toEqual([heard()[0], { ...heard()[0], event: "settled" }]);
});

test("a secret in a command or a question is masked in the notification", async () => {
  const box = machine();
  const { notifyCommand, heard } = recorder(box);
  await keepSecret(box.data, "tok-81f3a9c07d52");
  const { asker } = box.session({ settings: { notifyCommand, notifyAfter: 0 } });
  asker.ask(approvalForm({ tool: "Bash", command: "deploy tok-81f3a9c07d52" }), { onEnd() {} });
  asker.ask(formOf({ question: "Keep tok-81f3a9c07d52?" }), { onEnd() {} });
  await until(() => heard().length === 2);
  expect(
    heard()
      .map(({ question }) => question)
      .sort(),
  ).toEqual(["Allow Bash? deploy [masked secret]", "Keep [masked secret]?"]);
});

describe("when it rings", () => {
  test("once, after notifyAfter seconds in which the request was not touched", async () => {
    const box = machine();
    const { notifyCommand, heard } = recorder(box);
    vi.useFakeTimers();
    onTestFinished(() => vi.useRealTimers());
    const asker = box.session({ settings: { notifyCommand } });
    const id = asker.ask(DATABASE);
    const hasRung = () => JSON.parse(readFileSync(join(box.folder, box.files("open")[0]), "utf8")).rung === true;
    const type = (text) => asker.store.edit(id, withAnswer(asker.store.get(id).draft, 0, { text }));
    vi.advanceTimersByTime(29_000);
    type("D");
    vi.advanceTimersByTime(29_000);
    expect(hasRung()).toBe(false);
    vi.advanceTimersByTime(1000);
    expect(hasRung()).toBe(true);
    type("Du");
    vi.advanceTimersByTime(60_000);
    vi.useRealTimers();
    const notice = { id: box.viewer().open()[0].request.id, project: "shop", question: "Which database?" };
    await answer(asker, id);
    await asker.publisher.close();
    expect(heard()).toEqual([
      { event: "waiting", ...notice },
      { event: "settled", ...notice },
    ]);
  });

  test("not for a request that is answered in time, nor for a form of the person's own", async () => {
    const box = machine();
    const { notifyCommand, heard } = recorder(box);
    const asker = box.session({ settings: { notifyCommand, notifyAfter: 0 } });
    await answer(asker, asker.ask(DATABASE));
    asker.store.add(formOf({ question: "Mine?" }), { origin: { kind: "prose" } });
    asker.ask({ question: "The model's?" });
    await until(() => heard().length > 0);
    await asker.publisher.close();
    expect(heard()).toMatchObject([{ question: "The model's?" }]);
  });

  test("a resumed session does not ring again, and withdraws what its earlier run rang", async () => {
    const box = machine();
    const { notifyCommand, heard } = recorder(box);
    const asker = box.session({ settings: { notifyCommand } });
    const id = asker.ask(DATABASE);
    asker.publisher.ringNow(id);
    await asker.publisher.close();
    const resumed = box.session({ branch: asker.branch, settings: { notifyCommand } });
    resumed.publisher.ringNow(id);
    await answer(resumed, id);
    await resumed.publisher.close();
    expect(heard().map(({ event }) => event)).toEqual(["waiting", "settled"]);
    expect(heard()[1].id).toBe(heard()[0].id);
  });
});

/** Rings for two requests and answers both. Returns the warnings. */
async function ringTwice(box, settings) {
  const asker = box.session({ settings });
  const ids = [asker.ask(DATABASE), asker.ask({ ...DATABASE, question: "And for tests?" })];
  for (const id of ids) asker.publisher.ringNow(id);
  const inbox = box.viewer();
  for (const item of inbox.open()) expect(await pick(inbox, item, 0)).toEqual({ state: "sent" });
  await asker.publisher.close();
  return box.warnings;
}

describe("notifyCommand", () => {
  test("gets the question on stdin only", async () => {
    const box = machine();
    const at = (name) => join(box.agentDir, name);
    const question = `Marked $(touch ${at("ran")}) \`touch ${at("ran")}\`'; touch ${at("ran")} #`;
    const notifyCommand = `{ env; ps -o args= -p $$; } > ${at("around")}; cat > ${at("stdin")}`;
    const asker = box.session({ settings: { notifyCommand } });
    asker.publisher.ringNow(asker.ask({ question }));
    await asker.publisher.close();
    expect(JSON.parse(readFileSync(at("stdin"), "utf8")).question).toBe(question);
    expect(readFileSync(at("around"), "utf8")).toMatch(/PATH=.*sh -c/s);
    expect(readFileSync(at("around"), "utf8")).not.toContain("Marked");
    expect(existsSync(at("ran"))).toBe(false);
  });

  test("that fails costs one warning", async () => {
    expect(await ringTwice(machine(), { notifyCommand: "echo no display >&2; exit 3" })).toEqual([
      "notifyCommand failed: it exited with status 3: no display. The question is not affected.",
    ]);
  });

  test("that hangs costs one warning, and is ended with what it started", async () => {
    const box = machine();
    const file = join(box.agentDir, "pids");
    const notifyCommand = `grep -q settled && exit; sleep 600 & echo $! >> ${file}; wait`;
    expect(await ringTwice(box, { notifyCommand })).toEqual([expect.stringMatching(/did not end within 5 seconds/)]);
    const pids = jsonLines(readFileSync(file, "utf8"));
    expect(pids).toHaveLength(2);
    const isAlive = (pid) => existsSync(`/proc/${pid}`) && readFileSync(`/proc/${pid}/cmdline`, "utf8") !== "";
    await until(() => !pids.some(isAlive));
  });
});

describe("ntfy", () => {
  test("names the project, opens the page, and is withdrawn when the request settles", async () => {
    const box = machine();
    const ntfy = await startNtfy(box);
    savePageAddress(box.data, "http://127.0.0.1:4848/");
    const asker = box.session({ settings: { "ntfy.url": `${ntfy.url}/`, notifyAfter: 0 } });
    const own = asker.ask(DATABASE);
    const { id } = box.viewer().open()[0].request;
    await until(async () => (await ntfy.events()).length > 0);
    await answer(asker, own);
    await asker.publisher.close();
    const events = await ntfy.events();
    expect(events).toMatchObject([
      {
        event: "message",
        sequence_id: id,
        title: "shop: an agent is waiting",
        click: `http://127.0.0.1:4848/#request=${id}`,
      },
      { event: "message_delete", sequence_id: id },
    ]);
    expect(JSON.stringify(events)).not.toContain("database");
    expect(box.warnings).toEqual([]);
  });

  test("with showQuestion it has the question, cut to what ntfy takes", async () => {
    const box = machine();
    const ntfy = await startNtfy(box);
    const asker = box.session({ cwd: "/home/me/店", settings: { "ntfy.url": ntfy.url, "ntfy.showQuestion": true } });
    asker.publisher.ringNow(asker.ask({ question: `どれ? ${"長".repeat(9000)}` }));
    await asker.publisher.close();
    expect(await ntfy.events()).toMatchObject([
      { title: "店: an agent is waiting", message: expect.stringMatching(/^どれ\? 長+…$/) },
    ]);
  });

  test.each([
    [301, [expect.stringMatching(/ntfy failed: it redirects to http:.*final address/)], 0],
    [308, [], 1],
  ])("a redirect with status %i publishes the message or fails", async (status, warnings, count) => {
    const box = machine();
    const ntfy = await startNtfy(box);
    const server = createServer(({ url }, response) =>
      response.writeHead(status, { location: new URL(url, ntfy.url).href }).end(),
    );
    onTestFinished(() => server.close().closeAllConnections());
    const asker = box.session({ settings: { "ntfy.url": `http://127.0.0.1:${await listening(server)}/questions` } });
    asker.publisher.ringNow(asker.ask(DATABASE));
    await asker.publisher.close();
    expect([box.warnings, (await ntfy.events()).length]).toEqual([warnings, count]);
  });

  test("nothing is withdrawn where the paired phone is an iPhone", async () => {
    const box = machine();
    const ntfy = await startNtfy(box);
    new Pairing(box.data).addDevice("Mozilla/5.0 (iPhone)");
    const asker = box.session({ settings: { "ntfy.url": ntfy.url } });
    const id = asker.ask(DATABASE);
    asker.publisher.ringNow(id);
    await answer(asker, id);
    await asker.publisher.close();
    expect((await ntfy.events()).map(({ event }) => event)).toEqual(["message"]);
  });

  test("a 429 costs one warning", async () => {
    const box = machine();
    const limit = ["--visitor-request-limit-burst", "1", "--visitor-request-limit-replenish", "1h"];
    const { url } = await startNtfy(box, ...limit);
    expect(await ringTwice(box, { "ntfy.url": url })).toEqual([expect.stringMatching(/ntfy failed: it answered 429/)]);
  });

  test("a server that is down costs one warning, and the command still rings", async () => {
    const box = machine();
    const { notifyCommand, heard } = recorder(box);
    const settings = { notifyCommand, "ntfy.url": `http://127.0.0.1:${await freePort()}/questions` };
    expect(await ringTwice(box, settings)).toEqual([expect.stringMatching(/ntfy failed: .*ECONNREFUSED/)]);
    expect(heard()).toHaveLength(4);
  });

  test("a server that never answers costs one warning, and gets the address's login as a header", async () => {
    const logins = new Set();
    const server = createServer(({ method, headers }, response) => {
      logins.add(headers.authorization);
      if (method === "DELETE") response.end();
    });
    onTestFinished(() => server.close().closeAllConnections());
    const settings = { "ntfy.url": `http://me:p%40ss@127.0.0.1:${await listening(server)}/questions` };
    expect(await ringTwice(machine(), settings)).toEqual([expect.stringMatching(/no answer within 5 seconds/)]);
    expect([...logins]).toEqual([`Basic ${btoa("me:p@ss")}`]);
  });
});

describe("the command", () => {
  const configure = (box, settings) => writeFileSync(join(box.agentDir, "ask.json"), JSON.stringify(settings));

  test("notify sends a test through each channel, and says which failed", async () => {
    const box = machine();
    expect(await box.run("notify")).toMatchObject({
      code: 1,
      stderr: expect.stringMatching(/set "ntfy.url".*ask.json/),
    });
    const ntfy = await startNtfy(box);
    configure(box, { notifyCommand: "exit 7", ntfy: { url: ntfy.url } });
    expect(await box.run("notify")).toMatchObject({
      code: 1,
      stdout: expect.stringContaining("ntfy: sent"),
      stderr: expect.stringMatching(/notifyCommand failed: it exited with status 7/),
    });
    expect(await ntfy.events()).toMatchObject([{ title: expect.stringMatching(/^Test/) }]);
  });

  test("a script's question rings, and is withdrawn before the script ends", async () => {
    const box = machine();
    const { notifyCommand, heard } = recorder(box);
    configure(box, { notifyCommand, notifyAfter: 0 });
    const script = box.start(["ask", "Deploy?"]);
    const { id } = await until(() => heard()[0]);
    await box.run("answer", id, "yes");
    expect((await script.ended).code).toBe(0);
    expect(heard().map(({ event }) => event)).toEqual(["waiting", "settled"]);
  });
});
