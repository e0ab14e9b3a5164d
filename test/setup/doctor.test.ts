// Each check of `doctor` is made to fail, with the built command.
import { appendFileSync, chmodSync, mkdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { savePageAddress } from "../../src/inbox/ring/address.ts";
import { writeLinks } from "../../src/links/stored.ts";
import { home, killServer, otherServer, packageCopy, serveInBackground, serverId, snapshot } from "./rig.ts";

const [COMMAND, CLAUDE, GEMINI] = [".local/bin/ask-anywhere", ".claude/settings.json", ".gemini/settings.json"];
const configure = (box, settings) => writeFileSync(join(box.agentDir, "ask.json"), JSON.stringify(settings));
const healthy = (_, response) => response.setHeader("content-type", "application/json").end('{"healthy":true}');
const ntfy = async (box, handler) =>
  configure(box, { ntfy: { url: `http://127.0.0.1:${await otherServer(handler)}/topic` } });

test("on a sound setup it finds no fault, changes nothing, and publishes nothing", async () => {
  const box = home({ [GEMINI]: "{}" });
  await box.run("setup", "--yes");
  box.write(".codex/config.toml", "");
  await serveInBackground(box);
  const methods = [];
  await ntfy(box, (request, response) => methods.push(request.method) && healthy(request, response));
  rmSync(join(box.agentDir, "bin/node"));
  const before = snapshot(box.agentDir);
  const { code, stdout } = await box.run("doctor");
  expect(stdout).toMatch(/Codex: found, and not connected.*Gemini CLI: connected.*0 paired browsers.*No fault/s);
  expect([code, snapshot(box.agentDir), methods]).toEqual([0, before, ["GET"]]);
});

/** What breaks it, and the fault with its cure. A function that is returned runs the command instead. */
const FAULTS = {
  "a part of the build is missing": [
    (box) => {
      const { root, run } = packageCopy(box);
      rmSync(join(root, "dist/resize"), { recursive: true });
      return run;
    },
    /Build: .*resize\n.*Install the package again/,
  ],
  "the command is not on the PATH": [
    (box) => rmSync(box.path(COMMAND)),
    /Command: .*not on the PATH\n.*bin\.js setup command/,
  ],
  "the command does not run": [(box) => chmodSync(box.path(COMMAND), 0o644), /Command: .*does not run.*\n.*Delete it/],
  "the command is another version": [
    (box) => box.write(COMMAND, "#!/bin/sh\necho 0.1.0\n"),
    /Command: .*version 0\.1\.0/,
  ],
  "a setting is wrong": [(box) => configure(box, { surface: "tv" }), /Settings: .*"surface".*\n.*Edit /],
  "the inbox cannot be written": [
    (box) => writeFileSync(join(box.data, "inbox"), ""),
    /Inbox: .*\n.*a folder that you can write/,
  ],
  "an agent has lost our settings": [(box) => box.write(GEMINI, "{}"), /Gemini CLI: .*missing.*\n.*setup gemini/],
  "an agent's Node is gone": [
    (box) => box.write(GEMINI, box.read(GEMINI).replaceAll(process.execPath, "/gone/node")),
    /Gemini CLI: .*out of date/,
  ],
  "a hook that came from another machine names a Node that is not here": [
    async (box) => {
      await box.setup("claude");
      box.write(CLAUDE, box.read(CLAUDE).replaceAll(process.execPath, "/gone/node"));
      rmSync(join(box.data, "setup.json"));
    },
    /Claude Code: .*out of date/,
  ],
  "an agent's file is broken": [(box) => box.write(GEMINI, "{]"), /Gemini CLI: .*line 1/],
  "a subagent was added": [
    async (box) => {
      mkdirSync(join(box.agentDir, "agents"));
      const add = (name) => writeFileSync(join(box.agentDir, "agents", name), "---\ntools: read\n---\n");
      add("old.md");
      await box.setup("subagents");
      add("new.md");
    },
    /subagents: .*new\.md\n.*setup subagents/,
  ],
  "the background server is down": [
    (box) => serveInBackground(box).then(() => killServer(box)),
    /Page: .*is down\n.*serve --background/,
  ],
  "the server is outdated": [
    async (box) => {
      const { root, run } = packageCopy(box);
      await serveInBackground(box, [], run);
      appendFileSync(join(root, "dist/hosts/cli/bin.js"), "\n");
    },
    /Page: .*older build\n.*serve --background/,
  ],
  "the server hangs": [
    (box) => serveInBackground(box).then(() => void process.kill(serverId(box), "SIGSTOP")),
    /Page: .*does not answer.*\n.*serve --background/,
  ],
  "the proxy leads elsewhere": [
    async (box) => void (await serveInBackground(box, ["--url", `http://127.0.0.1:${await otherServer(healthy)}`])),
    /Page: .*not with this page\n.*Point your proxy/,
  ],
  "a notification would open a dead page": [
    (box) => ntfy(box, healthy).then(() => savePageAddress(box.data, "http://127.0.0.1:4848/")),
    /Page: a notification opens/,
  ],
  "a link is down": [
    (box) => writeLinks(box.data, [{ name: "devbox", command: ["no-such-ssh"], cwd: "/" }]),
    /Link devbox: down: .*no-such-ssh is missing.*\n.*unlink devbox/,
  ],
  "the list of links is damaged": [(box) => writeFileSync(join(box.data, "links.json"), "{"), /links\.json is damaged/],
  "ntfy redirects": [
    (box) => ntfy(box, (_, response) => response.writeHead(301, { location: "/login" }).end()),
    /ntfy: it redirects.*\n.*ntfy\.url/,
  ],
  "ntfy's address is a web page": [
    (box) => ntfy(box, (_, response) => response.setHeader("content-type", "text/html").end("<p>")),
    /ntfy: .*no ntfy topic/,
  ],
};

test.each(Object.entries(FAULTS))("it says so when %s", async (_, [damage, fault]) => {
  const box = home({ [GEMINI]: "{}" });
  for (const name of ["command", "gemini"]) await box.setup(name);
  const run = (await damage(box)) ?? box.run;
  const { code, stdout } = await run("doctor");
  expect(stdout).toMatch(new RegExp(`✗ .*${fault.source}`));
  expect(code).toBe(1);
});
