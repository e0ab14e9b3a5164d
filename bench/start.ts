// What the package adds to Pi's start, and how soon the first question shows.
import { execFileSync } from "node:child_process";
import { rmSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { SAMPLES } from "../src/core/samples.ts";
import { dataDir } from "../src/system/paths.ts";
import { decision, fillRecord } from "../test/support/decisions.ts";
import { withInstalled } from "../test/support/install.ts";
import { PI, ROOT, Sandbox } from "../test/support/sandbox.ts";
import { median, ms, percentile, repeat } from "./figure.ts";
import { tools } from "./tools.ts";

const ROUNDS = 41;

/** Pi with one extension and nothing else, from start to exit, in a project with 10,000 decisions. Its temp folder holds the compile caches. */
function alone(path) {
  const box = new Sandbox({ settings: { extensions: [] }, packages: [] });
  const extension = path ?? box.write("empty.ts", "export default function () {}\n");
  box.pi = ["--require", `${import.meta.dirname}/cpu.cjs`, PI, "-e", extension, "--mode", "rpc"];
  box.env.TMPDIR = `${box.dir}/tmp`;
  fillRecord(
    dataDir(box.agentDir),
    box.cwd,
    Array.from({ length: 10_000 }, (_, n) => decision(n, { pinned: n < 5 })),
  );
  async function cpuTime({ isCold = false } = {}) {
    if (isCold) rmSync(box.env.TMPDIR, { recursive: true, force: true });
    box.write("tmp/keep");
    const { stderr } = await box.run();
    const [, time] = /^cpu: ([\d.]+)$/m.exec(stderr) ?? [];
    if (!time || /error|is off/i.test(stderr)) throw new Error(`Pi did not start cleanly: ${stderr}`);
    return Number(time);
  }
  return { box, cpuTime };
}

/** Runs `task` with this process, and so all that it starts, on one core. */
async function onOneCore(task) {
  const taskset = (...args) => execFileSync("taskset", ["-cp", ...args, String(process.pid)], { encoding: "utf8" });
  const cores = taskset().split(": ")[1].trim();
  taskset(String(Number.parseInt(cores, 10)));
  return task().finally(() => taskset(cores));
}

/**
 * A virtual machine's speed changes by a tenth from one second to the next, which is more than the difference sought.
 * So each start takes turns on one core with an empty extension's, and both meet the same changes.
 */
async function cpuFigures(installed) {
  const empty = alone();
  const all = [
    { name: "pi-ask-anywhere, from its tarball", path: installed, isOurs: true },
    { name: "pi-ask-anywhere, from a checkout", path: ROOT, isOurs: true },
    ...tools().filter(({ path }) => path !== ROOT),
  ].map((tool) => ({ ...tool, ...alone(tool.path) }));
  async function figureOf({ name, isOurs, cpuTime }) {
    const pairs = (count, options) => repeat(count, () => Promise.all([cpuTime(options), empty.cpuTime(options)]));
    const ratiosOf = (times) => times.map(([own, floor]) => own / floor);
    const cold = await pairs(5, { isCold: true });
    const warm = await pairs(ROUNDS);
    const [low, ratio, high] = [0.25, 0.5, 0.75].map((share) => percentile(ratiosOf(warm), share).toFixed(3));
    const floor = ms(median(warm.map(([, time]) => time)));
    return {
      what: `CPU time of Pi's start and exit with ${name}, against an empty extension; with empty caches`,
      value: `${ratio} times ${floor} (quartiles ${low} and ${high}); ${median(ratiosOf(cold)).toFixed(2)} times`,
      ...(isOurs && { target: "1.07 times or less", met: Number(ratio) <= 1.07 }),
    };
  }
  try {
    return await onOneCore(() => repeat(all.length, (index) => figureOf(all[index])));
  } finally {
    for (const { box } of [empty, ...all]) box.dispose();
  }
}

/** The first and the second question of a Pi that started with every cache empty. */
async function twoQuestions(call) {
  const box = new Sandbox({
    script: [1, 2].map((n) => ({ after: `ask-${n}`, ask: call })),
    extensions: [`${import.meta.dirname}/probe.ts`],
  });
  box.env.TMPDIR = box.dir;
  try {
    const terminal = await box.terminal({ columns: 120, rows: 40 });
    await terminal.say("go");
    for (const n of [1, 2]) {
      // The typing guard holds a question until a second after the last key.
      await sleep(1200);
      box.write(`ask-${n}`);
      await terminal.panel("Type something");
      terminal.press("C-c");
      await box.request(n + 1);
    }
    return box.log("panel.jsonl");
  } finally {
    box.dispose();
  }
}

export async function startFigures() {
  const figures = await withInstalled(cpuFigures);
  for (const name of ["single", "kitchen-sink"]) {
    const runs = await repeat(7, () => twoQuestions(SAMPLES[name].call));
    for (const [index, state, limit] of [
      [0, "cold", 300],
      [1, "warm", 50],
    ]) {
      const [shown, stall] = ["shown", "stall"].map((key) => median(runs.map((run) => run[index][key])));
      figures.push({
        what: `Call to panel, ${state}, sample "${name}"; longest stall`,
        value: `${ms(shown)}; ${ms(stall)}`,
        target: `under ${limit} ms`,
        met: shown < limit,
      });
    }
  }
  return figures;
}
