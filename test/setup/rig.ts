// A home folder of its own, on which setup runs in this process or as the built command.
import { once } from "node:events";
import {
  cpSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { createServer } from "node:http";
import { dirname, join } from "node:path";
import { expect, onTestFinished, vi } from "vitest";
import { planFor, planOf } from "../../src/hosts/cli/setup/plan.ts";
import { runningServer } from "../../src/inbox/page/server-state.ts";
import { machine, until } from "../support/inbox.ts";
import { ROOT } from "../support/sandbox.ts";

/** Every folder and file below `folder`, with each file's text. */
export function snapshot(folder) {
  const names = readdirSync(folder, { recursive: true, encoding: "utf8" });
  const textOf = (path) => (statSync(path).isDirectory() ? null : readFileSync(path, "utf8"));
  return Object.fromEntries(names.map((name) => [name, textOf(join(folder, name))]));
}

export function home(files = {}) {
  const box = machine();
  const folder = join(box.agentDir, "home");
  const path = (name) => join(folder, name);
  const write = (name, text) => {
    mkdirSync(dirname(path(name)), { recursive: true });
    writeFileSync(path(name), typeof text === "string" ? text : JSON.stringify(text, null, 2));
  };
  // A PATH on which no real client is found.
  const bin = join(box.agentDir, "bin");
  for (const each of [folder, bin]) mkdirSync(each);
  symlinkSync(process.execPath, join(bin, "node"));
  const env = { HOME: folder, PATH: `${path(".local/bin")}:${bin}`, PI_CODING_AGENT_DIR: box.agentDir };
  const unset = ["CLAUDE_CONFIG_DIR", "CODEX_HOME", "GEMINI_CLI_HOME", "XDG_CONFIG_HOME"].map((name) => [name, ""]);
  for (const [name, value] of [...Object.entries(env), ...unset]) vi.stubEnv(name, value);
  onTestFinished(() => void vi.unstubAllEnvs());
  for (const [name, text] of Object.entries(files)) write(name, text);
  const context = { args: [], agentDir: box.agentDir, data: box.data };
  const applied = (plan) => {
    plan.apply();
    return plan;
  };
  return {
    ...box,
    env,
    context,
    path,
    write,
    read: (name) => (existsSync(path(name)) ? readFileSync(path(name), "utf8") : undefined),
    snapshot: () => snapshot(folder),
    run: (...args) => box.start(args, { env }).ended,
    setup: async (name, goal = {}) => applied(await planFor(name, context, goal)),
    /** Sets up a made-up client. */
    declare: (declaration, goal = {}) => applied(planOf("made-up", "Made-up", declaration, context, goal)),
  };
}

/** A copy of the packed package, which a test may change. Returns its folder, and the way to run its command. */
export function packageCopy(box, name = "package") {
  const root = join(box.agentDir, name);
  for (const path of ["package.json", "src/hosts/shared/built.cjs", "dist"])
    cpSync(join(ROOT, path), join(root, path), { recursive: true, filter: (file) => !/\.gz$/.test(file) });
  const program = [process.execPath, join(root, "dist/hosts/cli/bin.js")];
  return { root, program, run: (...args) => box.start(args, { program, env: box.env }).ended };
}

/** Runs `serve --background` on a free port, and stops that server when the test ends. */
export async function serveInBackground(box, args = [], run = box.run) {
  box.running.unshift({ close: () => box.run("serve", "--stop") });
  const { stdout, stderr } = await run("serve", "--background", "--port", "0", ...args);
  const [local, port] = /http:\/\/127\.0\.0\.1:(\d+)\//.exec(stdout) ?? expect.fail(stderr);
  return { local, port, code: /#pair=(\S+)/.exec(stdout)[1] };
}

export const serverId = (box) => Number.parseInt(runningServer(box.data)?.process, 10) || undefined;

/** A killed process counts as ended before its last thread has let go of the port, so this waits for both. */
export async function killServer(box) {
  const { port } = runningServer(box.data).flags;
  process.kill(serverId(box), "SIGKILL");
  const isRefused = () =>
    fetch(`http://127.0.0.1:${port}/`)
      .catch(({ cause }) => cause)
      .then(({ code }) => code === "ECONNREFUSED");
  await until(async () => !serverId(box) && (await isRefused()));
}

/** A server of another program, which ends with the test. Returns its port. */
export async function otherServer(handler, port = 0) {
  const server = createServer(handler);
  await once(server.listen(Number(port), "127.0.0.1"), "listening");
  onTestFinished(() => server.close().closeAllConnections());
  return server.address().port;
}
