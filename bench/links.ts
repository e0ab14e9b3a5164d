// Links to inboxes on this machine: the built command behind a pipe, whose round trip is nearly nothing.
import { execFileSync, spawnSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { JoinedInbox } from "../src/links/joined.ts";
import { writeLinks } from "../src/links/stored.ts";
import { BIN, ROOT } from "../test/support/sandbox.ts";
import { median, ms, repeat, timed } from "./figure.ts";
import { roundTimes, withAsker } from "./inbox.ts";

const farSide = ({ agentDir }) => ["env", `PI_CODING_AGENT_DIR=${agentDir}`, process.execPath, BIN];

function link(data, commands) {
  writeLinks(
    data,
    commands.map((command, n) => ({ name: `box${n}`, command, cwd: ROOT })),
  );
}

/** Runs `task` with a viewer on `data`, once a link has come up or gone down. */
async function withViewer(data, task) {
  const inbox = new JoinedInbox({ data, warn: console.error });
  inbox.watch();
  await new Promise((resolve) => inbox.subscribe(resolve));
  return task(inbox).finally(() => inbox.close());
}

function latencyFigure(what, [shown, answered]) {
  const times = [median(shown), median(answered)];
  return { what, value: times.map(ms).join("; "), target: "under 100 ms", met: Math.max(...times) < 100 };
}

/** Processor time of the far side, which is this process's child, in milliseconds. */
function farCpu() {
  const pid = execFileSync("pgrep", ["-P", String(process.pid), "-f", "link --stdio"], { encoding: "utf8" }).trim();
  return Number(readFileSync(`/proc/${pid}/schedstat`, "utf8").split(" ")[0]) / 1e6;
}

function upFigures(near, far) {
  link(near.data, [farSide(far)]);
  return withViewer(near.data, async (inbox) => {
    const latency = latencyFigure(
      "Over a link: asked to visible; answered to the call's return",
      await roundTimes(inbox, far.order),
    );
    // The runtime tidies up for some seconds after work.
    await sleep(30_000);
    const [before, farBefore] = [process.threadCpuUsage(), farCpu()];
    await sleep(60_000);
    const { user, system } = process.threadCpuUsage(before);
    const used = [(user + system) / 1000, farCpu() - farBefore];
    const what = "Processor time of an idle link in a minute: here; there";
    return [
      latency,
      { what, value: used.map(ms).join("; "), target: "under 60 ms (0.1%)", met: Math.max(...used) < 60 },
    ];
  });
}

function downFigure(near) {
  link(near.data, [["false"], ["sh", "-c", "cat >/dev/null"]]);
  return withViewer(near.data, async (inbox) =>
    latencyFigure("A local request, with one link down and one hanging: the same", await roundTimes(inbox, near.order)),
  );
}

/** Each command replays what a real far side printed, which leaves out the time that it takes to connect. */
async function listFigure(near, far) {
  await far.order("fill", 100, 10);
  const [program, ...args] = farSide(far);
  const recording = join(near.agentDir, "far.jsonl");
  writeFileSync(recording, execFileSync(program, [...args, "link", "--stdio"], { input: "" }));
  link(near.data, Array(10).fill(["sh", "-c", `exec cat ${recording} -`]));
  const options = { env: { PATH: process.env.PATH, PI_CODING_AGENT_DIR: near.agentDir }, encoding: "utf8" };
  const list = () => spawnSync(process.execPath, [BIN, "list"], options);
  const listed = list().stdout.split("\n").length - 1;
  if (listed !== 1000) throw new Error(`list printed ${listed} lines for 1000 requests.`);
  const runs = await repeat(15, () => [timed(list), timed(() => spawnSync(process.execPath, ["-e", "0"], options))]);
  const [time, bare] = [0, 1].map((index) => median(runs.map((run) => run[index])));
  return {
    what: "`list` with ten links of 100 requests; `node -e 0`",
    value: `${ms(time)}; ${ms(bare)} (${(time / bare).toFixed(1)} times)`,
    target: "3 times",
    met: time <= 3 * bare,
  };
}

export async function linkFigures() {
  const figures = [];
  for (const measure of [listFigure, downFigure, upFigures])
    figures.push(await withAsker((near) => withAsker((far) => measure(near, far))));
  return figures.flat();
}
