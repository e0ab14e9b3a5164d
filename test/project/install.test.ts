// Installs the package as a user would, and uses both the panel and the native window from what was installed.
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { cpSync, existsSync } from "node:fs";
import { createServer } from "node:net";
import { homedir } from "node:os";
import { expect, onTestFinished, test } from "vitest";
import { startDisplay } from "../support/display.ts";
import { ask, DATABASE, NAME, sandbox } from "../support/pi.ts";
import { PI, ROOT, until } from "../support/sandbox.ts";

const run = (cwd, program, ...args) => execFileSync(program, args, { cwd, encoding: "utf8", stdio: "pipe" });

/** The files that a commit would hold, served by a git daemon on loopback. */
async function gitSource(box) {
  const repo = `${box.dir}/served/owner/pi-ask-anywhere.git`;
  for (const file of run(ROOT, "git", "ls-files", "-coz", "--exclude-standard").split("\0")) {
    if (file && existsSync(`${ROOT}/${file}`)) cpSync(`${ROOT}/${file}`, `${repo}/${file}`);
  }
  run(repo, "git", "init", "-q");
  run(repo, "git", "add", "-A");
  run(repo, "git", "-c", "user.name=test", "-c", "user.email=test@example.invalid", "commit", "-qm", "Test");
  const server = createServer({ pauseOnConnect: true }, (socket) => {
    const args = ["daemon", "--inetd", "--export-all", `--base-path=${box.dir}/served`];
    spawn("git", args, { stdio: [socket, socket, "ignore"] }).on("exit", () => socket.destroy());
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => server.close());
  return `git:git://127.0.0.1:${server.address().port}/owner/pi-ask-anywhere.git`;
}

function tarballSource(box) {
  const name = run(ROOT, "npm", "pack", "--silent", "--pack-destination", box.dir).trim();
  return `npm:pi-ask-anywhere@file:${box.dir}/${name}`;
}

test.each([
  ["a git URL", gitSource],
  ["the packed tarball", tarballSource],
])("pi install works from %s", { timeout: 600_000 }, async (_name, source) => {
  const display = await startDisplay();
  onTestFinished(() => display.stop());
  const box = sandbox({ packages: [], script: [ask(DATABASE, NAME)], env: display.env });
  // npm needs this machine's own settings and cache.
  const env = { ...process.env, HOME: homedir(), PI_CODING_AGENT_DIR: box.agentDir };
  const install = spawn(process.execPath, [PI, "install", await source(box)], {
    cwd: box.cwd,
    env,
    stdio: ["ignore", "ignore", "pipe"],
  });
  const errors = install.stderr.toArray();
  expect((await once(install, "close"))[0], String(Buffer.concat(await errors))).toBe(0);

  const terminal = await box.terminal();
  await terminal.say("go");
  await terminal.panel("MySQL");
  terminal.type("2\rled");
  terminal.press("C-r");
  await display.find("Which database?");
  await display.type("ger");
  await terminal.sees("ledger");
  // A window that has just appeared ignores the key for a moment.
  await until(async () => box.requests().length > 1 || (await display.key("ctrl+Return")));
  expect((await box.results(2))[0].answers).toMatchObject([{ selected: ["SQLite"] }, { text: "ledger" }]);
  await expect.poll(() => display.windows()).toEqual([]);
});
