// `serve --background` and `--stop`, with the built command.
import { appendFileSync, cpSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { backgroundFlags, isOutdated, runningServer } from "../../src/inbox/page/server-state.ts";
import { writeLinks } from "../../src/links/stored.ts";
import { thisProcess } from "../../src/system/process.ts";
import { killServer, otherServer, packageCopy, serveInBackground, serverId } from "../setup/rig.ts";
import { httpClient } from "../support/http.ts";
import { DATABASE, machine, until } from "../support/inbox.ts";
import { pairedClient, serve } from "./rig.ts";

const admits = async ({ local }, phone) => {
  const headers = { authorization: `Bearer ${phone.token}` };
  return (await httpClient(local, headers).post("pair", { code: "" })).json?.token === phone.token;
};

test("ten askers at once start one server again, with its flags, and a phone stays paired", async () => {
  const box = machine();
  const served = await serveInBackground(box, ["--url", "laptop.test"]);
  const phone = await pairedClient(served);
  await killServer(box);
  for (let count = 0; count < 10; count++) box.session({ session: `s${count}` }).ask(DATABASE);
  const id = await until(() => serverId(box));
  expect(await admits(served, phone)).toBe(true);
  expect((await box.run("serve", "--restart")).code).toBe(0);
  expect([serverId(box), box.warnings, readFileSync(join(box.data, "serve.log"), "utf8")]).toEqual([id, [], ""]);
  expect(runningServer(box.data).flags.url).toBe("https://laptop.test/");
});

test("a link gets the SSH agent of the last serve --background, and never this inbox's folder", async () => {
  const box = machine();
  const seen = join(box.agentDir, "seen");
  const command = ["sh", "-c", `echo "$SSH_AUTH_SOCK,$PI_CODING_AGENT_DIR" > ${seen}; exec cat > /dev/null`];
  writeLinks(box.data, [{ name: "devbox", command, cwd: "/" }]);
  const { local } = await serveInBackground(box);
  const { stdout } = await box.start(["serve", "--background"], { env: { SSH_AUTH_SOCK: "mine" } }).ended;
  expect(stdout).toContain(local);
  await expect.poll(() => readFileSync(seen, "utf8")).toBe("mine,\n");
});

test("after --stop it is down, and no asker starts it", async () => {
  const box = machine();
  const { local } = await serveInBackground(box);
  expect(await box.run("serve", "--stop")).toMatchObject({ code: 0, stdout: expect.stringContaining("no longer") });
  expect((await box.run("serve", "--restart")).code).toBe(0);
  await expect(fetch(local)).rejects.toThrow();
});

test.each([
  ["its files have changed", ({ root }) => appendFileSync(join(root, "dist/hosts/cli/bin.js"), "\n")],
  ["the asker is a later release"],
])("an asker replaces it when %s, and a phone stays paired", async (_, upgrade) => {
  const box = machine();
  const copy = packageCopy(box);
  if (!upgrade) writeFileSync(join(copy.root, "package.json"), '{"type":"module","version":"0.10.0"}');
  const served = await serveInBackground(box, [], copy.run);
  const [phone, old] = [await pairedClient(served), serverId(box)];
  expect(isOutdated(runningServer(box.data))).toBe(!upgrade);
  upgrade?.(copy);
  box.session().ask(DATABASE);
  await until(() => ![old, undefined].includes(serverId(box)));
  expect([await admits(served, phone), isOutdated(runningServer(box.data))]).toEqual([true, false]);
});

test("a port in use is named: new flags give way to the earlier ones, and an asker warns", async () => {
  const box = machine();
  const { port } = await serveInBackground(box);
  const taken = await otherServer();
  expect(await box.run("serve", "--background", "--port", String(taken))).toMatchObject({
    code: 1,
    stderr: expect.stringContaining(`Port ${taken} is in use`),
  });
  expect([backgroundFlags(box.data).port, runningServer(box.data).flags.port]).toEqual([Number(port), Number(port)]);
  await killServer(box);
  await otherServer(undefined, port);
  box.session().ask(DATABASE);
  await expect.poll(() => box.warnings).toEqual([expect.stringContaining("doctor says why")]);
});

test("a server in a terminal is neither replaced nor stopped", async () => {
  const box = machine();
  const { child } = await serve(box);
  expect(await box.run("serve", "--background")).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("from a terminal"),
  });
  expect((await box.run("serve", "--stop")).stdout).toContain("Ctrl+C");
  expect(serverId(box)).toBe(child.pid);
});

test("flags of format 1 open", () => {
  const { agentDir } = machine();
  cpSync(join(import.meta.dirname, "../fixtures/setup-format-1"), agentDir, { recursive: true });
  expect(backgroundFlags(agentDir)).toEqual({ port: 27550, url: "https://laptop.example.ts.net/" });
});

test("a server's record of format 1 opens, while its process runs", () => {
  const { agentDir } = machine();
  const stored = JSON.parse(readFileSync(join(import.meta.dirname, "../fixtures/setup-format-1/server.json"), "utf8"));
  const opened = (server) => {
    writeFileSync(join(agentDir, "server.json"), JSON.stringify(server));
    return runningServer(agentDir);
  };
  const running = { ...stored, process: thisProcess() };
  expect([opened(stored), opened(running)]).toEqual([undefined, running]);
});

test("behind a proxy that drops the port from Host, only the page's own origin is admitted", async () => {
  const served = await serve(machine(), ["--url", "https://name.test:8443"]);
  const pair = (origin) => httpClient(served.local, { host: "name.test", origin }).post("pair", { code: served.code });
  expect([(await pair("https://name.test")).status, (await pair("https://name.test:8443")).status]).toEqual([403, 200]);
});
