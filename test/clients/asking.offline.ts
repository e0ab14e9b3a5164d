// Real MCP clients, set up by our `setup`, ask and are answered. `npm run test:clients` runs this without a network.
import { spawn } from "node:child_process";
import { chmodSync, readFileSync, writeFileSync } from "node:fs";
import { networkInterfaces } from "node:os";
import { join } from "node:path";
import { beforeAll, describe, expect, test } from "vitest";
import { TIMEOUT_S } from "../../src/hosts/shared/setup.ts";
import { sandbox } from "../support/pi.ts";
import { noise } from "../support/pictures.ts";
import { ROOT, until } from "../support/sandbox.ts";
import { CLIENTS } from "./clients.ts";
import { startModel } from "./model.ts";

const CALL = { questions: [{ question: "Which database?", options: [{ label: "PostgreSQL" }, { label: "SQLite" }] }] };
const ANSWER = '"answers":[{"question":"Which database?","selected":["SQLite"]}]';

beforeAll(() => expect(Object.keys(networkInterfaces()), "Run this through scripts/offline.sh").toEqual(["lo"]));

/**
 * Starts a client on what `setup` wrote, with the messages of both sides recorded.
 * `wait` and `limit` replace the server's and the client's time limits, in seconds.
 */
async function start(name, { wait = undefined, limit = TIMEOUT_S } = {}) {
  const model = await startModel();
  const { config, before, args, first, resume, namesNoSession, env } = CLIENTS[name](model.url);
  const box = sandbox({ env });
  box.env.TMPDIR = box.dir;
  box.write(config, before);
  expect(await box.command("setup", name, "--yes", "--mcp")).toMatchObject({ code: 0, stderr: "" });
  const tap = `#!/bin/sh\ntee -a ${box.dir}/heard | "${process.execPath}" "$@" | tee -a ${box.dir}/said\n`;
  chmodSync(box.write("tap", tap), 0o755);
  const edited = box
    .read(config)
    .replace(process.execPath, join(box.dir, "tap"))
    .replace(/(?<="--wait",\s*")\d+/, (written) => wait ?? written)
    .replace(new RegExp(`(?<=timeout\\S* ?[:=] )${TIMEOUT_S}`), limit);
  box.write(config, edited);

  const program = join(ROOT, ".tools/clients/node_modules/.bin", name);
  let [child, turn, output] = [null, null, ""];
  const soon = (condition) => until(condition, () => `${condition}\n${output}\n${box.read("heard")}`);
  function kill() {
    try {
      process.kill(-child.pid, "SIGKILL");
    } catch {
      // It has ended, and all that it started.
    }
  }
  box.stops.push(kill);
  async function run(more = []) {
    const options = { cwd: box.cwd, env: box.env, stdio: ["ignore", "pipe", "pipe"], detached: true };
    child = spawn(program, [...args, ...more, "go"], options);
    for (const stream of [child.stdout, child.stderr]) stream.on("data", (chunk) => (output += chunk));
    turn = await soon(() => model.turns.shift());
  }
  await run(first);
  return {
    box,
    kill,
    namesNoSession,
    /** How many pictures the model has been shown. */
    pictures: () => turn.pictures,
    resume: () => run(resume),
    /** The model calls the tool. Resolves to the text that the client gives it as the result. */
    async call(given) {
      turn.reply(given);
      turn = await soon(() => model.turns.shift());
      return turn.result;
    },
    answer: async (...written) =>
      box.command("answer", (await box.listed(1))[0].id, ...(written.length > 0 ? written : ["SQLite"])),
    /** Waits for the client's reply to the server's last request of this kind. */
    replyTo: (method) =>
      soon(() => {
        const request = box.log("said").findLast((message) => message.method === method);
        return request && box.log("heard").find((message) => message.id === request.id && !message.method);
      }),
    async finish() {
      turn.reply();
      await soon(() => child.exitCode !== null);
      expect(child.exitCode, output).toBe(0);
    },
  };
}

describe.each(Object.keys(CLIENTS))("%s", (name) => {
  test("asks, leaves the question open, gets the answer and confirms that", async () => {
    const { box, call, answer, replyTo, finish } = await start(name);
    const result = call(CALL);
    await box.listed(1);
    const { capabilities } = box.log("heard").find(({ method }) => method === "initialize").params;
    if (capabilities.elicitation) await replyTo("elicitation/create");
    expect((await answer()).stdout).toContain("Sent");
    expect(await result).toContain(`{"status":"answered",${ANSWER}}`);
    expect(await replyTo("ping")).toMatchObject({ result: {} });
    // An answer that was still owed would answer the question a second time.
    expect(await call({ ...CALL, wait: false })).toContain('"status":"pending"');
    await finish();
  });

  test("shows the model a short answer between two long ones, and three large pictures", async () => {
    const { box, call, answer, pictures, finish } = await start(name);
    const paths = [1, 2, 3].map((seed) => join(box.dir, `${seed}.png`));
    for (const [seed, path] of paths.entries()) writeFileSync(path, noise(1250, 1250, seed + 1).get_bytes());
    const logs = ["first", "second"].map((which) => `the ${which} log's line\n`.repeat(1700).trim());
    const result = call({
      questions: ["One\u2028log?", "Which port?", "Another log?", "Look?"].map((question) => ({ question })),
    });
    expect((await answer(logs[0], "port 8443", logs[1], paths.join(" "))).stdout).toContain("Sent");
    const { answers } = JSON.parse(/^\{"status".*/m.exec(await result)[0]);
    expect([answers[1].text, pictures()]).toEqual(["port 8443", 3]);
    expect([answers[0], answers[2]].map(({ textFile }) => readFileSync(textFile, "utf8"))).toEqual(logs);
    expect(await call({ ...CALL, wait: false })).not.toContain("port 8443");
    await finish();
  });

  test("waits longer than its time limit, by calling again after each `pending`", async () => {
    const { call, answer, finish } = await start(name, { wait: 4, limit: 7 });
    for (const args of [CALL, {}]) expect(await call(args)).toContain('"status":"pending"');
    await answer();
    expect(await call({})).toContain(ANSWER);
    await finish();
  });

  test("loses no answer when it gives up on the call", async () => {
    const { call, answer, finish } = await start(name, { limit: 5 });
    expect(await call(CALL)).toMatch(/timed out/i);
    await answer();
    expect(await call(CALL)).toContain(ANSWER);
    await finish();
  });

  test("gets an answer that was given while it was killed, or else the person is offered it again", async () => {
    const { box, call, kill, resume, namesNoSession, answer, finish } = await start(name, { wait: 1 });
    await call(CALL);
    kill();
    await until(async () => !(await box.listed(1))[0].source.running);
    expect((await answer()).stdout).toContain("Queued");
    await resume();
    const result = await call(CALL);
    if (namesNoSession) {
      const [, id] = /"status":"pending","id":"(\w+)"/.exec(result);
      expect((await box.command("show", id)).stdout).toMatch(/From before.*SQLite/s);
    } else expect(result).toContain(ANSWER);
    await finish();
  });
});
